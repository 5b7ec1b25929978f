"""Tones, melodies and the LED, judged by what comes out of the console."""

import numpy as np
import pytest

from arduboy_sim import Arduboy

CART = """
    RISE: Final = melody([(1200, 2), (0, 1), (2400, 3)])
    TUNE: Final = melody([(600, 2), (1800, 1)])
    playing: bool = False
    def update() -> None:
        global playing
        if buttons.held(Button.A):
            sound.tone(3000, 2)
        if buttons.held(Button.B):
            sound.play(RISE)
        if buttons.held(Button.UP):
            sound.play_music(TUNE)
        if buttons.held(Button.DOWN):
            sound.stop_music()
        if buttons.held(Button.LEFT):
            sound.stop()
        if buttons.held(Button.RIGHT):
            sound.set_enabled(not sound.is_enabled())
        playing = sound.is_playing()
"""


def pitch(console):
    """Of the last tick, to the nearest 600 Hz; 0 for silence."""
    samples = console.audio[150:].astype(float)
    spectrum = np.abs(np.fft.rfft(np.diff(samples) * np.hanning(len(samples) - 1), console.sample_rate))
    hertz = np.arange(len(spectrum))
    return (
        0 if np.abs(np.diff(samples)).max() < 1000 else 600 * round(np.argmax(spectrum / (hertz + 500)) / 600)
    )


def listen(console, script):
    """The pitch of each tick after the first, and whether the cart thought that an effect was playing."""
    pitches, playing = [], []
    for held in script.split(","):
        console.button(held) if held else console.tick()
        pitches.append(pitch(console))
        playing.append(int(console.vars.playing))
    return pitches[1:], playing


def test_a_tone_lasts_its_ticks(start):
    assert listen(start(CART), "a,,,,") == ([3000, 3000, 0, 0], [1, 1, 0, 0, 0])


def test_a_melody_plays_once(start):
    assert listen(start(CART), "b,,,,,,,") == ([1200, 1200, 0, 2400, 2400, 2400, 0], [1] * 6 + [0, 0])


def test_an_effect_replaces_another_and_can_be_stopped(start):
    assert listen(start(CART), "b,a,,,b,left,,")[0] == [1200, 3000, 3000, 0, 1200, 0, 0]


def test_music_loops_and_keeps_time_under_an_effect(start):
    pitches, _ = listen(start(CART), "up,,,a,,,,down,,")
    assert pitches == [600, 600, 1800, 3000, 3000, 1800, 600, 0, 0]


def test_the_system_switch_mutes_until_the_cart_says_otherwise(start):
    console = start(CART)
    console.eeprom[2] = 0
    assert listen(console, "a,,,right a,,,") == ([0, 0, 0, 3000, 3000, 0], [1, 1, 0, 1, 1, 0, 0])
    assert console.eeprom[2] == 0


def test_slow_frames_do_not_bend_the_rhythm(write_cart):
    slow = """
    def draw() -> None:
        for _ in range(150):
            screen.fill(Color.INVERT)
    """
    console = Arduboy(write_cart(CART + slow))
    assert listen(console, "b,,,,,,,")[0] == [1200, 1200, 0, 2400, 2400, 2400, 0]
    assert console.frames <= 1


@pytest.mark.parametrize(
    ("colors", "expected"), [("red=True", (255, 0, 0)), ("green=True, blue=True", (0, 255, 255))]
)
def test_the_led(start, colors, expected):
    console = start(f"""
        def update() -> None:
            if buttons.just_pressed(Button.A):
                led.light({colors})
            if buttons.just_pressed(Button.B):
                led.off()
    """)
    console.button("a", 3)
    assert console.led == expected
    console.button("b", 3)
    assert console.led == (0, 0, 0)
