"""Keeps a game's EEPROM and FX save in raw files, which other emulators can read."""

import hashlib
import os
import re
from collections.abc import Callable
from pathlib import Path

from arduboy_sim import paths
from arduboy_sim.console.chip import ChipMode
from arduboy_sim.console.files import write_file
from arduboy_sim.console.mode import Mode
from arduboy_sim.console.target import Target
from arduboy_sim.errors import InputError

FOLDER_VARIABLE = "ARDUBOY_SIM_SAVES"
# A game takes 3.4 ms for each byte of a save. The file waits until it has been done for this many ticks,
QUIET_TICKS = 10
# or, for a game that is never done, for this many: longer than it takes to write all of EEPROM.
LONGEST_WAIT = 300


def default_save(target: Target) -> Path:
    """A game is known by where it is, so its save outlives a rebuild. A bundled cart is known by its name."""
    import platformdirs

    folder = Path(os.environ.get(FOLDER_VARIABLE) or platformdirs.user_data_path("arduboy-sim") / "saves")
    place = target.path.resolve()
    if place.parent.parent == paths.CARTS:
        return folder / f"{target.name}.eeprom"
    name = re.sub(r"[^\w-]+", "_", target.name)[:40]
    return folder / f"{name}-{hashlib.sha256(os.fsencode(place)).hexdigest()[:12]}.eeprom"


class _Part:
    """One memory and its file."""

    def __init__(self, path: Path, read: Callable[[], bytes]) -> None:
        self._path = path
        self._read = read
        self.stored = self._seen = read()
        self._changed_at = self._stored_at = 0
        try:
            with path.open("rb") as file:
                size = os.fstat(file.fileno()).st_size
                if size != len(self.stored):
                    raise InputError(
                        f"{path}: this save is damaged: it has {size:,} bytes, not {len(self.stored):,}. "
                        "It is left as it is"
                    )
                self.stored = self._seen = file.read()
        except FileNotFoundError:
            pass
        except OSError as error:
            raise InputError(f"{path}: this save cannot be read: {error.strerror}") from None

    def poll(self, tick: int) -> None:
        content = self._read()
        if content != self._seen:
            self._seen, self._changed_at = content, tick
        if content == self.stored:
            self._stored_at = tick
        elif abs(tick - self._changed_at) >= QUIET_TICKS or abs(tick - self._stored_at) >= LONGEST_WAIT:
            self.flush()
            self._stored_at = tick

    def flush(self) -> None:
        if (content := self._read()) != self.stored:
            write_file(self._path, content)
            self.stored = content


class SaveFile:
    """Loads `path` into EEPROM, and `path` + ".fx" into the FX save area. Files are written only on a change.

    If either is damaged it raises InputError, and loads neither.
    """

    def __init__(self, path: Path, mode: Mode) -> None:
        self._mode = mode
        path = path.absolute()
        self._parts = [_Part(path, lambda: bytes(mode.eeprom))]
        if isinstance(mode, ChipMode) and mode.machine.fx_save:
            machine = mode.machine
            self._parts.append(_Part(path.with_name(f"{path.name}.fx"), lambda: machine.fx_save))
            machine.fx_save = self._parts[1].stored
        mode.eeprom[:] = self._parts[0].stored

    def poll(self) -> None:
        """Writes what the game has finished saving."""
        for part in self._parts:
            part.poll(self._mode.ticks)

    def flush(self) -> None:
        for part in self._parts:
            part.flush()
