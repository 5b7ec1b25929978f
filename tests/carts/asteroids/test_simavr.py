"""The built .hex on another emulator."""

import subprocess
from pathlib import Path

from intelhex import IntelHex

from arduboy_sim import Arduboy
from tests.cli.commands import command
from tests.tools import require

TICKS = 120


def test_simavr_shows_the_same_title_screen_frame_for_frame(tmp_path):
    require("/usr/include/simavr/parts/ssd1306_virt.h")
    driver, built = tmp_path / "simavr_screen", tmp_path / "asteroids.hex"
    source = Path(__file__).with_name("simavr_screen.c")
    flags = ["-I/usr/include/simavr", "-l:libsimavrparts.a", "-lsimavr"]
    subprocess.run(["cc", source, *flags, "-o", driver], check=True)
    assert command("build", "asteroids", "-o", built).exit_code == 0
    flash = IntelHex(str(built)).tobinstr()
    theirs = subprocess.run([driver, str(TICKS)], input=flash, capture_output=True, check=True).stderr

    console, ours = Arduboy(built), []
    for _ in range(TICKS):
        console.tick()
        ours.append(console.screen.ram)
    assert len(set(ours)) > TICKS / 2 and console.screen.ndarray.sum() > 800
    assert [theirs[i : i + 1024] for i in range(0, len(theirs), 1024)] == ours
