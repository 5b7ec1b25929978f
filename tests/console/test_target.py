"""What a TARGET argument names."""

from pathlib import Path

import pytest

from arduboy_sim import paths
from arduboy_sim.console.target import Target, resolve_target
from arduboy_sim.errors import InputError


@pytest.fixture(autouse=True)
def bundled(tmp_path, monkeypatch):
    names = "carts/rocks/cart.py carts/rocks/demo.input carts/raycaster/cart.py scenes/maze.cub"
    own = "mine/cart.py solo.py GAME.HEX notes.txt empty/x level.TMX"
    for name in [*names.split(), *(f"work/{name}" for name in own.split())]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    monkeypatch.setattr(paths, "CARTS", tmp_path / "carts")
    monkeypatch.setattr(paths, "SCENES", tmp_path / "scenes")
    monkeypatch.chdir(tmp_path / "work")


def test_carts_and_firmware(monkeypatch):
    assert resolve_target("Rocks").demo == paths.CARTS / "rocks" / "demo.input"
    assert resolve_target("mine/") == resolve_target("mine/cart.py") == Target("mine", Path("mine/cart.py"))
    assert resolve_target("solo.py") == Target("solo", Path("solo.py"))
    assert not resolve_target("GAME.HEX").is_cart
    monkeypatch.chdir("mine")
    assert resolve_target(".").name == "mine"


def test_only_a_real_cart_hides_a_bundled_one():
    Path("rocks").mkdir()
    assert resolve_target("rocks").path == paths.CARTS / "rocks" / "cart.py"
    Path("rocks/cart.py").touch()
    assert resolve_target("rocks").path == Path("rocks/cart.py")


def test_a_scene_picks_its_cart():
    assert resolve_target("level.TMX").name == "platformer"
    expected = Target("raycaster", paths.CARTS / "raycaster" / "cart.py", paths.SCENES / "maze.cub")
    assert resolve_target("maze.cub") == resolve_target("raycaster", "scenes/maze.cub") == expected


@pytest.mark.parametrize(
    ("target", "scene", "message"),
    [
        ("rock", None, "bundled carts are raycaster, rocks"),
        ("gone.hex", None, "gone.hex: no such file"),
        ("x" * 5000, None, "no such file"),
        ("empty", None, "has no cart.py"),
        ("notes.txt", None, "cannot run this kind"),
        ("GAME.HEX", "level.TMX", "only a cart takes a scene"),
        ("maze.cub", "level.TMX", "a scene already"),
        ("mine", "gone.cub", "gone.cub: no such scene"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_target_names_the_cause(target, scene, message):
    with pytest.raises(InputError, match=message):
        resolve_target(target, scene)
