"""The scene, and how a body moves through it."""

from typing import Final

from arduboy_sim.sdk import i16, i32, raycast, scene_path, u16

SCENE: Final = raycast.load_scene(scene_path() or "../../scenes/keep.cub")

# A body is a square that reaches this far from its middle, so it fits any corridor.
BODY_REACH: Final = raycast.CELL // 4


def middle_of(cell: u16) -> i32:
    return i32(cell * raycast.CELL + raycast.CELL // 2)


def slide(x: i32, y: i32, east: i16, south: i16) -> tuple[i32, i32]:
    """Where a body is after a step. Each way is tried by itself, so it slides along a wall that it meets."""
    front: i32 = x + east + (BODY_REACH if east > 0 else -BODY_REACH)
    if not (raycast.is_wall(SCENE, front, y - BODY_REACH) or raycast.is_wall(SCENE, front, y + BODY_REACH)):
        x += east
    front = y + south + (BODY_REACH if south > 0 else -BODY_REACH)
    if not (raycast.is_wall(SCENE, x - BODY_REACH, front) or raycast.is_wall(SCENE, x + BODY_REACH, front)):
        y += south
    return x, y
