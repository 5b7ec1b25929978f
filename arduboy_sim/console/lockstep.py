"""Plays one script on a cart's firmware and in host mode, frame by frame."""

from collections.abc import Iterator
from typing import NamedTuple

from arduboy_sim.console.chip import ChipMode
from arduboy_sim.console.game import Game
from arduboy_sim.console.host import HostMode
from arduboy_sim.console.playback import Playback
from arduboy_sim.console.script import Script


class FramePair(NamedTuple):
    """The screen RAM that each mode sent after that many updates."""

    updates: int
    firmware: bytes
    host: bytes


class LockStep:
    """The firmware leads, and host mode draws after the same updates as it did. Give it a fresh `game`.

    While a pair is out, `chip` and `host` both stand at the end of that frame.
    """

    def __init__(self, game: Game, script: Script, seed: int | None = None) -> None:
        seed = (script.seed or 0) if seed is None else seed
        self.host = HostMode(game, seed)
        self.chip = ChipMode(game, seed)
        self._playback = Playback(self.chip, script)
        self._update_counter = self.chip.address_of("ticks_updated")

    @property
    def updates(self) -> int:
        return self.host.ticks

    def frames(self, updates: int | None = None) -> Iterator[FramePair]:
        """Up to the first frame after that many updates, or after the script's last."""
        script = self._playback.script
        last = script.ticks if updates is None else updates
        ended = True
        while self.updates < last or not ended:
            ended = self._playback.step_to_frame()
            for _ in range((self.chip.machine.memory[self._update_counter] - self.updates) % 256):
                self.host.buttons = script.buttons_at(self.updates)
                self.host.update()
            if ended:
                self.host.draw()
                yield FramePair(self.updates, self.chip.screen_ram, self.host.screen_ram)
