"""What stands in for the hardware in host mode. Ordinary Python, never compiled. Not for carts."""

from collections.abc import Iterator
from itertools import cycle, repeat
from typing import NoReturn

from arduboy_sim.assets.melodies import TONE_CLOCK_HZ, tops_by_tick
from arduboy_sim.errors import CartError


class Board:
    def __init__(self) -> None:
        self.picture = bytes(1024)
        self.eeprom = bytearray(b"\xff" * 1024)
        self.led = (False, False, False)
        self.noise: Iterator[int] = repeat(0)
        self.speaker_connected = False
        self._effect: Iterator[int] = iter(())
        self._music: Iterator[int] = iter(())
        self._top = 0

    @property
    def frequency(self) -> float:
        """Of the square wave on the speaker, in Hz; 0 for silence."""
        return TONE_CLOCK_HZ / (self._top + 1) if self._top and self.speaker_connected else 0.0

    def start_tone(self, top: int, ticks: int) -> None:
        self._effect = repeat(top, ticks)

    def start_effect(self, notes: bytes) -> None:
        self._effect = tops_by_tick(notes)

    def start_music(self, notes: bytes) -> None:
        self._music = cycle(tops_by_tick(notes))

    def advance_sound(self) -> None:
        """What native/device/sound.S does at the start of each tick: an effect covers the music."""
        self._top = next(self._effect, next(self._music, 0))


class NoBoard:
    def _refuse(self, *_: object) -> NoReturn:
        raise CartError(
            "module level runs while the cart is built, with no hardware at hand; move this into setup()"
        )

    __getattr__ = __setattr__ = _refuse
