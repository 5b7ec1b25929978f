"""How the game stands, and what is remembered of it when the console is off."""

from typing import Final

from arduboy_sim.sdk import Array, Save, Struct, sound, u8, u16

from . import sounds
from .levels import IS_JOURNEY

FIRST_LIVES: Final = 5
MOST_LIVES: Final = 9
COINS_PER_LIFE: Final = 20
ROOM_FOR_LEVELS: Final = 8  # in the save, so that it outlives a longer journey


class Record(Struct):
    levels_cleared: u8
    most_coins = Array(u8, ROOM_FOR_LEVELS)


class Game(Struct):
    level: u8
    lives: u8
    coins: u8  # of this level
    restart_x: u16  # the start, or the checkpoint that was lit last
    restart_y: u8
    cleared: bool
    beacon_is_high: bool  # so that the tally goes under it
    clock: u8  # ticks, wrapping; for animation


record = Record()
save = Save(record, id="wick")
game = Game()


def gain_life() -> None:
    game.lives = min(game.lives + 1, MOST_LIVES)
    sound.play(sounds.EXTRA_LIFE)


def gain_coin() -> None:
    if game.coins < 255:
        game.coins += 1
    if game.coins % COINS_PER_LIFE == 0:
        gain_life()
    else:
        sound.play(sounds.COIN)


def remember_level() -> None:
    record.levels_cleared = max(record.levels_cleared, game.level + 1)
    record.most_coins[game.level] = max(record.most_coins[game.level], game.coins)
    if IS_JOURNEY:
        save.store()
