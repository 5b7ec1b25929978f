"""Blockwild: an endless world of blocks to dig and build in, seen as a slice or in first person."""

from enum import IntEnum
from typing import Final

from arduboy_sim.sdk import Button, buttons, screen, sound, u8, u16

from . import aim, bag, controls, journal, layout, panels, save, sky, sounds, views, world
from .save import Found

TITLE: Final = "Blockwild"
KEYS: Final = {"space": Button.A, "e": Button.A | Button.B}

# Frames a second
SLICE_RATE: Final = 30
FIRST_PERSON_RATE: Final = 20

HOLD_TO_ERASE_TICKS: Final = 120
AUTOSAVE_TICKS: Final = 2048


class Mode(IntEnum):
    TITLE = 0
    LESSONS = 1
    PLAYING = 2
    BAG = 3


mode: Mode = Mode.TITLE
found: Found = Found.NOTHING
title_ticks: u16 = 0
erase_ticks: u8 = 0
creation_step: u8 = save.CREATION_STEPS
place_is_due: bool = False


def setup() -> None:
    global found
    found = save.load()
    if found != Found.WORLD:
        save.imagine()
    aim.first_person = True


def update_title() -> None:
    """The world turns behind the title. Nothing is overwritten until the player asks."""
    global mode, found, title_ticks, erase_ticks, creation_step
    erase_ticks = erase_ticks + 1 if found == Found.WORLD and buttons.held(Button.B) else 0
    title_ticks = u16(title_ticks + 1)
    aim.heading = u8(title_ticks // 4)
    if erase_ticks == HOLD_TO_ERASE_TICKS:
        found = Found.NOTHING
        save.imagine()
    elif not buttons.just_pressed(Button.A):
        return
    if found != Found.WORLD:
        creation_step = 0
    mode = Mode.LESSONS
    aim.heading = 0
    aim.switch_view()
    sound.play(sounds.START)


def resume() -> None:
    global mode
    mode = Mode.PLAYING
    controls.forget_presses()


def update_lessons() -> None:
    global creation_step
    for _ in range(2):
        if creation_step < save.CREATION_STEPS:
            save.create(creation_step)
            creation_step += 1
    if creation_step == save.CREATION_STEPS and buttons.just_pressed(Button.A):
        resume()


def update_bag() -> None:
    global mode
    if step := controls.pulse(Button.LEFT, Button.RIGHT):
        bag.chosen = u8(bag.chosen + layout.BAG_SLOTS + step) % layout.BAG_SLOTS
        sound.play(sounds.CLICK)
    elif buttons.just_pressed(Button.B):
        mode = Mode.LESSONS
    elif buttons.any_just_pressed():
        if buttons.held(Button.UP):
            aim.switch_view()
        elif buttons.held(Button.DOWN):
            aim.turn_cut()
        aim.update()
        resume()


def update_play() -> None:
    global mode, place_is_due
    if buttons.just_pressed(Button.A | Button.B):
        mode = Mode.BAG
        place_is_due = True
        return
    controls.update()
    sky.update()
    if sky.ticks % AUTOSAVE_TICKS == 0:
        place_is_due = True


def update() -> None:
    global place_is_due
    match mode:
        case Mode.TITLE:
            update_title()
        case Mode.LESSONS:
            update_lessons()
        case Mode.PLAYING:
            update_play()
        case Mode.BAG:
            update_bag()
    screen.set_frame_rate(FIRST_PERSON_RATE if aim.first_person else SLICE_RATE)
    world.catch_up(aim.along_z)
    if place_is_due and not journal.is_busy():
        place_is_due = False
        save.note_place()
    journal.work()


def draw_title() -> None:
    views.draw()
    panels.banner(0, "BLOCKWILD", scale=2)
    if erase_ticks:
        panels.banner(55, "KEEP HOLDING TO ERASE THIS ONE")
    elif found == Found.WORLD:
        panels.banner(55, "A: PLAY   HOLD B: NEW WORLD")
    else:
        panels.banner(55, "SAVE DAMAGED. A: NEW WORLD" if found == Found.DAMAGE else "A: NEW WORLD")


def draw() -> None:
    match mode:
        case Mode.TITLE:
            draw_title()
        case Mode.LESSONS:
            panels.draw_lessons()
            panels.banner(55, "PRESS A" if creation_step == save.CREATION_STEPS else "MAKING THE WORLD")
        case Mode.PLAYING:
            views.draw()
            panels.draw_corner()
        case Mode.BAG:
            panels.draw_bag()
