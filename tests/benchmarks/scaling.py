"""Measures threads and memory, on Linux: python -m tests.benchmarks.scaling [TARGET]. See docs/speed.md."""

import gc
import os
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click

from arduboy_sim import Arduboy
from arduboy_sim.errors import ArduboyError
from arduboy_sim.machine import TICKS_PER_SECOND

INSTANCES = 50
TICKS_PER_MINUTE = 60 * TICKS_PER_SECOND


def resident_bytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def play(console, minutes):
    for _ in range(minutes):
        console.button("a", ticks=6)
        console.tick(TICKS_PER_MINUTE - 6)


def throughput(target, threads):
    """Emulated minutes for each second on the clock."""
    consoles = [Arduboy(target) for _ in range(threads)]
    with ThreadPoolExecutor(threads) as pool:
        start = time.perf_counter()
        list(pool.map(lambda console: play(console, 2), consoles))
        return 2 * threads / (time.perf_counter() - start)


def bytes_per_instance(target):
    """Each plays for long enough to fill its buffers."""
    before, consoles = resident_bytes(), [Arduboy(target) for _ in range(INSTANCES)]
    for console in consoles:
        console.tick(10 * TICKS_PER_SECOND)
    return (resident_bytes() - before) // INSTANCES


@click.command(context_settings={"show_default": True})
@click.argument("target", default="asteroids")
@click.option("--hours", default=10, type=click.IntRange(0), help="Emulated, with sound and serial unread.")
@click.option("--rounds", default=9, type=click.IntRange(1), help="Of one thread and then two.")
def main(target, hours, rounds):
    """Prints the memory that a console takes, what a second thread gains, and the growth in a long run."""
    try:
        console = Arduboy(target)
    except ArduboyError as error:
        raise click.UsageError(str(error)) from None
    play(console, 1)
    click.echo(f"an instance takes {bytes_per_instance(target):,} bytes")
    gains = [1 / throughput(target, 1) * throughput(target, 2) for _ in range(rounds)]
    click.echo(
        f"two threads give {statistics.median(gains):.2f}x the throughput of one "
        f"(from {min(gains):.2f}x to {max(gains):.2f}x)"
    )
    before = resident_bytes()
    for hour in range(1, hours + 1):
        play(console, 60)
        click.echo(f"after hour {hour} the process has grown by {resident_bytes() - before:,} bytes")


if __name__ == "__main__":
    main()
