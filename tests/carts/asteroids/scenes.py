"""Sets up situations in a running game, through its variables."""

from pathlib import Path

FOLDER = Path(__file__).parents[3] / "carts" / "asteroids"
PIXEL = 256
WIDTH, HEIGHT = 128 * PIXEL, 64 * PIXEL
LARGE, MEDIUM, SMALL = range(3)
FAR_ROCK = {"x": 15 * PIXEL, "y": 50 * PIXEL}


def begin_first_wave(console):
    console.tick()
    console.button("a")
    assert console.run_until(lambda: console.vars.rocks.count)
    set_rocks(console, FAR_ROCK)
    the_ship(console).shield_ticks = 0


def the_ship(console):
    return console.vars.ship.ship


def set_rocks(console, *rocks):
    """These and no others. A rock is large and still, unless its fields say otherwise."""
    pool = console.vars.rocks.pool
    for slot in pool:
        slot.alive = False
    for slot, fields in zip(pool, rocks, strict=False):
        for name, value in {**dict.fromkeys(slot, 0), "alive": True, **fields}.items():
            slot[name] = value
    console.vars.rocks.count = len(rocks)


def live_rocks(console):
    rocks = [dict(rock) for rock in console.vars.rocks.pool if rock.alive]
    assert len(rocks) == console.vars.rocks.count
    return rocks


def shoot(console, x, y):
    """Puts a still bullet there for one tick. True if it hit."""
    bullets = console.vars.bullets.pool
    bullets[0] = {"x": x, "y": y, "speed_x": 0, "speed_y": 0, "age": 0, "lifetime": 10}
    console.tick()
    hit, bullets[0].lifetime = bullets[0].lifetime == 0, 0
    return hit


def crash(console):
    """Drops a small rock on the ship."""
    ship = the_ship(console)
    ship.shield_ticks = 0
    set_rocks(console, FAR_ROCK, {"x": ship.x, "y": ship.y, "size": SMALL})
    console.tick()


def clear_wave(console):
    """Shoots a last rock, and waits out the break that follows."""
    set_rocks(console, FAR_ROCK | {"size": SMALL})
    assert shoot(console, **FAR_ROCK)
    assert console.run_until(lambda: console.vars.game.ticks_to_wave == 0)
