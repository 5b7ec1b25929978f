"""Where the cycles went, as the core counts them while profiling."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Profile:
    """Awake cycles, twice over: each of the two dicts adds up to all of them. Addresses count bytes.

    `by_address` is keyed by instruction. Entering an interrupt is charged to its vector.
    `by_stack` is keyed by the targets of the calls in progress, outermost first; `()` is the code run from
    reset. An interrupt appears as a call to its handler from whatever it interrupted. A function that is
    jumped to, as in a tail call, counts as part of the one that jumped. `calls` counts entries by target.
    """

    by_address: dict[int, int]
    by_stack: dict[tuple[int, ...], int]
    calls: dict[int, int]
