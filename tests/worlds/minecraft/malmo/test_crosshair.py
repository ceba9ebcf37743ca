import math
from itertools import product
from random import Random

import numpy as np
import pytest

from cogagent.worlds.minecraft.malmo.crosshair import SIDES, Face, Gaze, aim, trace

FEET = (0.5, 0.0, 0.5)


def march(gaze, blocks):
    """The block that a gaze meets and the one before it, in tiny steps along the game's own look vector."""
    yaw, pitch = -math.radians(gaze.yaw) - math.pi, -math.radians(gaze.pitch)
    look = np.array([math.sin(yaw) * -math.cos(pitch), math.sin(pitch), math.cos(yaw) * -math.cos(pitch)])
    cells = np.floor((0.5, 1.62, 0.5) + np.linspace(0, 4.5, 50_000)[:, None] * look).astype(int)
    cells = [tuple(cell) for cell in cells[np.r_[True, np.diff(cells, axis=0).any(axis=1)]].tolist()]
    return next(((cell, cells[index - 1]) for index, cell in enumerate(cells) if cell in blocks), None)


def scatter(rng):
    return {place for place in product(range(-4, 5), repeat=3) if rng.random() < 0.1} - {(0, 0, 0), (0, 1, 0)}


@pytest.mark.parametrize(
    ("gaze", "face"),
    [
        (Gaze(0, 0), Face((0, 1, 2), (0, 0, -1))),
        (Gaze(90, 0), Face((-2, 1, 0), (1, 0, 0))),
        (Gaze(0, 90), Face((0, -1, 0), (0, 1, 0))),
        (Gaze(0, -90), None),
    ],
)
def test_angles_follow_the_games_convention(gaze, face):
    assert trace(FEET, gaze, {(0, 1, 2), (-2, 1, 0), (0, -1, 0), (0, 7, 0)}.__contains__) == face


def test_trace_agrees_with_marching():
    rng = Random(0)
    for _ in range(100):
        blocks, gaze = scatter(rng), Gaze(rng.uniform(-180, 180), rng.uniform(-90, 90))
        face = trace(FEET, gaze, blocks.__contains__)
        assert (face and (face.block, face.neighbour)) == march(gaze, blocks)


def test_an_aim_meets_its_face():
    blocks = scatter(Random(1))
    gazes = {face: aim(FEET, face, blocks.__contains__) for face in map(Face._make, product(sorted(blocks), SIDES))}
    seen = {face: gaze for face, gaze in gazes.items() if gaze}
    assert len(seen) > 20
    assert all(march(gaze, blocks) == (face.block, face.neighbour) for face, gaze in seen.items())


def test_the_side_of_the_block_underfoot_shows_only_from_over_its_edge():
    face, solid = Face((0, -1, 0), (0, 0, 1)), {(0, -1, 0)}.__contains__
    assert aim(FEET, face, solid) is None
    assert aim((0.5, 0.0, 1.25), face, solid) is not None
