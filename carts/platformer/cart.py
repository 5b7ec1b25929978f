"""Wick: a candle carries his flame across the island, to light the lighthouse.

Left and Right run, A jumps, B sprints. `arduboy-sim run level.tmx` plays a level of your own.
"""

from enum import IntEnum
from typing import Final

from arduboy_sim.sdk import Button, buttons, sound, tilemap, u8

from . import hero, progress, puffs, screens, sky, sounds, world
from .body import WIDTH
from .levels import HAS_GOAL, IS_JOURNEY, LEVELS
from .progress import game, record

TITLE = "Wick"
KEYS = {"space": Button.A, "left shift": Button.B}

CURTAIN_TICKS: Final = 16
CURTAIN_SPEED: Final = 4  # pixels a tick
NAME_TICKS: Final = 100
MELTING_TICKS: Final = 70
TALLY_TICKS: Final = 180
LAST_TICK: Final = 255


class Scene(IntEnum):
    TITLE = 0
    PLAYING = 1
    MELTING = 2
    CLEARED = 3
    GAME_OVER = 4
    ENDING = 5


scene: Scene = Scene.TITLE
ticks: u8 = 0  # in this scene, up to LAST_TICK


def show(new: Scene) -> None:
    global scene, ticks
    scene = new
    ticks = 0


def setup() -> None:
    if IS_JOURNEY:
        progress.save.load()
        game.level = min(record.levels_cleared, len(LEVELS) - 1)
    begin()


def begin() -> None:
    """At the title, unless this is a player's own level."""
    game.lives = progress.FIRST_LIVES
    if IS_JOURNEY:
        enter_level(0)
        show(Scene.TITLE)
        sound.play_music(sounds.THEME)
    else:
        enter_level(game.level)


def enter_level(number: u8) -> None:
    level = LEVELS[number]
    tilemap.enter(level)
    game.coins = 0
    game.cleared = game.beacon_is_high = False
    game.restart_x = level.start_x
    game.restart_y = level.start_y
    sound.stop_music()
    restart()


def restart() -> None:
    world.clear()
    hero.restart()
    show(Scene.PLAYING)


def update() -> None:
    global ticks
    game.clock = u8(game.clock + 1)
    ticks = min(ticks + 1, LAST_TICK)
    puffs.update()
    match scene:
        case Scene.TITLE:
            choose_level()
        case Scene.PLAYING | Scene.CLEARED:
            play()
        case Scene.MELTING:
            melt()
        case Scene.GAME_OVER | Scene.ENDING:
            if ticks > MELTING_TICKS and buttons.just_pressed(Button.A):
                begin()


def choose_level() -> None:
    hero.body.grounded = True
    if buttons.just_pressed(Button.LEFT) and game.level > 0:
        game.level -= 1
    if buttons.just_pressed(Button.RIGHT) and game.level < min(record.levels_cleared, len(LEVELS) - 1):
        game.level += 1
    if buttons.just_pressed(Button.B):
        sound.set_enabled(not sound.is_enabled())
    if buttons.just_pressed(Button.A):
        enter_level(game.level)


def play() -> None:
    if not hero.wick.melted:
        hero.update()
    world.update()
    if scene == Scene.CLEARED:
        if ticks == TALLY_TICKS:
            move_on()
    elif game.cleared or is_at_the_far_end():
        game.cleared = True
        progress.remember_level()
        sound.play(sounds.CLEAR)
        show(Scene.CLEARED)
    elif hero.wick.melted:
        game.lives -= 1
        sound.play(sounds.MELT)
        show(Scene.MELTING)


def is_at_the_far_end() -> bool:
    """Which finishes a level that has no goal."""
    return not HAS_GOAL[game.level] and hero.body.left() + WIDTH == tilemap.level().width


def move_on() -> None:
    if game.level + 1 < len(LEVELS):
        game.level += 1
        enter_level(game.level)
    else:
        sound.play_music(sounds.THEME)
        show(Scene.ENDING)


def melt() -> None:
    if not hero.body.has_fallen_out():
        hero.body.fall(hero.FALLING_GRAVITY)
    if ticks == MELTING_TICKS:
        if game.lives:
            restart()
        else:
            show(Scene.GAME_OVER)


def draw() -> None:
    match scene:
        case Scene.TITLE:
            screens.draw_title()
            hero.draw()
        case Scene.GAME_OVER:
            screens.label(screens.MIDDLE, 24, "THE FLAME IS OUT")
            screens.label(screens.MIDDLE, 36, "PRESS A")
        case Scene.ENDING:
            screens.draw_ending()
        case _:
            draw_level()
    if (open_ticks := ticks_from_a_cut()) < CURTAIN_TICKS:
        screens.draw_curtains((CURTAIN_TICKS - open_ticks) * CURTAIN_SPEED)


def ticks_from_a_cut() -> u8:
    """The curtains close before the picture changes, and open after."""
    if scene == Scene.MELTING:
        return MELTING_TICKS - ticks
    if scene == Scene.CLEARED:
        return TALLY_TICKS - ticks
    return ticks


def draw_level() -> None:
    sky.draw()
    tilemap.draw()
    world.draw()
    if scene == Scene.MELTING:
        hero.draw_melting(ticks)
    else:
        hero.draw()
    puffs.draw()
    screens.draw_score()
    if scene == Scene.CLEARED:
        screens.draw_tally()
    elif scene == Scene.PLAYING and ticks < NAME_TICKS:
        screens.label(screens.MIDDLE, 1, tilemap.level().name)
