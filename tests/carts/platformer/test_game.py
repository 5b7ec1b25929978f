"""The whole game as firmware: its demo, its budgets, its save, and a level of a user's own."""

import json
import shutil

import pytest

from arduboy_sim import Arduboy, paths
from tests.cli.commands import command
from tests.console.carts import play_in_step
from tests.tilemap.maps import START, floor, write_map

DEMO = paths.CARTS / "platformer/demo.input"


def test_the_demo_finishes_the_game_and_progress_outlives_the_power():
    console = Arduboy("platformer", strict=True)
    console.button("right", 2)
    assert console.vars.progress.game.level == 0  # the others are locked
    console.reset()
    console.play(DEMO)
    assert console.vars.scene.name == "ENDING"
    coins = list(console.vars.progress.record.most_coins)
    assert min(coins[:4]) >= 20

    console.reset()
    console.tick(2)
    assert console.vars.progress.record == {"levels_cleared": 4, "most_coins": coins}
    console.button("left", 2)
    console.button("a", 2)
    assert (console.vars.scene.name, console.vars.progress.game.level) == ("PLAYING", 2)


def test_host_mode_draws_every_frame_of_the_demo_as_the_firmware_does():
    frames = play_in_step("platformer", DEMO)
    assert len(frames) == frames[-1].updates
    assert len({frame.firmware for frame in frames}) > 5000


def test_the_budgets_hold_over_the_demo():
    result = command("budget", "platformer", "--json")
    (report,) = json.loads(result.stdout)["targets"]
    assert result.exit_code == 0 and report["ok"]
    assert report["frame"]["count"] > 7000 and report["frame"]["dropped"] == 0
    assert report["frame"]["median"] <= 100_000 and report["frame"]["worst"] <= 266_666
    ram = {
        item["name"]: item["size"] for item in report["ram"]["items"] if item["name"].startswith("tilemap.")
    }
    assert ram == {"tilemap._view": 6, "tilemap._marks": 35}  # two bits for each of 140 entries


def test_a_save_from_the_first_release_opens():
    console = Arduboy("platformer")
    console.eeprom[826:841] = bytes.fromhex("000ad001 011e00000000000000 8acf")
    console.tick(2)
    assert console.vars.progress.record == {"levels_cleared": 1, "most_coins": [30] + [0] * 7}


def test_a_level_without_a_goal_is_played_at_once_and_ends_at_its_far_end(tmp_path):
    console = Arduboy(write_map(tmp_path, floor(512)), strict=True)
    console.press("right b")
    assert console.run_until(lambda: console.vars.scene.name == "ENDING", 2700)
    assert console.vars.hero.body.x // 16 == 4090
    assert set(console.eeprom) == {0xFF}  # the journey's save is left alone


def test_run_reports_the_bytes_of_each_layer(tmp_path):
    for name in ("1-fields.tmx", "tiles.tsx", "tiles.png", "things.tsx"):
        shutil.copy(paths.SCENES / "platformer" / name, tmp_path)
    result = command("run", tmp_path / "1-fields.tmx", "--headless", "--seconds", 0.5)
    assert result.exit_code == 0
    assert result.stderr.startswith("Levels: map 80 B (80), columns ") and "of the 11,520 B" in result.stderr


@pytest.mark.parametrize("name", ["run", "build"])
def test_a_bad_level_gets_status_2_and_a_message_about_the_level_alone(tmp_path, name):
    path = write_map(tmp_path, objects=START + '<object id="4" type="dragon" x="8" y="9"/>')
    result = command(name, path)
    assert result.exit_code == 2
    assert result.stderr.startswith(f"error: {path}: object 4 at (8, 9): 'dragon' is an unknown type")
    assert "levels.py" not in result.stderr
