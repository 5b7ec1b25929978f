"""Time from typing `run` to the first frame. Run: pytest tests/benchmarks/test_start_up.py

With a display it opens real windows. Each figure includes Python's own start and exit.
"""

import os
import shutil
import subprocess
import sys

import pytest

from arduboy_sim.console.target import bundled_carts


@pytest.mark.parametrize("cached", [True, False], ids=["cached", "uncached"])
@pytest.mark.parametrize("cart", bundled_carts(), ids=lambda cart: cart.name)
def test_first_frame(benchmark, tmp_path, monkeypatch, cart, cached):
    monkeypatch.setenv("ARDUBOY_SIM_CACHE", str(tmp_path))
    if os.environ.get("DISPLAY"):
        monkeypatch.delenv("SDL_VIDEODRIVER")

    def prepare():
        if not cached:
            shutil.rmtree(tmp_path, ignore_errors=True)

    command = [sys.executable, "-m", "arduboy_sim", "run", cart.name, "--seconds", "0.02"]
    benchmark.pedantic(lambda: subprocess.run(command, check=True), setup=prepare, rounds=5, warmup_rounds=1)
