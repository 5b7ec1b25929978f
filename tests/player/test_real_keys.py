"""The window on a real X server, driven by real key presses."""

import os
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from arduboy_sim.console.buttons import button_names
from arduboy_sim.console.script import read_script
from arduboy_sim.console.target import bundled_carts
from tests.console.carts import PROBE
from tests.tools import require


@pytest.fixture(scope="module")
def x_environment():
    require("xdotool")
    arguments = [require("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        display = {"DISPLAY": f":{server.stdout.readline().strip()}", "SDL_VIDEODRIVER": "x11"}
        yield os.environ | display | {"PYTHONPATH": os.getcwd()}
        server.terminate()


def buttons_seen(environment, folder, cart, actions):
    """Does xdotool's `actions` in the cart's window, and gives the buttons that its updates got."""

    def xdotool(line):
        return subprocess.check_output(["xdotool", *line.split()], env=environment, text=True, timeout=60)

    def window():
        with suppress(subprocess.CalledProcessError):
            return xdotool(f"search --onlyvisible --pid {player.pid}").split()[0]

    def wait_for(condition):
        deadline = time.monotonic() + 60
        while not (result := condition()):
            assert time.monotonic() < deadline and player.poll() is None
            time.sleep(0.05)
        return result

    arguments = [sys.executable, "-m", "arduboy_sim", "run", cart, "--record-input", "keys.input"]
    with subprocess.Popen(arguments, env=environment, cwd=folder) as player:
        try:
            found = wait_for(window)
            xdotool(f"mousemove --window {found} 99 99 windowfocus --sync {found} sleep 0.3 {actions}")
            xdotool("key F7 F7 F12")  # keys are handled in order, so the screenshot comes after all the rest
            wait_for((folder / f"{cart.name}-1.png").exists)
            player.terminate()  # SDL takes this as the window's close button
            assert player.wait(60) == 0
        finally:
            player.kill()
    return {name for _, mask in read_script(folder / "keys.input").changes for name in button_names(mask)}


@pytest.mark.parametrize("cart", bundled_carts(), ids=lambda cart: cart.name)
def test_taps_reach_the_game(x_environment, tmp_path, cart):
    assert buttons_seen(x_environment, tmp_path, cart.path.parent, "key z Right") == {"a", "right"}


def test_a_cart_can_have_shift_and_the_mouse(x_environment, tmp_path):
    actions = "key Shift_R click 1 sleep 0.4" + " mousemove_relative 30 0 sleep 0.1" * 3
    assert buttons_seen(x_environment, tmp_path, PROBE, actions) == {"down", "right"}
