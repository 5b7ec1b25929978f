"""The units of emulated time: cycles, ticks and sound samples."""

CLOCK_HZ = 16_000_000
TICKS_PER_SECOND = 60
SAMPLE_RATE = 44_100


def tick_start(tick: int) -> int:
    """The cycle at which a tick begins."""
    return -(-tick * CLOCK_HZ // TICKS_PER_SECOND)
