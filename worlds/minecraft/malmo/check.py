"""A check of an installation: the expert plays one short course there and in the embedded game, side by side."""

from collections.abc import Iterator

from cogagent.errors import CogagentError
from cogagent.skills import Skill
from cogagent.worlds.minecraft.expert import advise
from cogagent.worlds.minecraft.maze import MazeWorld

KINDS = ("hill", "lava", "pillar", "short_wall", "tall_wall")
SEED = 12
"""With ``KINDS``, a course on which the expert uses each subgoal, and bridges once from the edge."""


def check(world: MazeWorld) -> Iterator[str]:
    """A line for each thing that works in a world of ``KINDS``. The first that does not raises ``CogagentError``."""
    embedded = MazeWorld(world.sections, world.width, world.kinds)
    embedded.reset(SEED)
    world.reset(SEED)
    _compare(world, embedded, "at the start")
    yield "start a mission and sense its blocks"
    tried: set[Skill] = set()
    while not embedded.finished:
        skill = advise(embedded.player.view)
        embedded.step(skill)
        world.step(skill)
        _compare(world, embedded, f"after {skill} (step {len(world.path) - 1})")
        if skill not in tried:
            tried.add(skill)
            yield str(skill)
    yield f"finish the course in {len(world.path) - 1} steps"


def _compare(world: MazeWorld, embedded: MazeWorld, when: str) -> None:
    expected = _state(embedded)
    for what, found in _state(world).items():
        if found != expected[what]:
            raise CogagentError(f"{when}, {what} is {found}, where the embedded game has {expected[what]}")


def _state(world: MazeWorld) -> dict[str, object]:
    place = [here - shift for here, shift in zip(world.body.position, world.shift, strict=True)]
    blocks = {f"the block at {offset}": world.player.block_at(name) for name, offset in world.player.offsets.items()}
    return {"the player's place on the course": place, "health": world.body.health, **blocks}
