"""Ticks, the button queue, catching up, and the display."""

import pytest

from arduboy_sim.machine import tick_start
from tests.device.programs import boot, seen, updates, variable

BUTTONS = (0x80, 0x40, 0x20, 0x10, 0x08, 0x04)
A = 0x08


def play(machine, script):
    for buttons in script:
        machine.buttons = buttons
        machine.run_ticks(1)


def test_each_tick_runs_one_update_and_sends_one_frame():
    machine = boot()
    script = [A, 0, *BUTTONS, 0xFC, 0]
    for tick, buttons in enumerate(script, 1):
        play(machine, [buttons])
        assert (updates(machine), machine.frames) == (tick, tick)
    assert seen(machine) == script


@pytest.mark.parametrize("first_tick", [1, 60 * 60])
def test_samples_follow_tick_boundaries_without_drift(first_tick):
    machine = boot()
    machine.run_ticks(first_tick - 1)
    for tick in range(first_tick, first_tick + 3):
        machine.run_cycles(tick_start(tick) - machine.cycles)
        assert variable(machine, "ticks_sampled")[0] == tick % 256
        machine.run_cycles(150)
        assert variable(machine, "ticks_sampled")[0] == (tick + 1) % 256


def test_a_slow_frame_is_caught_up_with_the_buttons_of_each_tick():
    machine = boot(frame="spend(3700000)")  # nearly 14 ticks
    script = [BUTTONS[tick % 5] if tick % 3 else 0 for tick in range(100)]
    play(machine, script + [0] * 15)
    assert seen(machine)[:100] == script
    assert machine.frames == 8


def test_past_the_limit_time_is_lost_but_no_tap():
    machine = boot(frame="if (updates == 1) spend(8000000)")  # 30 ticks
    play(machine, [0] * 20 + [A] + [0] * 9)
    assert updates(machine) == 1
    play(machine, [0] * 3)
    assert seen(machine) == [0] * 16 + [A, 0]


def test_updates_slower_than_a_tick_are_still_drawn():
    machine = boot(tick="spend(400000)")
    machine.run_ticks(120)
    assert machine.frames >= 6


def test_the_chip_sleeps_between_frames():
    machine = boot()
    frames = machine.record_frames()
    machine.run_ticks(5)
    assert all(frame.awake < 18_700 for frame in frames[1:])


def test_a_frame_arrives_whole_and_upright_and_leaves_the_buffer_black():
    machine = boot(frame="for (uint16_t i = 0; i < 1024; i++) buffer[i] = i * 7 + i / 256 + 1")
    machine.run_ticks(2)
    assert machine.screen_ram == bytes((i * 7 + i // 256 + 1) % 256 for i in range(1024))
    assert list(machine.picture()[:8, 0]) == [1, 0, 0, 0, 0, 0, 0, 0]
    assert variable(machine, "buffer") == bytes(1024)
