"""Simplifies a script for as long as it still shows the same bug."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from ..console.buttons import BUTTONS
from ..console.script import Script

# The effort is counted in ticks played, not in seconds, so that the result is the same on every computer.
_EFFORT_TICKS = 100_000
_TICKS_TO_START = 50


class Hold(NamedTuple):
    ticks: int
    buttons: int


Holds = list[Hold]
Edit = Callable[[Holds], Holds]


class _OutOfEffortError(Exception):
    pass


class Shrinker:
    """`test` plays a script, and gives the ticks that the bug took to show, or None. `script` took `ticks`.

    Simpler means fewer lines, then fewer buttons, then fewer ticks. `best` is valid at any moment.
    """

    def __init__(self, script: Script, ticks: int, test: Callable[[Script], int | None]) -> None:
        spans = pairwise([(0, 0), *(change for change in script.changes if change[0] < ticks), (ticks, 0)])
        self._holds = _fitted([Hold(end - start, buttons) for (start, buttons), (end, _) in spans], ticks)
        self._seed, self._test = script.seed, test
        self._effort = max(_EFFORT_TICKS, 2 * ticks)
        self._tried: set[tuple[Hold, ...]] = set()

    @property
    def best(self) -> Script:
        return self._script(self._holds)

    def run(self) -> None:
        with suppress(_OutOfEffortError):
            before = None
            while before != self._holds:
                before = self._holds
                size = len(self._holds)
                while size:
                    for edit in _edits():
                        self._sweep(edit, size)
                    size //= 2
                for power in reversed(range(max(hold.ticks for hold in self._holds).bit_length())):
                    self._sweep(partial(_shortened, 2**power), 1)

    def _sweep(self, edit: Edit, size: int) -> None:
        """Edits each stretch of `size` holds, from the last to the first, for as long as that helps."""
        for start in reversed(range(0, len(self._holds), size)):
            while self._try(
                [*self._holds[:start], *edit(self._holds[start : start + size]), *self._holds[start + size :]]
            ):
                pass

    def _try(self, holds: Holds) -> bool:
        ticks = sum(hold.ticks for hold in self._holds)
        holds = _fitted(holds, ticks)
        if holds == self._holds or tuple(holds) in self._tried:
            return False
        if self._effort <= 0:
            raise _OutOfEffortError
        self._tried.add(tuple(holds))
        shown = self._test(self._script(holds))
        self._effort -= _TICKS_TO_START + (shown or ticks)
        if shown is None or _complexity(holds := _fitted(holds, shown)) >= _complexity(self._holds):
            return False
        self._holds = holds
        return True

    def _script(self, holds: Holds) -> Script:
        script = Script(seed=self._seed)
        starts = [0, *accumulate(hold.ticks for hold in holds)]
        for start, hold in zip(starts, holds, strict=False):
            script.hold(start, hold.buttons)
        script.changes.append((starts[-1], 0))
        return script


def _edits() -> Iterator[Edit]:
    yield lambda holds: []
    for bits in (sum(BUTTONS.values()), *BUTTONS.values()):
        yield partial(_released, bits)
    yield lambda holds: [Hold(ticks, holds[-1].buttons) for ticks, _ in holds]
    yield lambda holds: [Hold(1, buttons) for _, buttons in holds]


def _released(bits: int, holds: Holds) -> Holds:
    return [Hold(ticks, buttons & ~bits) for ticks, buttons in holds]


def _shortened(by: int, holds: Holds) -> Holds:
    return [Hold(ticks - by if ticks > by else ticks, buttons) for ticks, buttons in holds]


def _fitted(holds: Holds, length: int) -> Holds:
    """Cut to that many ticks, or with the last hold drawn out to them. Equal neighbours become one."""
    holds = [hold for hold in holds if hold.ticks]
    fitted = []
    for buttons, run in groupby(
        [*holds, Hold(length, holds[-1].buttons if holds else 0)], lambda h: h.buttons
    ):
        if ticks := min(length, sum(hold.ticks for hold in run)):
            fitted.append(Hold(ticks, buttons))
            length -= ticks
    return fitted


def _complexity(holds: Holds) -> tuple[int, int, int]:
    return len(holds), sum(hold.buttons.bit_count() for hold in holds), sum(hold.ticks for hold in holds)
