"""What the six buttons do during play."""

from typing import Final

from arduboy_sim.sdk import Button, buttons, cos, i8, sin, u8

from . import aim, hands, player
from .player import BLOCK, WALK_SPEED

TAP_TICKS: Final = 12
SLOW_TURN_TICKS: Final = 16
STEEPEST_PITCH: Final = 96

# Whether letting go of A now would jump, and for how long B and a turn have been held.
a_is_tap: bool = False
b_ticks: u8 = TAP_TICKS
turn_ticks: u8 = 0
# Drives the walking animation.
walked_ticks: u8 = 0
is_aiming: bool = False


def forget_presses() -> None:
    global a_is_tap, b_ticks
    a_is_tap, b_ticks = False, TAP_TICKS


def walk(heading: u8, direction: i8) -> None:
    global walked_ticks
    walked_ticks = u8(walked_ticks + 1) if direction else 0
    if direction:
        heading = heading if direction > 0 else u8(heading + 128)
        hop = not buttons.held(Button.B)
        player.walk(i8((cos(heading) * WALK_SPEED + 128) // 256), 0, hop)
        player.walk(0, i8((sin(heading) * WALK_SPEED + 128) // 256), hop)


def pulse(back: Button, forth: Button) -> i8:
    """-1, 0 or 1, like a key that repeats."""
    return buttons.repeated(forth) - buttons.repeated(back)


def steer_in_slice() -> None:
    upward = pulse(Button.DOWN, Button.UP)
    if is_aiming:
        aim.cursor_ahead = min(max(aim.cursor_ahead + pulse(Button.LEFT, Button.RIGHT) * aim.facing, -2), 3)
        aim.cursor_up = min(max(aim.cursor_up + upward, -2), 4)
        return
    across = buttons.horizontal()
    if across:
        aim.facing = across
    walk(64 if aim.along_z else 0, across)
    if upward:
        by_x, by_z = (-upward * BLOCK, 0) if aim.along_z else (0, upward * BLOCK)
        if not player.move(by_x, 0, by_z) and player.fits(0, BLOCK, 0):
            player.move(by_x, BLOCK, by_z)


def steer_in_first_person() -> None:
    global turn_ticks
    across, forward = buttons.horizontal(), -buttons.vertical()
    if is_aiming:
        aim.pitch = min(max(aim.pitch + 2 * forward, -STEEPEST_PITCH), STEEPEST_PITCH)
        walk(u8(aim.heading - 64), across)
        return
    turn_ticks = min(turn_ticks + 1, SLOW_TURN_TICKS) if across else 0
    if turn_ticks % 2 or turn_ticks == SLOW_TURN_TICKS:
        aim.heading = u8(aim.heading - across)
    walk(aim.heading, forward)


def update() -> None:
    """A jumps at once on the move. From rest it waits to see whether an arrow makes it an aim instead."""
    global a_is_tap, b_ticks, is_aiming
    arrows = buttons.state() & ~(Button.A | Button.B) != 0
    if buttons.just_pressed(Button.A):
        is_aiming = a_is_tap = not arrows
        if arrows:
            player.jump()
    elif not buttons.held(Button.A):
        if a_is_tap:
            player.jump()
        is_aiming = a_is_tap = False
    elif arrows or player.swimming:
        a_is_tap = False

    if buttons.just_pressed(Button.B):
        b_ticks = 0
    elif b_ticks < TAP_TICKS:
        b_ticks += 1
        if not buttons.held(Button.B):
            hands.wants_to_build, b_ticks = True, TAP_TICKS

    if aim.first_person:
        steer_in_first_person()
    else:
        steer_in_slice()
    player.fall(diving=buttons.held(Button.A))
    aim.update()
    hands.update(digging=b_ticks == TAP_TICKS and buttons.held(Button.B))
