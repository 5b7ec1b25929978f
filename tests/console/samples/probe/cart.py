"""Shows what the console does to it. A counts, saves and beeps; B is too slow; Up with B never ends."""

from enum import IntEnum
from typing import Final

from arduboy_sim.sdk import (
    Array,
    Button,
    Rom,
    Struct,
    buttons,
    eeprom,
    i16,
    i32,
    led,
    random,
    screen,
    sound,
    u8,
    u16,
)

from . import trail

TITLE = "Probe"
KEYS = {"space": Button.A, "shift": Button.DOWN, "p": Button.LEFT | Button.UP, "mouse right": Button.RIGHT}
COUNT_ADDRESS: Final = 100
STEPS: Final = Rom(u8, [1, 2, 3])


class Phase(IntEnum):
    WAITING = 0
    COUNTING = 1


class Point(Struct):
    x: i16
    y: u8


class Walker(Struct):
    phase: Phase
    at: Point
    marks = Array(i16, 3)
    lit: bool


walker = Walker()
grid = Array(Array(u8, 3), 2)
phase: Phase = Phase.WAITING
updates: u16 = 0
count: u8 = 0
luck: u16 = 0
debt: i32 = -100_000


def setup() -> None:
    global count, luck
    count = u8(eeprom.read(COUNT_ADDRESS) + 1)
    luck = random.word()


def update() -> None:
    global updates, count, phase, debt
    trail.note(updates, buttons.state())
    updates = u16(updates + 1)
    walker.at.x += buttons.horizontal() * STEPS[grid[1][2]]
    debt = i32(debt + 1)
    if buttons.just_pressed(Button.A):
        eeprom.write(COUNT_ADDRESS, count)
        count += 1
        phase = Phase.COUNTING
        walker.phase = phase
        walker.lit = True
        sound.tone(1000, 30)
        led.light(red=True)
    while buttons.held(Button.B) and buttons.held(Button.UP):
        screen.pixel(0, 0)


def draw() -> None:
    if buttons.held(Button.B):
        for row in range(4000):
            screen.line(0, 60, 99, 60 + row % 2)
    screen.fill_rect(0, 0, count, 4)
    screen.pixel(64 + walker.at.x, 8 + walker.marks[1])
    screen.pixel(luck % 128, 20 + luck // 128 % 32)
    screen.pixel(updates % 128, 63)
