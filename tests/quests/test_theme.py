import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cogagent.errors import InputError
from cogagent.quests.assembly import assemble
from cogagent.quests.names import MAX_LETTERS, MAX_WORDS, PARSER_WORDS, distinct, prose, typable
from cogagent.quests.recipe import Recipe, Step
from cogagent.quests.theme import THEMES, load_theme

COOKING = load_theme()
FOODS = ("steak", "carrot", "apple", "egg", "flour", "lemon", "butter", "basil")


def designs(rooms, count=40, **options):
    return [assemble(Recipe(FOODS), COOKING, rooms, np.random.default_rng(n), **options) for n in range(count)]


@pytest.mark.parametrize(
    ("food", "kind", "place"),
    [
        ("smoked venison haunch", "meat", "fridge"),
        ("lean ground bison", "minced meat", "fridge"),
        ("ground cumin", "spice", "spice rack"),
        ("chicken broth", "liquid", "pantry"),
        ("tuna in olive oil", "fish", "fridge"),
        ("wolffish", "fish", "fridge"),
        ("Cloudberries", "berry", "kitchen island"),
        ("dried cloudberries", "dried fruit", "pantry"),
        ("purple POTATOES", "root vegetable", "fridge"),
        ("crème fraîche", "dairy", "fridge"),
        ("unobtainium", "dry goods", "pantry"),
    ],
)
def test_a_food_that_the_graph_does_not_name_is_placed_by_its_kind(food, kind, place):
    (item,) = assemble(Recipe((food,)), COOKING, 1, np.random.default_rng(0)).ingredients
    assert (item.kind, item.place) == (kind, place)


def test_places_are_fixed_in_one_room_and_vary_in_five():
    assert len({tuple(design.places.items()) for design in designs(1)}) == 1
    large = designs(5)
    assert {design.places["steak"] for design in large} == {"fridge", "old fridge"}
    assert {design.places["carrot"] for design in large} == {"fridge", "vegetable patch"}


def test_the_action_graph_gives_usual_steps_and_random_assignment_any_that_are_possible():
    usual, random = (
        {action for design in designs(5, at_random=at_random) for action, name in design.steps if name == "steak"}
        for at_random in (False, True)
    )
    assert usual == {"slice", "dice", "fry", "roast", "grill"}
    assert random == usual | {"chop", "boil"}
    assert len({design.places["steak"] for design in designs(5, at_random=True)}) > 10


def test_objections():
    assert COOKING.objection(Step("peel", "carrot")) is None
    assert COOKING.objection(Step("peel", "tomatoes")) is None
    assert "cannot be peeled" in COOKING.objection(Step("peel", "steak"))
    assert "sliced already" in COOKING.objection(Step("dice", "carrot"), [Step("slice", "carrot")])
    assert (COOKING.tools_for("grill", 1), COOKING.tools_for("grill", 5)) == (["griddle"], ["bbq", "griddle"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("  knife: [drawer,", "  knife: [drawr,", "did you mean 'drawer'"),
        ("  peeler: drawer", "  peeler: shelf", "the one-room map needs a place for it in the kitchen"),
        ("    tool: peeler", "    tool: parer", "there is no thing or piece of furniture 'parer'"),
        ("    tool: peeler", "    tool: [peeler, sink]", "all things or all furniture"),
        ("    state: peeled", "    stat: peeled", "did you mean 'state'"),
        ("    state: peeled", "    state: open", "another meaning"),
        ("    state: peeled", '    state: "p[eeled]"', "expected one word"),
        ("    usual: [fry]", "    usual: [peel]", "not among what peel can be done"),
        ("    containers: [old fridge]", "    containers: [fridge]", "two things are called 'fridge'"),
        ("  - {from: backyard, go: north,", "  - {from: backyard, go: south,", "two ways south"),
        ("  - {from: backyard, go: north, to: garden", "  - {from: backyard, go: north, to: orchard", "no room"),
        ("  finish: eat", "  finish: take", "has a meaning in every game"),
        ("  melt: {", "  melt: {command: cook, ", "typed like fry"),
        ("otherwise: dry goods", "otherwise: stuff", "no kind 'stuff'"),
        ("version: 1", "version: 2", "expected 1"),
    ],
)
def test_a_mistake_in_a_theme_has_its_line(tmp_path, old, new, message):
    text = (THEMES / "cooking.yaml").read_text()
    line = text[: text.index(old)].count("\n") + 1
    (path := tmp_path / "mine.yaml").write_text(text.replace(old, new, 1))
    with pytest.raises(InputError, match=f"mine.yaml, line {line}: .*{message}"):
        load_theme(path)


def test_a_room_that_cannot_be_reached_is_refused(tmp_path):
    text = (THEMES / "cooking.yaml").read_text().replace("  - {from: backyard, go: north, to: garden}\n", "")
    (path := tmp_path / "mine.yaml").write_text(text)
    with pytest.raises(InputError, match=r"rooms\.garden: no passages lead to it"):
        load_theme(path)


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("Crème Fraîche", "creme fraiche"),
        ("st. louis ribs", "st louis ribs"),
        ("milk (whole)", "milk whole"),
        ("half & half", "half-and-half"),
        ("cream of tartar", "cream of tartar"),
        ("7 Up", "7-up"),
        ("everything bagel", "every-thing bagel"),
        ("???", "item"),
    ],
)
def test_names(written, name):
    assert typable(written) == name


@given(st.lists(st.text(max_size=40) | st.sampled_from(sorted(PARSER_WORDS | {"of", "x" * 40}))).map(" ".join))
def test_any_text_gives_a_name_that_can_be_typed_and_prose_without_code(text):
    for name in (first := typable(text), distinct(first, {first})):
        assert 0 < len(name) <= MAX_LETTERS
        assert len(name.split()) <= MAX_WORDS
        assert set(name) <= set("abcdefghijklmnopqrstuvwxyz0123456789- ")
        assert not {word[:9] for word in PARSER_WORDS} & {word[:9] for word in name.split()}
    assert distinct(first, {first}) != first
    assert prose(text, 80).isascii()
    assert not set(prose(text, 80)) & set('[]"^~@\\*<>{}\n')
