"""Where the cycles went, as the core counts them while profiling."""

import itertools
from dataclasses import dataclass
from typing import Any

from .._machine import ffi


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


def take_profile(profiler: Any) -> Profile:
    """Reads the core's counters and clears them."""
    counters = ffi.buffer(profiler.cycles_at)
    cycles_at = memoryview(counters).cast("Q").tolist()
    by_address = {2 * pc: cycles_at[pc] for pc in itertools.compress(itertools.count(), cycles_at)}
    counters[:] = bytes(len(counters))
    profile = Profile(by_address, {}, {})
    stacks: list[tuple[int, ...]] = []
    for node in profiler.nodes[0 : profiler.node_count]:
        stack = (*stacks[node.parent], 2 * node.target) if stacks else ()
        stacks.append(stack)
        if node.cycles:
            profile.by_stack[stack] = node.cycles
        if node.calls:
            profile.calls[stack[-1]] = profile.calls.get(stack[-1], 0) + node.calls
        node.cycles = node.calls = 0
    return profile
