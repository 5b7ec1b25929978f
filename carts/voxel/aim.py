"""Which way the player looks, and at which block."""

from typing import Final

from arduboy_sim.sdk import Array, Face, cos, i8, sin, u8, u16

from . import player, world
from .player import BLOCK
from .world import MIDDLE

X: Final = 0
Y: Final = 1
Z: Final = 2
STRIDES_IN_REACH: Final = 72  # of a sixteenth of a block

first_person: bool = False
# In first person: 256 to the turn, from along x to along z; and how far the horizon is below the middle.
heading: u8 = 0
pitch: i8 = 0
# In the slice: which way the cut runs, and the cursor's place from the player's feet.
along_z: bool = False
facing: i8 = 1
cursor_ahead: i8 = 1
cursor_up: i8 = 0

# The block to dig, its face that is looked at (or none), and the gap to build in.
target: Final = Array(u8, 3)
face: Face = Face.NONE
gap: Final = Array(u8, 3)


def target_is_solid() -> bool:
    return world.is_solid(target[X], i8(target[Y]), target[Z])


def follow_cursor() -> None:
    """A cursor on an empty block reaches the one above it too, so that holding B digs a corridor."""
    global face
    target.fill(MIDDLE)
    target[Z if along_z else X] = MIDDLE + cursor_ahead * facing
    target[Y] = u8(player.feet // BLOCK + cursor_up)
    gap.copy_from(target)
    face = Face.X
    if not target_is_solid():
        target[Y] = u8(target[Y] + 1)
        if not target_is_solid():
            face = Face.NONE


def stride(axis: u8, fraction: u8, by: i8) -> u8:
    """Takes the line of sight a little further along one axis, and notes any face that it meets."""
    global face
    moved = u16(fraction + by)
    if moved >= BLOCK and face == Face.NONE:
        gap.copy_from(target)
        target[axis] = u8(target[axis] + (moved >> 8))
        if target_is_solid():
            face = Face.Y if axis == Y else Face.X if axis == X else Face.Z
    return u8(moved)


def follow_sight() -> None:
    global face
    face = Face.NONE
    target.fill(MIDDLE)
    target[Y] = u8(player.eye // BLOCK)
    x, y, z = player.x, u8(player.eye), player.z
    by_x, by_z = i8((cos(heading) + 8) // 16), i8((sin(heading) + 8) // 16)
    by_y = i8((pitch * 5 + 8) // 16)
    for _ in range(STRIDES_IN_REACH - abs(pitch) // 3):
        x = stride(X, x, by_x)
        y = stride(Y, y, by_y)
        z = stride(Z, z, by_z)


def update() -> None:
    if first_person:
        follow_sight()
    else:
        follow_cursor()


def centre_on_cut() -> None:
    if along_z:
        player.x = BLOCK // 2
    else:
        player.z = BLOCK // 2


def turn_cut() -> None:
    global along_z, heading
    along_z = not along_z
    heading = u8(heading + (64 if along_z else -64))
    centre_on_cut()


def switch_view() -> None:
    """Each view starts out looking the way that the other did."""
    global first_person, heading, pitch, along_z, facing
    first_person = not first_person
    if first_person:
        heading, pitch = (64 if along_z else 0) + (128 if facing < 0 else 0), 0
    else:
        quarter: u8 = u8(heading + 32) // 64
        along_z, facing = quarter % 2 == 1, 1 if quarter < 2 else -1
        centre_on_cut()
