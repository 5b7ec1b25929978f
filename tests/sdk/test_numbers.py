"""Random numbers, sine and cosine."""

import math
from collections import Counter

import pytest

from arduboy_sim import Arduboy
from arduboy_sim.sdk import Array, random, u8

DRAWS = """
    words = Array(u16, 4)
    others = Array(i32, 5)
    def update() -> None:
        if buttons.held(Button.A):
            random.seed(12345)
        for i in range(len(words)):
            words[i] = random.word()
        others[0] = random.byte()
        others[1] = random.below(1000)
        others[2] = random.between(-5, 5)
        others[3] = random.between(-32768, 32767)
        others[4] = random.one_in(1)
"""


def test_a_seed_gives_the_sequence_that_it_always_has(start):
    console = start(DRAWS)
    console.button("a")
    assert list(console.vars.words) == [17599, 48912, 64224, 25873]
    assert list(console.vars.others) == [242, 121, -2, -26887, 1]


def test_noise_seeds_both_modes_alike_and_each_seed_differently(write_cart):
    def first_words(seed, host):
        console = Arduboy(write_cart(DRAWS), seed=seed, host=host)
        console.tick()
        return tuple(console.vars.words)

    on_chip = [first_words(seed, False) for seed in (0, 1, 2**32 - 1)]
    assert on_chip == [first_words(seed, True) for seed in (0, 1, 2**32 - 1)]
    assert len(set(on_chip)) == 3


def test_pairs_of_draws_are_even():
    random.seed(0)
    counts = Counter((random.below(8), random.byte() % 8) for _ in range(32_000))
    assert len(counts) == 64
    assert sum((count - 500) ** 2 / 500 for count in counts.values()) < 104  # chi-squared at 0.1%


@pytest.mark.parametrize(("low", "high"), [(-2, 2), (7, 7), (32765, 32767), (-32768, -32767)])
def test_between_includes_both_ends(low, high):
    random.seed(0)
    assert {random.between(low, high) for _ in range(200)} == set(range(low, high + 1))


@pytest.mark.parametrize("first", [0, -32768, 32512])
def test_sine_and_cosine_at_every_angle(start, first):
    console = start("""
        first: i16 = 0
        sines = Array(i16, 256)
        cosines = Array(i16, 256)
        def update() -> None:
            global first
            for i in range(256):
                sines[i] = sin(first + i)
                cosines[i] = cos(first + i)
            first = 0
    """)
    console.tick()
    console.vars.first = first
    console.tick()
    assert list(console.vars.sines) == [round(256 * math.sin(math.tau * i / 256)) for i in range(256)]
    assert list(console.vars.cosines) == [round(256 * math.cos(math.tau * i / 256)) for i in range(256)]


def test_every_order_and_every_choice_is_about_as_likely():
    random.seed(1)
    bag, orders, choices = Array(u8, [0, 1, 2]), Counter(), Counter()
    for _ in range(1200):
        bag.copy_from([0, 1, 2])
        random.shuffle(bag)
        orders[tuple(bag)] += 1
        choices[random.choice("abcdef")] += 1
    for counts in (orders, choices):
        assert len(counts) == 6 and all(160 < count < 240 for count in counts.values())
