"""Variables that refer to flash, and that are parts of other variables."""

from typing import Final

from arduboy_sim.sdk import Array, Button, Rom, RomStruct, Struct, buttons, screen, u8

from . import state


class Level(RomStruct):
    height: u8


class Sign(Struct):
    text: str = "IN"
    level: Level | None
    marks = Array(u8, 2)


LEVELS: Final = Rom(Level, [Level(10), Level(20)])
SHORT: Final = Rom(u8, [1, 2])
LONG: Final = Rom(u8, [3, 4, 5])

signs = Array(Sign, 2)
last_marks = signs[1].marks
unused = Array(u8, [7, 8])
row: Rom[u8] = SHORT


def update() -> None:
    global row
    if buttons.just_pressed(Button.A):
        row = LONG
        signs[1].text = "OUT"
        signs[1].level = LEVELS[1]
        last_marks[1] = 9
        state.score += 1


def draw() -> None:
    screen.fill_rect(0, 0, len(row), 1)
    for sign in signs:
        level = sign.level
        if level is not None:
            screen.text(sign.marks[0], level.height, sign.text)
