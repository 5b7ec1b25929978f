"""What each of the friendly things does in a tick."""

from typing import Final

from arduboy_sim.sdk import i8, i16, screen, sound

from . import art, hero, progress, puffs, sounds
from .body import FASTEST_FALL, HEIGHT, SUBPIXELS, WIDTH, fits
from .levels import Kind
from .progress import game
from .thing import Thing

SPRING_SPEED: Final = 56  # over five tiles high
SPRING_TICKS: Final = 8
LIFT_REACH: Final = (art.THINGS[Kind.LIFT].width + WIDTH) // 2 - 1
LIFT_DECK: Final = art.THINGS[Kind.LIFT].height - HEIGHT  # from its body's top up to its picture's


def offer(prize: Thing) -> None:
    is_coin = prize.kind == Kind.COIN
    prize.frame = game.clock // 8 % 4 if is_coin else game.clock // 16 % 2
    if prize.touches_hero(WIDTH + 1):
        prize.end(used_up=True)
        puffs.add(prize.body)
        if is_coin:
            progress.gain_coin()
        else:
            progress.gain_life()


def is_passed(thing: Thing) -> bool:
    """Wick cannot miss a lamp or the beacon by jumping over it."""
    return thing.is_beside_hero(WIDTH) and thing.height_of_hero() > -HEIGHT


def shine(lamp: Thing) -> None:
    is_lit = game.restart_x == lamp.home_left
    if is_passed(lamp) and not (is_lit and hero.wick.lit):
        game.restart_x = lamp.home_left
        game.restart_y = lamp.home_top
        hero.wick.lit = True
        puffs.add(lamp.body, -HEIGHT)
        sound.play(sounds.LAMP)
    lamp.frame = 1 + game.clock // 16 % 2 if is_lit else 0


def kindle(beacon: Thing) -> None:
    if is_passed(beacon):
        game.cleared = hero.wick.lit = True
        game.beacon_is_high = beacon.home_top < screen.HEIGHT // 2


def bounce(spring: Thing) -> None:
    if spring.timer >= SPRING_TICKS:
        spring.frame = 0
    if hero.body.speed_y >= 0 and spring.touches_hero(WIDTH + 1):
        spring.timer = 0
        spring.frame = 1
        hero.launch(SPRING_SPEED, thrown=True)
        sound.play(sounds.SPRING)


def carry(lift: Thing) -> None:
    before: i16 = lift.body.left()
    lift.body.place(lift.sway(), lift.home_top)
    rider = hero.body
    top: i16 = lift.home_top - LIFT_DECK - HEIGHT
    has_landed = rider.speed_y >= 0 and 0 <= rider.top() - top <= FASTEST_FALL // SUBPIXELS
    if has_landed and lift.is_beside_hero(LIFT_REACH) and fits(rider.left(), top):
        rider.y = top * SUBPIXELS
        rider.speed_y = 0
        rider.grounded = True
        moved: i8 = lift.body.left() - before
        rider.walk(moved * SUBPIXELS)
