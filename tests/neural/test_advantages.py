import pytest

from cogagent.experiments.config import Config
from cogagent.experiments.text_scores import advantages

PARTS = ("chooses among", "a memory of", "pictures", "sentence encoder")


@pytest.mark.parametrize(
    ("policy", "offered", "named"),
    [
        ({"kind": "tdqn"}, "none", ()),
        ({"kind": "drrn"}, "none", ("chooses among",)),
        ({"kind": "drrn"}, "fast", ("chooses among",)),
        ({"kind": "shakg", "priors": "none"}, "none", ()),
        ({"kind": "shakg"}, "none", ("a memory of",)),
        ({"kind": "shakg-pictures"}, "none", ("a memory of", "pictures")),
        ({"kind": "sceneit", "priors": "none", "pictures": {"source": "none"}}, "fast", ("chooses among",)),
        ({"kind": "sceneit", "priors": "general"}, "fast", ("chooses among", "a memory of")),
        ({"kind": "sceneit", "text": "large", "pictures": {}}, "fast", PARTS),
    ],
)
def test_a_table_of_scores_names_each_advantage_of_a_network_once(data, policy, offered, named):
    world = {"kind": "jericho", "game": "detective", "valid_actions": offered}
    (condition,) = Config({"world": world, "policy": policy}).conditions
    words = advantages(condition, {})
    assert {part: words.count(part) for part in PARTS} == {part: int(part in named) for part in PARTS}
