"""A cart exactly at a byte budget passes, and one a byte over is refused."""

import pytest
from intelhex import IntelHex

from tests.budget.games import budget_of
from tests.cli.commands import command

NO_RUN = ("--seconds", 0)


def cart(folder, table=100, initialised=4, zeroed=300):
    """A byte more of `initialised` is one of ROM and one of RAM. Tables are padded to whole words."""
    path = folder / "padded.py"
    path.write_text(f"""
from typing import Final
from arduboy_sim.sdk import Array, Rom, screen, u8, u16
LEVELS: Final = Rom(u8, [i % 251 for i in range({table})])
speeds = Array(u8, [1] * {initialised})
world = Array(u8, {zeroed})
at: u16 = 0
def update() -> None:
    global at
    at = (at + 1) % 4
    world[at] = LEVELS[at]
def draw() -> None:
    screen.pixel(world[at], speeds[at])
""")
    return path


def at_the_rom_limit(folder, over):
    missing = 22_528 + over - budget_of(cart(folder), *NO_RUN)["rom"]["used"]
    return cart(folder, table=100 + missing // 2 * 2, initialised=4 + missing % 2)


def at_the_ram_limit(folder, over):
    ram = budget_of(cart(folder), *NO_RUN)["ram"]
    return cart(folder, zeroed=300 + 2_560 + over - ram["static"] - ram["stack_bound"])


def test_a_cart_that_fills_rom_is_built_and_its_hex_has_that_many_bytes(tmp_path):
    full = at_the_rom_limit(tmp_path, over=0)
    assert command("build", full, "-o", tmp_path / "full.hex").exit_code == 0
    assert budget_of(full, *NO_RUN)["rom"]["used"] == len(IntelHex(str(tmp_path / "full.hex"))) == 22_528


def test_a_cart_that_fills_ram_plays_without_a_fault(tmp_path):
    full = at_the_ram_limit(tmp_path, over=0)
    ram = budget_of(full, "--seconds", 1)["ram"]
    assert ram["static"] + ram["stack_bound"] == 2_560
    assert command("run", full, "--headless", "--strict", "--seconds", 1).exit_code == 0


@pytest.mark.parametrize(
    ("make", "overrun", "largest"),
    [
        (at_the_rom_limit, "ROM is over budget by 1 B: 22,529 of 22,528 B.", "LEVELS"),
        (at_the_ram_limit, "RAM is over budget by 1 B: 2,561 of 2,560 B.", "world"),
    ],
)
def test_a_cart_one_byte_over_is_refused(make, overrun, largest, tmp_path):
    over, output = make(tmp_path, over=1), tmp_path / "over.hex"
    for arguments in (
        ("build", over, "-o", output),
        ("run", over, "--headless"),
        ("run", over, "--headless", "--host"),
    ):
        result = command(*arguments)
        assert result.exit_code == 1
        assert result.stderr.partition(f"{overrun} The largest items:")[2].split()[2] == largest
    assert not output.exists()
    assert budget_of(over, *NO_RUN, status=1)["failures"] == [overrun]


def test_a_cart_too_large_for_the_chip_still_gets_its_whole_report(tmp_path):
    huge = cart(tmp_path, table=32_700, zeroed=3_000)
    result = command("budget", huge, "--html", tmp_path / "huge.html")
    assert result.exit_code == 1
    for words in ("too large for the chip", "ROM is over", "RAM is over", "LEVELS", "world", "Deepest stack"):
        assert words in result.stdout
        assert words in (tmp_path / "huge.html").read_text()
    assert command("profile", huge).exit_code == command("check", huge).exit_code == 1
