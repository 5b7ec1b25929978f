"""Scenes of other cub3D projects: each gets its verdict, and each valid one fits, runs and keeps up.

ARDUBOY_CUB_SCENES names a folder whose verdicts.json lists them, as [{"path": "a/b.cub", "valid": true}].
"""

import json
import os
from pathlib import Path

import pytest

from arduboy_sim.budget.play import Plan, Play
from arduboy_sim.console.game import load_game
from arduboy_sim.console.lockstep import LockStep
from arduboy_sim.console.script import open_script
from arduboy_sim.console.target import resolve_target
from arduboy_sim.errors import InputError
from tests.carts.raycaster.mazes import WALK_AND_TURN

FOLDER = os.environ.get("ARDUBOY_CUB_SCENES")
VERDICTS = json.loads(Path(FOLDER, "verdicts.json").read_bytes()) if FOLDER else []


@pytest.mark.parametrize("path", [each["path"] for each in VERDICTS if not each["valid"]])
def test_an_invalid_scene_is_refused_with_its_line_and_column(path):
    with pytest.raises(InputError, match=r"\.cub:\d+:\d+: "):
        load_game(resolve_target(Path(FOLDER, path)))


@pytest.mark.filterwarnings("ignore:.*no such file")
@pytest.mark.parametrize("path", [each["path"] for each in VERDICTS if each["valid"]])
def test_a_valid_scene_plays(path, tmp_path):
    game = load_game(resolve_target(Path(FOLDER, path)))
    (tmp_path / "walk.input").write_text(WALK_AND_TURN)
    play = Play(game, Plan(tmp_path / "walk.input"))
    frames = play.finish()
    print(
        f"\n{path}: {len(game.firmware.flash)} B, median {frames.percentile(50)}, worst {frames.worst.awake}"
    )
    assert frames.percentile(50) <= 266_666 and not play.faults
    assert all(pair.firmware == pair.host for pair in LockStep(game, open_script(WALK_AND_TURN)).frames())
