"""Random play, and the shrinking of a script."""

from itertools import islice

from hypothesis import given, settings
from hypothesis import strategies as st

from arduboy_sim.check.inputs import random_games
from arduboy_sim.check.shrinking import Shrinker
from arduboy_sim.console.buttons import BUTTONS
from arduboy_sim.console.script import Script, parse_script

DEMO = parse_script("seed 3\n10 a\n200 left\n500")


def games(seed, ticks, count):
    return list(islice(random_games(seed, DEMO, ticks), count))


def test_random_play_depends_on_the_seed_alone():
    assert games(1, 10_000, 5) == games(1, 10_000, 5) != games(2, 10_000, 5)


def test_every_game_is_a_valid_script_that_starts_as_the_demo_does():
    for script, lead_in in games(0, 10_000, 30):
        assert parse_script(script.text()) == script
        assert all(script.buttons_at(tick) == DEMO.buttons_at(tick) for tick in range(lead_in))
        assert script.seed == DEMO.seed or not lead_in


def test_a_hundred_thousand_ticks_include_a_game_that_overflows_a_16_bit_counter():
    played = 0
    for script, lead_in in random_games(0, DEMO, 100_000):
        played += script.ticks - lead_in
        if script.ticks > 2**16:
            break
    assert played == 100_000


def test_every_chord_is_tried():
    held = {buttons for game in games(0, 100_000, 38) for _, buttons in game.script.changes}
    assert len(held) == 2 ** len(BUTTONS)


@settings(max_examples=25)
@given(
    st.integers(0, 999),
    st.lists(st.sampled_from(list(BUTTONS.values())), min_size=1, max_size=3, unique=True),
)
def test_a_bug_that_needs_some_presses_shrinks_to_one_tick_of_them(seed, needed):
    def test(script):
        seen = 0
        for tick, buttons in script.changes:
            seen |= buttons
            if seen & sum(needed) == sum(needed):
                return tick + 1
        return None

    script = next(random_games(seed, Script(), 2_000)).script
    shrinker = Shrinker(script, test(script), test)
    shrinker.run()
    best = shrinker.best
    assert test(best) == best.ticks <= len(needed)
    assert sum(buttons.bit_count() for _, buttons in best.changes) == len(needed)
    assert best.seed == script.seed


def test_shrinking_gives_up_in_time_and_keeps_the_bug():
    script, played = next(random_games(0, Script(), 2_500)).script, []

    def test(candidate):
        played.append(candidate.ticks)
        return script.ticks if candidate == script else None

    shrinker = Shrinker(script, script.ticks, test)
    shrinker.run()
    assert shrinker.best == script
    assert 0 < sum(played) < 110_000
