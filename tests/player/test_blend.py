"""Flicker comes out as a steady grey."""

from types import SimpleNamespace

import numpy as np
import pytest

from arduboy_sim.console.game import load_game
from arduboy_sim.console.start import power_on
from arduboy_sim.console.target import resolve_target
from arduboy_sim.player.blend import Blender
from tests.console.carts import PROBE


@pytest.mark.parametrize(
    ("rate", "phases", "grey"), [(30, 2, 127), (62.5, 2, 127), (156, 3, 85), (135, 2, 127)]
)
def test_flicker_is_steady_and_fades_when_frames_stop(rate, phases, grey):
    mode = SimpleNamespace(seconds=0, picture=lambda: np.array([frame % phases == 0], np.uint8))
    blender, seen = Blender(mode), []
    for frame in range(31):
        mode.seconds = frame / rate
        blender.note_frame()
        mode.seconds += 0.9 / rate
        seen.append(blender.greys()[0])
    assert set(seen[6:]) == {grey}
    assert blender.strobes() == (rate > 100)
    mode.seconds += 0.1
    assert blender.greys()[0] == 255


def test_watching_frames_does_not_change_the_game():
    plain, watched = (power_on(load_game(resolve_target(PROBE)), 0) for _ in range(2))
    frames = []
    watched.on_frame = lambda: frames.append(watched.frames)
    plain.run(5)
    watched.run(5)
    assert frames == [1, 2, 3, 4, 5]
    assert watched.save_state() == plain.save_state()
