import random
from statistics import fmean

import pyibl
import pytest

from cogagent.errors import InputError
from cogagent.memory.instances import InstanceAgent


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("penalty", [None, 2.0])
def test_without_noise_every_blended_value_is_pyibls(penalty):
    shared = {"noise": 0, "decay": 0.6, "temperature": 0.8, "default_utility": 5, "mismatch_penalty": penalty}
    ours = InstanceAgent(**shared, similarities=penalty and (lambda x, y: -abs(x - y) / 4), seed=0)
    theirs, draw = pyibl.Agent(["option", "size"], **shared), random.Random(0)
    if penalty:
        theirs.similarity(["size"], lambda x, y: 1 - abs(x - y) / 4)
    for _ in range(100):
        context = {"size": draw.randrange(4)}
        choice, details = theirs.choose([{"option": option, **context} for option in "abc"], details=True)
        expected = {each["choice"]["option"]: each["blended_value"] for each in details}
        assert ours.values("abc", context) == pytest.approx(expected)
        assert expected[ours.choose("abc", context)] == pytest.approx(max(expected.values()))
        outcome = draw.choice([0, 1, 4])
        theirs.respond(outcome)
        ours.respond(outcome, choice["option"])


def test_with_noise_the_share_of_risky_choices_is_pyibls():
    def risky_shares(make):
        draw, runs = random.Random(1), []
        for seed in range(500):
            agent, choices = make(seed), []
            for _ in range(30):
                choices.append(agent.choose(["safe", "risky"]) == "risky")
                agent.respond(4 * (draw.random() < 0.8) if choices[-1] else 3)
            runs.append(choices)
        return [fmean(choice for run in runs for choice in run[start : start + 10]) for start in (0, 10, 20)]

    random.seed(0)
    theirs = risky_shares(lambda seed: pyibl.Agent(default_utility=4.8))
    assert risky_shares(lambda seed: InstanceAgent(default_utility=4.8, seed=seed)) == pytest.approx(theirs, abs=0.06)


def test_an_unknown_option_needs_a_default_and_an_outcome_needs_a_choice():
    agent = InstanceAgent()
    with pytest.raises(InputError, match="default_utility"):
        agent.choose(["a"])
    with pytest.raises(InputError, match="no choice"):
        agent.respond(1)
    agent.populate("a", 2)
    assert agent.values(["a"]) == {"a": 2}
