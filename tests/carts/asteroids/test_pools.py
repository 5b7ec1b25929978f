"""The pools of rocks, particles and bullets."""

from random import Random

import pytest

from arduboy_sim.sdk import Array
from tests.carts.asteroids.scenes import (
    FAR_ROCK,
    HEIGHT,
    LARGE,
    MEDIUM,
    PIXEL,
    SMALL,
    WIDTH,
    live_rocks,
    set_rocks,
    shoot,
    the_ship,
)


@pytest.fixture
def rocks(modules):
    modules["rocks"].clear()
    return modules["rocks"]


def test_the_pool_stays_consistent_through_any_adds_and_splits(rocks):
    chance, counts = Random(0), set()
    for step in range(1500):
        before, alive = rocks.count, [rock for rock in rocks.pool if rock.alive]
        if not alive or chance.random() < (0.5 if step % 500 < 100 else 0.02):
            rocks.add(rocks.Size(chance.randrange(3)), chance.randrange(WIDTH), chance.randrange(HEIGHT), 0)
            expected = before + 1
        else:
            rock = chance.choice(alive)
            expected = before - 1 if rock.size == SMALL else before + 1
            rocks.split(rock)
        rocks.update()
        assert rocks.is_consistent() and rocks.count == min(expected, rocks.POOL_SIZE)
        counts.add(rocks.count)
    assert counts == set(range(rocks.POOL_SIZE + 1))


@pytest.mark.parametrize(
    ("field", "value"), [("alive", False), ("x", WIDTH), ("y", HEIGHT), ("shape", 8), ("newborn_ticks", 25)]
)
def test_the_consistency_check_notices_damage(rocks, field, value):
    rocks.add(rocks.Size.LARGE, 0, 0, 0)
    assert rocks.is_consistent()
    setattr(rocks.pool[0], field, value)
    assert not rocks.is_consistent()


def test_adding_to_a_full_pool_changes_nothing(rocks):
    for i in range(rocks.POOL_SIZE):
        rocks.add(rocks.Size.MEDIUM, i, i, i)
    before = repr(rocks.pool)
    rocks.add(rocks.Size.LARGE, 999, 999, 0)
    assert (repr(rocks.pool), rocks.count) == (before, rocks.POOL_SIZE)


@pytest.mark.parametrize("slot", [0, 15])
def test_a_split_in_a_full_pool_gives_one_child_and_touches_nothing_else(console, slot):
    crowd = [{"x": (90 + i) * PIXEL, "y": 20 * PIXEL, "size": MEDIUM, "shape": i % 8} for i in range(15)]
    set_rocks(console, *crowd[:slot], FAR_ROCK, *crowd[slot:])
    before, ship = live_rocks(console), dict(the_ship(console))
    assert shoot(console, **FAR_ROCK)
    after = live_rocks(console)
    assert (before.pop(slot)["size"], after.pop(slot)["size"]) == (LARGE, MEDIUM)
    assert after == before
    assert dict(the_ship(console)) | {"coasting_ticks": 0} == ship | {"coasting_ticks": 0}
    assert (console.vars.game.score, console.vars.game.lives, console.faults) == (20, 3, [])


@pytest.mark.parametrize(
    ("ages", "dead", "taken"),
    [([5, 9, 2, 7], [2, 3], 2), ([5, 9, 2, 7], [0], 0), ([5, 9, 2, 7], [], 1), ([1, 2, 3, 4], [], 3)],
)
def test_a_particle_takes_the_first_dead_slot_or_else_the_oldest(modules, ages, dead, taken):
    particles = modules["particles"]
    pool = Array(particles.Particle, [particles.Particle(speed_x=1, age=age, lifetime=50) for age in ages])
    for slot in dead:
        pool[slot].kill()
    particles.spawn(pool, 7, 8, 20)
    expected = [(0, 0, 1, age) for age in ages]
    expected[taken] = (7, 8, 0, 0)
    assert [(each.x, each.y, each.speed_x, each.age) for each in pool] == expected


def test_shots_are_spaced_however_the_button_is_pressed_and_all_die(console):
    def ages():
        return [bullet.age for bullet in console.vars.bullets.pool if bullet.age < bullet.lifetime]

    console.button("a", 35)
    assert sorted(ages()) == [5, 15, 25]
    console.tick(35)
    assert ages() == []
    for _ in range(15):
        console.button("a")
        console.tick()
    assert sorted(ages()) == [10, 20, 30]
