"""A cart with something of each kind that `budget` and `profile` tell apart."""

from typing import Final

from arduboy_sim.sdk import Array, Button, Rom, Save, Struct, buttons, screen, u8, u16

HILLS: Final = Rom(u8, [i * 7 % 50 for i in range(200)])


class Record(Struct):
    steps: u16


record = Record()
save = Save(record, id="walker")
footprints = Array(u16, 20)


def toil() -> None:
    for i in range(5000):
        footprints[i % 16] = i // (record.steps % 256 + 1)  # the slow line


def update() -> None:
    record.steps = u16(record.steps + 1)
    if buttons.just_pressed(Button.A):
        toil()
    if buttons.just_pressed(Button.B):
        save.store()
    if buttons.just_pressed(Button.UP):
        screen.set_frame_rate(20)
    while buttons.held(Button.LEFT):
        pass


def draw() -> None:
    screen.pixel(footprints[3] % 128, HILLS[record.steps % 128])
    screen.text(0, 0, "WALK")  # the line that calls the SDK
