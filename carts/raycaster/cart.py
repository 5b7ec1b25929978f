"""Watchers: hunt the floating eyes through any cub3D scene. Try `arduboy-sim run maze.cub`.

Up and Down walk, Left and Right turn, and A fires. Hold B to strafe; tap it for the map.
"""

from enum import IntEnum
from typing import Final

from arduboy_sim.sdk import Button, Color, buttons, led, melody, raycast, screen, sound, u8, u16

from . import blaster, hud, player, watchers, world

TITLE: Final = "Watchers"
AUTHOR: Final = "arduboy-sim"
KEYS: Final = {
    "w": Button.UP,
    "s": Button.DOWN,
    "a": Button.B | Button.LEFT,
    "d": Button.B | Button.RIGHT,
    "mouse left": Button.LEFT,
    "mouse right": Button.RIGHT,
    "left shift": Button.A,
    "right shift": Button.A,
    "space": Button.A,
    "left click": Button.A,
    "e": Button.B,
}

TICKS_PER_SECOND: Final = 60
LONGEST_SECONDS: Final = 99 * 60 + 59
FLINCH_TICKS: Final = 4

VICTORY: Final = melody("D5:6 F#5 A5 D6:12 A5:6 D6:24")
DEFEAT: Final = melody("F4:10 E4 D#4 D4:30")


class Phase(IntEnum):
    WAITING = 0  # for the first button
    PLAYING = 1
    WON = 2
    LOST = 3


phase: Phase = Phase.WAITING
seconds: u16 = 0
ticks: u8 = 0  # of this second
map_is_shown: bool = False
b_was_a_tap: bool = False


def setup() -> None:
    global phase, seconds, ticks
    phase, seconds, ticks = Phase.WAITING, 0, 0
    player.reset()
    watchers.reset()


def update() -> None:
    global phase
    blaster.cool()
    player.recover()
    if phase == Phase.WAITING and buttons.any_just_pressed():
        phase = Phase.PLAYING
    if phase == Phase.PLAYING:
        play()
    elif phase == Phase.WAITING:
        watchers.update()
    elif buttons.just_pressed(Button.A) and not sound.is_playing():  # not a shot that came too late
        setup()
    led.light(red=player.hurt_ticks > 0)


def play() -> None:
    global phase
    keep_time()
    toggle_map()
    player.update()
    watchers.update()
    blaster.update()
    if player.health == 0:
        phase = Phase.LOST
        sound.play(DEFEAT)
    elif watchers.remaining == 0 and world.SCENE.spot_count > 0:  # a scene of one cell has no end
        phase = Phase.WON
        sound.play(VICTORY)


def keep_time() -> None:
    global seconds, ticks
    ticks += 1
    if ticks == TICKS_PER_SECOND:
        seconds, ticks = min(seconds + 1, LONGEST_SECONDS), 0


def toggle_map() -> None:
    """On letting go of B, unless it was held to strafe."""
    global map_is_shown, b_was_a_tap
    if buttons.just_pressed(Button.B):
        b_was_a_tap = True
    if player.strafe != 0:
        b_was_a_tap = False
    if buttons.just_released(Button.B) and b_was_a_tap:
        map_is_shown = not map_is_shown


def draw() -> None:
    raycast.draw_walls(world.SCENE, player.camera)
    watchers.draw()
    if player.hurt_ticks > player.HURT_TICKS - FLINCH_TICKS:
        screen.fill(Color.INVERT)
    if phase == Phase.WON:
        hud.draw_banner("CLEARED", f"IN {seconds // 60}:{seconds % 60:02d}")
    elif phase == Phase.LOST:
        hud.draw_banner("DEVOURED", f"{watchers.remaining} STILL WATCHING")
    else:
        blaster.draw()
        if map_is_shown:
            hud.draw_map()
        if phase == Phase.WAITING:
            hud.draw_hint("WATCHERS SLEEP UNTIL YOU FIRE")
    hud.draw_status()
