"""The weapon in the player's hand."""

from typing import Final

from arduboy_sim.sdk import Button, Rom, buttons, load_sprite, melody, screen, sin, sound, u8

from . import player, watchers

# How far it has kicked down the screen, for each tick from one shot to the next.
RECOIL: Final = Rom(u8, [0, 3, 5, 6, 6, 5, 5, 4, 4, 3, 3, 2, 2, 1, 1, 0])
READY: Final = len(RECOIL) - 1
FLASH_TICKS: Final = 6

BLASTER: Final = load_sprite("blaster.png")
FLASH: Final = load_sprite("flash.png", 23, 16)
SIGHTS: Final = load_sprite("sights.png")
SHOT: Final = melody([(1500 - 170 * tick, 1) for tick in range(8)])

ticks_since_shot: u8 = READY


def cool() -> None:
    global ticks_since_shot
    ticks_since_shot = min(ticks_since_shot + 1, READY)


def update() -> None:
    global ticks_since_shot
    if ticks_since_shot == READY and buttons.held(Button.A):
        ticks_since_shot = 0
        sound.play(SHOT)
        watchers.take_shot()


def draw() -> None:
    sway = sin(player.stride * 5) // 64
    x = screen.WIDTH // 2 + sway
    y = screen.HEIGHT - BLASTER.height + abs(sway) // 2 + RECOIL[ticks_since_shot]
    if ticks_since_shot < FLASH_TICKS:
        screen.sprite(x - FLASH.width // 2, y - 11, FLASH, ticks_since_shot * FLASH.frames // FLASH_TICKS)
    screen.sprite(x - BLASTER.width // 2, y, BLASTER)
    screen.sprite(screen.WIDTH // 2 - SIGHTS.width // 2, screen.HEIGHT // 2 - SIGHTS.height // 2, SIGHTS)
