"""Keeps emulated time in step with the wall clock, whatever the monitor's rate."""

import math

from arduboy_sim.machine import TICKS_PER_SECOND

MOST_TICKS_AT_ONCE = 6  # after a longer stall the game skips the time, and does not race to catch up


class Pace:
    def __init__(self, now: float) -> None:
        self._next_tick = now

    def ticks_due(self, now: float) -> int:
        due = max(0, math.floor((now - self._next_tick) * TICKS_PER_SECOND) + 1)
        self._next_tick += due / TICKS_PER_SECOND
        return min(due, MOST_TICKS_AT_ONCE)

    def seconds_to_wait(self, now: float) -> float:
        return max(0.0, self._next_tick - now)
