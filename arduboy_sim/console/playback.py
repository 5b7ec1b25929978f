"""Feeds an input script to a running game.

A script's ticks count the times that the game has taken the buttons. For a cart those are its updates, so a
recording plays the same on a slower build.
"""

from arduboy_sim.console.chip import ChipMode
from arduboy_sim.console.mode import Mode
from arduboy_sim.console.script import Script
from arduboy_sim.errors import GameFaultError
from arduboy_sim.machine import TICKS_PER_SECOND, tick_start

STUCK_SECONDS = 10
# Even at one frame a second, with a full queue, a cart's frame comes sooner than this.
MOST_UPDATES_A_FRAME = 120


class Playback:
    """The script's tick 0 is the game's next. `position` counts the ticks that the game has taken since."""

    def __init__(self, mode: Mode, script: Script, stuck_seconds: int = STUCK_SECONDS) -> None:
        self.position = 0
        self._stuck_seconds = stuck_seconds
        self.script = script
        self._mode = mode
        self._clock = mode.input_clock
        self._moved_at = mode.ticks

    @property
    def done(self) -> bool:
        return self.position >= self.script.ticks

    def step(self) -> None:
        """Runs one tick."""
        self._mode.buttons = self.script.buttons_at(self.position)
        self._mode.run(1)
        self._follow()

    def step_to_frame(self) -> bool:
        """Runs the chip to the end of a frame (True) or of the tick (False), whichever comes first."""
        assert isinstance(self._mode, ChipMode)
        self._mode.buttons = self.script.buttons_at(self.position)
        ended = self._mode.run_to_frame(tick_start(self._mode.ticks + 1))
        self._follow()
        return ended

    def run(self, ticks: int | None = None) -> None:
        """Runs for that many ticks of emulated time, or else to the end of the script."""
        if ticks is None:
            while not self.done:
                self.step()
        else:
            for _ in range(ticks):
                self.step()
        self._mode.buttons = self.script.buttons_at(self.position)

    def _follow(self) -> None:
        if (clock := self._mode.input_clock) != self._clock:
            self._clock, self._moved_at = clock, self._mode.ticks
            self.position += 1
        elif self._mode.ticks - self._moved_at > self._stuck_seconds * TICKS_PER_SECOND:
            raise GameFaultError(
                f"{self._mode.game.target.name} has not finished an update for {self._stuck_seconds} "
                "emulated seconds; `arduboy-sim check` finds the line of an endless loop"
            )
