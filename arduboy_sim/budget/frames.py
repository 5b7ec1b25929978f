"""Sums up the time that frames took."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from ..machine import CLOCK_HZ, TICKS_PER_SECOND, Frame


class FrameTime(NamedTuple):
    end: int  # the cycle at which it ended
    awake: int
    limit: int

    @property
    def second(self) -> float:
        return self.end / CLOCK_HZ


@dataclass(frozen=True)
class FrameStats:
    """`times` leaves out the frames of start-up, which are no part of the game's pace.

    `known` are those whose cycles awake are work. In a cart that is all of them. Other firmware that fills
    a frame's whole time may be working or may be busy-waiting, and such a frame is not among them.
    """

    count: int
    times: tuple[FrameTime, ...] = ()
    known: tuple[FrameTime, ...] = ()
    dropped: int | None = None  # frames that were due and were never drawn; known only of a cart

    @property
    def busy_waits(self) -> bool:
        return bool(self.times) and not self.known

    @property
    def longest(self) -> FrameTime:
        return max(self.times, key=lambda time: time.awake)

    @property
    def worst(self) -> FrameTime | None:
        return max(self.known, key=lambda time: time.awake, default=None)

    @property
    def tightest(self) -> FrameTime | None:
        """The frame that took the largest share of its limit: the worst, unless the frame rate changes."""
        return max(self.known, key=lambda time: time.awake / time.limit, default=None)

    @property
    def limit(self) -> int:
        """That of the worst frame."""
        frame = self.worst or next(iter(self.times), None)
        return frame.limit if frame else CLOCK_HZ // TICKS_PER_SECOND

    @property
    def late(self) -> int:
        return sum(time.awake > time.limit for time in self.known)

    def percentile(self, percent: int) -> int | None:
        """By nearest rank, so it is the time of a real frame."""
        ranked = sorted(time.awake for time in self.known)
        return ranked[math.ceil(len(ranked) * percent / 100) - 1] if ranked else None


class Pace(NamedTuple):
    """Where a cart stood as a frame ended."""

    rate: int  # frames a second
    updates: int  # since power-on
    due: int  # frames that its updates have called for since power-on
    lost_ticks: int  # that it had no room to queue, since power-on


def cart_frames(frames: Sequence[Frame], paces: Sequence[Pace]) -> FrameStats:
    """The first frame includes `setup`, and is left out."""
    timed = zip(frames[1:], paces[1:], strict=True)
    times = tuple(FrameTime(*frame, CLOCK_HZ // pace.rate) for frame, pace in timed)
    lost = sum(now.rate * (now.lost_ticks - before.lost_ticks) for before, now in pairwise(paces))
    due = paces[-1].due - paces[0].due + max(0, lost) // TICKS_PER_SECOND if paces else 0
    return FrameStats(len(frames), times, times, dropped=max(0, due - len(times)))


def firmware_frames(frames: Sequence[Frame]) -> FrameStats:
    """Other firmware states no frame rate, so its limit is the usual time from one frame to the next.

    Start-up lasts until it first sleeps, since boot logos are timed by busy-waiting.
    """
    spans = [(frame, frame.end - before.end) for before, frame in pairwise(frames)]
    first_sleep = next((n for n, (frame, length) in enumerate(spans) if frame.awake < length), None)
    spans = spans if first_sleep is None else spans[first_sleep + 1 :]
    if not spans:
        return FrameStats(len(frames))
    period = max(1, median_low(length for _, length in spans))
    times = tuple(FrameTime(*frame, period) for frame, _ in spans)
    known = tuple(FrameTime(*frame, period) for frame, length in spans if frame.awake < min(length, period))
    return FrameStats(len(frames), times, known if 2 * len(known) > len(times) else ())
