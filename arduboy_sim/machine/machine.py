"""One emulated Arduboy, running one firmware."""

from typing import TYPE_CHECKING, NamedTuple

from .clock import CLOCK_HZ
from .faults import Fault
from .firmware import Firmware
from .profile import Profile

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Frame(NamedTuple):
    """The cycle at which a frame ended, and the cycles awake since the one before."""

    end: int
    awake: int


class Machine:
    """The board. The core behind these declarations is on its way. A Machine can be pickled.

    With `strict`, a run stops at each new fault and raises GameFaultError.
    With `plain`, it takes one instruction at a time, with no fast path.
    """

    firmware: Firmware
    strict: bool
    buttons: int  # writable; UP 0x80, RIGHT 0x40, LEFT 0x20, DOWN 0x10, A 0x08, B 0x04
    cycles: int  # since power-on
    awake_cycles: int
    ticks: int  # whole ticks since power-on
    frames: int  # frames ended since power-on
    pc: int  # byte address
    lowest_sp: int  # the stack peak in bytes is 0xAFF - lowest_sp
    memory: memoryview  # writable, 0xB00 bytes, indexed by data address
    eeprom: memoryview  # writable, 1,024 bytes
    eeprom_writes: int  # bytes that the game has written
    fx_save: bytes  # assignable; the save area of the FX chip, empty without one
    fx_writes: int  # program and erase commands that the game has sent
    screen_ram: bytes  # the OLED's 1,024 bytes as the last frame left them
    serial: bytes  # the last 64 KiB printed and not yet taken
    led: tuple[int, int, int]  # red, green, blue, each 0 to 255
    faults: list[Fault]  # one for each kind and instruction, in order of arrival

    def __init__(
        self, firmware: Firmware, seed: int = 0, *, strict: bool = False, plain: bool = False
    ) -> None:
        raise NotImplementedError

    def run_ticks(self, ticks: int = 1) -> None:
        """Runs to the start of tick `self.ticks + ticks`, or just past it to finish an instruction."""
        raise NotImplementedError

    def run_cycles(self, cycles: int) -> None:
        """Runs for that long, or just longer to finish an instruction."""
        raise NotImplementedError

    def run_to_frame(self, max_cycles: int = CLOCK_HZ) -> bool:
        """Stops where the next frame ends. False if none does within `max_cycles`."""
        raise NotImplementedError

    def reset(self) -> None:
        """Switches off and on: time starts again from 0; EEPROM, FX flash and held buttons are kept."""
        raise NotImplementedError

    def picture(self) -> "NDArray[np.uint8]":
        """The last frame as a person sees it: (64, 128) of 0 and 1."""
        raise NotImplementedError

    def take_serial(self) -> bytes:
        """Returns `serial` and empties it."""
        raise NotImplementedError

    def take_audio(self) -> bytes:
        """The sound since the last call, at most its last few seconds: mono, native int16, at SAMPLE_RATE."""
        raise NotImplementedError

    def record_frames(self) -> list[Frame]:
        """Returns a list that gains every frame from now on."""
        raise NotImplementedError

    def start_profile(self) -> None:
        """Counts cycles from zero, from now on. Call it before the first run to see whole call stacks."""
        raise NotImplementedError

    def take_profile(self) -> Profile:
        """The counts since `start_profile` or the last call, which start again from zero."""
        raise NotImplementedError

    def save_state(self) -> bytes:
        """A snapshot of all the hardware."""
        raise NotImplementedError

    def load_state(self, snapshot: bytes) -> None:
        """Restores a snapshot of the same firmware, or raises InputError and changes nothing."""
        raise NotImplementedError
