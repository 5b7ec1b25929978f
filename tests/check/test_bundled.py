"""A short check of each bundled cart. Their own tests play the demos; the long check is a benchmark."""

import pytest

from arduboy_sim.console.target import bundled_carts
from tests.cli.commands import command


@pytest.mark.parametrize("cart", [cart.name for cart in bundled_carts()])
def test_random_play_finds_no_bug(cart, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "none.input").touch()
    result = command("check", cart, "--input", "none.input", "--frames", 900)
    assert result.exit_code == 0, result.stderr
    assert "900 frames of random play" in result.stdout
