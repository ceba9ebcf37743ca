"""Where to look. Malmo's ``attack`` and ``use`` act only on the block face under the crosshair."""

import math
from collections.abc import Callable, Iterator
from itertools import product
from typing import NamedTuple

from cogagent.skills.body import Vector
from cogagent.worlds.minecraft.voxels import REACH, shifted

Point = tuple[float, float, float]

EYE_HEIGHT = 1.62
SIDES: tuple[Vector, ...] = ((0, 1, 0), (0, 0, -1), (0, 0, 1), (1, 0, 0), (-1, 0, 0), (0, -1, 0))
_SLACK = 0.5
"""Degrees by which the game's gaze may differ from ours without meeting another face."""


class Face(NamedTuple):
    """One side of a block."""

    block: Vector
    side: Vector

    @property
    def neighbour(self) -> Vector:
        """The place that the face looks onto, where ``use`` puts a block."""
        return shifted(self.block, self.side)


class Gaze(NamedTuple):
    """Degrees. Yaw 0 faces +z and 90 faces −x; pitch 90 is straight down."""

    yaw: float
    pitch: float


def block_of(point: Point) -> Vector:
    """The block that holds a point."""
    return math.floor(point[0]), math.floor(point[1]), math.floor(point[2])


def trace(feet: Point, gaze: Gaze, solid: Callable[[Vector], bool]) -> Face | None:
    """The first face of a solid block along a gaze, within reach."""
    eye = _eye(feet)
    yaw, pitch = map(math.radians, gaze)
    ray = (-math.sin(yaw) * math.cos(pitch), -math.sin(pitch), math.cos(yaw) * math.cos(pitch))
    block = block_of(eye)
    while True:
        distance, axis = min(((block[i] + (ray[i] > 0) - eye[i]) / ray[i], i) for i in range(3) if ray[i])
        if distance > REACH:
            return None
        back = -1 if ray[axis] > 0 else 1
        side = (back * (axis == 0), back * (axis == 1), back * (axis == 2))
        block = shifted(block, side, -1)
        if solid(block):
            return Face(block, side)


def aim(feet: Point, face: Face, solid: Callable[[Vector], bool]) -> Gaze | None:
    """A gaze that puts the crosshair safely on a face, if the face is in sight."""
    if not solid(face.block) or solid(face.neighbour):
        return None
    for point in _points_on(face):
        dx, dy, dz = (there - here for here, there in zip(_eye(feet), point, strict=True))
        yaw, pitch = (
            round(math.degrees(angle), 2) for angle in (math.atan2(-dx, dz), math.atan2(-dy, math.hypot(dx, dz)))
        )
        errors = product((-_SLACK, _SLACK), repeat=2)
        if all(trace(feet, Gaze(yaw + across, pitch + down), solid) == face for across, down in errors):
            return Gaze(yaw, pitch)
    return None


def _eye(feet: Point) -> Point:
    return feet[0], feet[1] + EYE_HEIGHT, feet[2]


def _points_on(face: Face) -> Iterator[tuple[float, ...]]:
    """The centre of a face, then points near its edges and corners."""
    shifts = ((side / 2,) if side else (0, -0.35, 0.35) for side in face.side)
    for shift in product(*shifts):
        yield tuple(low + 0.5 + each for low, each in zip(face.block, shift, strict=True))
