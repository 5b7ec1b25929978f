"""All that is drawn over the world: banners, the lessons, the bag and the corner of the screen."""

from typing import Final

from arduboy_sim.sdk import SMALL_FONT, Align, Color, i8, screen, u8

from . import aim, bag, edits, hands, journal, layout, views

LESSONS: Final = """\
            SLICE  FIRST PERSON
LEFT RIGHT  WALK   TURN
UP DOWN     DEPTH  WALK
A + ARROWS  AIM    LOOK, STRAFE
A           JUMP. HOLD TO DIVE
TAP B       BUILD
HOLD B      DIG
A + B       BAG, CHANGE VIEW"""
SLOT_WIDTH: Final = 14


def write(x: u8, y: u8, text: str) -> None:
    screen.text(x, y, text, font=SMALL_FONT)


def banner(y: u8, text: str, scale: u8 = 1) -> None:
    """A centred line on a black ground."""
    width = u8(screen.text_width(text, scale=scale, font=SMALL_FONT))
    screen.fill_rect(62 - width // 2, y, width + 4, 5 * scale + 4, Color.BLACK)
    screen.text(64, y + 2, text, align=Align.CENTER, scale=scale, font=SMALL_FONT)


def meter(x: u8, y: u8, width: u8, filled: u8) -> None:
    screen.rect(x, y, width + 4, 5)
    screen.fill_rect(x + 2, y + 2, filled, 1)


def draw_slot(x: u8, y: i8, slot: u8) -> None:
    screen.fill_rect(x, y, 10, 10)
    screen.sprite(x + 1, y + 1, views.TILES, bag.KINDS[slot])
    write(x + 1, y + 11, f"{bag.count(slot):2d}")


def draw_lessons() -> None:
    write(2, 3, LESSONS)
    screen.fill_rect(0, 1, screen.WIDTH, 7, Color.INVERT)


def draw_bag() -> None:
    for slot in range(layout.BAG_SLOTS):
        draw_slot(3 + slot * SLOT_WIDTH, 11, slot)
    screen.rect(1 + bag.chosen * SLOT_WIDTH, 9, SLOT_WIDTH, 20)
    banner(0, bag.NAMES[bag.chosen])
    write(3, 32, "UP: CHANGE VIEW      A: BACK\nDOWN: TURN THE CUT   B: HELP\n\nROOM FOR EDITS")
    room = edits.room()
    write(63, 50, f"{room}")
    meter(3, 57, layout.POOL_RECORDS * 5 // 8, room * 5 // 8)
    if journal.is_busy():
        write(99, 50, "SAVING")


def draw_corner() -> None:
    """What is in hand, with a dot while it is not yet safe to switch off."""
    screen.fill_rect(0, 0, 11, 17, Color.BLACK)
    draw_slot(0, 0, bag.chosen)
    if journal.is_busy():
        screen.fill_rect(screen.WIDTH - 4, 1, 3, 3, Color.INVERT)
    if aim.first_person:
        views.draw_sight(screen.WIDTH // 2, screen.HEIGHT // 2)
    if hands.message_ticks:
        banner(55, hands.message)
