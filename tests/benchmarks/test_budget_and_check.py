"""The figures of docs/budget.md. Run: pytest tests/benchmarks/test_budget_and_check.py -s"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from arduboy_sim.console.target import bundled_carts
from tests.cli.commands import command

CARTS = [cart.name for cart in bundled_carts()]


def timed(*arguments):
    """The command's output, and the time that it took in a process of its own."""
    before, start = os.times(), time.perf_counter()
    result = subprocess.run([sys.executable, "-m", "arduboy_sim", *arguments], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    return result.stdout, f"{time.perf_counter() - start:.1f} s ({cpu:.1f} s of CPU)"


@pytest.mark.parametrize("cart", CARTS)
def test_budget_over_a_minute(cart):
    timed("budget", cart, "--seconds", "0")  # fills the build cache
    print(f"\n{cart}: {timed('budget', cart, '--seconds', '60')[1]}")


@pytest.mark.parametrize("cart", CARTS)
def test_check_over_100_000_frames(cart):
    print("\n{}{}".format(*timed("check", cart, "--frames", "100000")))


def test_rom_of_the_community_games():
    """ARDUBOY_GAMES is a clone of eried/ArduboyCollection; ARDUBOY_REFERENCE lists each `path` and `rom`."""
    folder, reference = os.environ.get("ARDUBOY_GAMES"), os.environ.get("ARDUBOY_REFERENCE")
    if not (folder and reference):
        pytest.skip("needs ARDUBOY_GAMES and ARDUBOY_REFERENCE")
    rows, proved = json.loads(Path(reference).read_text()), 0
    for row in rows:
        result = command("budget", Path(folder, row["path"]), "--json", "--seconds", 3)
        report = json.loads(result.stdout)["targets"][0]
        assert report["rom"]["used"] == row["rom"], row["path"]
        if (bound := report["ram"]["stack_bound"]) is not None:
            assert report["ram"]["stack_peak"] <= bound, row["path"]
            proved += 1
    print(f"\nROM agrees for {len(rows)} games; {proved} have a proved stack bound")
