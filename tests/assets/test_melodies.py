"""Note names and frequencies to melodies."""

import pytest

from arduboy_sim.assets.melodies import TONE_CLOCK_HZ, melody, tops_by_tick
from arduboy_sim.errors import CartError


def pitches(notes):
    tune = melody(notes)
    heard = [round(TONE_CLOCK_HZ / (top + 1)) if top else 0 for top in tops_by_tick(bytes(tune.notes))]
    assert len(heard) == tune.ticks
    return heard


def test_note_names():
    assert pitches("A4:1 C4 C#4 Db4 B3 Bb3 A5 C0 -") == [440, 262, 277, 277, 247, 233, 880, 16, 0]


def test_a_length_carries_over():
    assert pitches("A4 A3:2 - A4:1") == [440] * 8 + [220, 220, 0, 0, 440]


def test_layout_and_letter_case_make_no_difference():
    assert pitches("\n  a4:1, BB3 |\r\n\tbb3|\n") == pitches("A4:1 Bb3 Bb3")


def test_long_notes_and_no_notes():
    assert pitches([(440.0, 600), (0, 1)]) == [440] * 600 + [0]
    assert pitches("") == []


@pytest.mark.parametrize(
    ("notes", "message"),
    [
        ("C5 H5", "'h5' is not a note"),
        ("C", "not a note"),
        ("C5:0", "at least 1"),
        ([(440, 1.5)], "whole number"),
        ([(15, 1)], "16 to 65,535 Hz"),
        ([(440, 10**12)], "at most 65,535 ticks"),
    ],
)
def test_refusals(notes, message):
    with pytest.raises(CartError, match=message):
        melody(notes)
