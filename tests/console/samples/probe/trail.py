"""The buttons that each of the first updates saw."""

from arduboy_sim.sdk import Array, u8, u16

seen = Array(u8, 64)


def note(update: u16, buttons: u8) -> None:
    if update < len(seen):
        seen[update] = buttons
