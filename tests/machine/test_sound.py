"""The speaker: pitch, loudness and aliasing."""

import numpy as np
import pytest

from arduboy_sim.machine import SAMPLE_RATE
from tests.machine.assembler import board, wait, with_handler

BOTH_PINS = "set DDRC,0xC0;"


def toggling(half_period):
    top = half_period - 1
    return f"set OCR3AH,{top >> 8}; set OCR3AL,{top & 255}; set TCCR3A,0x40; set TCCR3B,9;"


def listen(source):
    """One second of sound, after it has settled."""
    machine = board(source)
    machine.run_ticks(12)
    machine.take_audio()
    machine.run_ticks(60)
    return np.frombuffer(machine.take_audio(), np.int16).astype(float)


def spectrum(samples):
    """The amplitude at each whole number of hertz."""
    return abs(np.fft.rfft(samples * np.hanning(len(samples)))) * 4 / len(samples)


@pytest.mark.parametrize(
    ("source", "swing"),
    [
        (BOTH_PINS + toggling(8_000), 8_192),
        (f"{BOTH_PINS} top: sbi PINC,6; {wait(7_996)} rjmp top", 8_192),
        (f"{BOTH_PINS} sbi PORTC,7; top: set PINC,0xC0; {wait(7_995)} rjmp top", 16_384),
        (BOTH_PINS + "set OCR4C,249; set OCR4A,124; set TCCR4A,0x42; set TCCR4B,7;", 16_384),
    ],
    ids=["timer", "one pin", "both pins", "slow PWM"],
)
def test_a_square_wave_of_1_khz(source, swing):
    samples = listen(source)
    assert len(samples) == SAMPLE_RATE
    assert spectrum(samples).argmax() == 1_000
    assert spectrum(samples)[1_000] == pytest.approx(swing * 2 / np.pi, rel=0.02)


def test_fast_pwm_is_heard_as_its_duty():
    carrier = "set TCCR4A,0x82; set TCCR4B,1;"
    sawtooth = "set OCR0A,249; set TCCR0A,2; set TCCR0B,2; set TIMSK0,2; sei"  # 8 kHz, in 16 steps
    heard = spectrum(listen(with_handler(21, "subi r20,16; sts OCR4A,r20", BOTH_PINS + carrier + sawtooth)))
    assert heard.argmax() == 500
    assert heard[500] == pytest.approx(8_192 / np.pi, rel=0.03)
    assert heard[62_500 - SAMPLE_RATE] < heard[500] / 1_000


def test_harmonics_do_not_fold_back():
    heard = spectrum(listen(BOTH_PINS + toggling(1_600)))
    fundamental = heard[5_000]
    for harmonic in (5_000, 15_000):
        heard[harmonic - 5 : harmonic + 6] = 0
    assert heard[:18_000].max() < fundamental / 300


@pytest.mark.parametrize(
    "source",
    [
        "nop",
        toggling(8_000),
        f"{BOTH_PINS} sbi PORTC,6",
        BOTH_PINS + toggling(100),
        f"{BOTH_PINS} top: set PINC,0xC0; {wait(999)} rjmp top",
    ],
    ids=["nothing", "muted", "steady level", "ultrasound", "pins in step"],
)
def test_silence(source):
    assert not listen(source).any()


def test_sound_does_not_depend_on_how_a_run_is_cut_up():
    whole, pieces = (board(BOTH_PINS + toggling(12_345)) for _ in range(2))
    whole.run_ticks(30)
    heard = b""
    for _ in range(30):
        pieces.run_ticks(1)
        heard += pieces.take_audio()
    assert heard == whole.take_audio()


def test_unread_sound_keeps_only_its_end():
    machine = board("set SMCR,1; sleep")
    machine.run_ticks(3_600)
    assert len(machine.take_audio()) == 2 * 2**17
    assert machine.take_audio() == b""
