"""Pictures that games are known to show, and the check that they show them. See docs/machine.md."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from arduboy_sim.console.script import parse_script
from arduboy_sim.machine import CLOCK_HZ, Machine, tick_start

FILES = sorted(Path(__file__).parent.glob("*.json"))
TOLERANCE_MS = 100
CYCLES_PER_MS = CLOCK_HZ // 1_000


@dataclass(frozen=True)
class Row:
    path: str
    hex_sha1: str
    rom: int
    image_sha1: str
    from_ms: int
    to_ms: int
    still: bool
    input: str = ""


def read_rows(files):
    return [Row(**row) for file in files for row in json.loads(Path(file).read_bytes())]


def sha1(content):
    return hashlib.sha1(content).hexdigest()


def shows(firmware, row):
    """Whether the row's picture is on the screen at some moment of the row's time."""
    machine, script = Machine(firmware), parse_script(row.input)
    start, end = (row.from_ms - TOLERANCE_MS) * CYCLES_PER_MS, (row.to_ms + TOLERANCE_MS) * CYCLES_PER_MS
    while machine.cycles < end:
        machine.buttons = script.buttons_at(machine.ticks)
        machine.run_to_frame(min(end, tick_start(machine.ticks + 1)) - machine.cycles)
        if machine.cycles >= start and sha1(machine.screen_ram) == row.image_sha1:
            return True
    return False


def problem_with(row, path, firmware):
    """Why the row does not hold, or None."""
    if sha1(path.read_bytes()) != row.hex_sha1:
        return "is not the file that its reference picture was taken of"
    if len(firmware.flash) != row.rom:
        return f"takes {len(firmware.flash):,} bytes of flash, not {row.rom:,}"
    if not shows(firmware, row):
        played = " of play" if row.input else ""
        return f"does not show its reference picture between {row.from_ms:,} and {row.to_ms:,} ms{played}"
    return None
