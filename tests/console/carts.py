"""Small carts for the console's tests, and a way to play any cart in both modes."""

import subprocess
from pathlib import Path

from arduboy_sim.console.game import load_game
from arduboy_sim.console.lockstep import LockStep
from arduboy_sim.console.script import open_script
from arduboy_sim.console.target import resolve_target
from tests.tools import require

SAMPLES = Path(__file__).parent / "samples"
PROBE = SAMPLES / "probe"


def play_in_step(target, script, scene=None, updates=None):
    """Plays a script (text or file) in both modes, asserts that all frames agree, and returns them."""
    step = LockStep(load_game(resolve_target(target, scene)), open_script(script))
    frames = []
    for pair in step.frames(updates):
        assert pair.firmware == pair.host, f"the two modes drew different frames after update {pair.updates}"
        frames.append(pair)
    return frames


def build_sketch(folder, debug="-gdwarf-2"):
    """samples/sketch.cpp as an .elf."""
    elf = folder / "sketch.elf"
    flags = ["-mmcu=atmega32u4", "-DF_CPU=16000000", "-std=c++11", "-Os", debug]
    subprocess.run([require("avr-g++"), *flags, SAMPLES / "sketch.cpp", "-o", elf], check=True)
    return elf
