"""Finds a way through the game on the emulated chip, and writes it as carts/platformer/demo.input.

Run it after changing a level or a rule: `python -m tests.carts.platformer.record_demo`. It takes minutes.
It is a beam search over snapshots. It never sprints, takes no hit, and changes buttons at most every tenth of
a second, so it also shows that a person needs neither B nor quicker fingers than that.
"""

from typing import NamedTuple

from arduboy_sim import Arduboy, paths
from arduboy_sim.console.buttons import button_mask
from arduboy_sim.console.script import Script

STEP_TICKS = 6
MOVES = ("right", "right a", "", "a", "left", "left a")
BEAM = 14
ON_FOOT = 5  # places in the beam for those who can still wait or turn back
PRIZE_WORTH = 70  # in pixels of progress
CELL = 6 * 16  # tries that end this near each other count as one
PATIENCE = 100  # steps without progress


class Try(NamedTuple):
    worth: float
    snapshot: bytes
    moves: tuple[str, ...]
    grounded: bool = True
    effort: float = 0


def hold(console, move, ticks):
    console.release("left right a")
    if move:
        console.press(move)
    console.tick(ticks)


def find_way(console):
    """The moves that clear the level. Leaves the console at the end of them."""
    body, wick, game = console.vars.hero.body, console.vars.hero.wick, console.vars.progress.game
    beam = [Try(0, console.save_state(), ("",))]
    furthest = stalled = 0
    while True:
        found = {}
        for parent in beam:
            for move in MOVES:
                console.load_state(parent.snapshot)
                hold(console, move, STEP_TICKS)
                moves = (*parent.moves, move)
                if game.cleared:
                    return moves[1:]
                if wick.melted or not wick.lit or body.y > 16 * 56:
                    continue
                effort = parent.effort + 2 * (move != moves[-2]) + ("a" in move.split())
                worth = body.x / 16 + PRIZE_WORTH * (game.coins + game.lives) - effort
                place = body.x // CELL, body.y // CELL, body.speed_y // 24, body.grounded, game.coins
                if place not in found or worth > found[place].worth:
                    found[place] = Try(worth, console.save_state(), moves, body.grounded, effort)
        ranked = sorted(found.values(), key=lambda each: -each.worth)
        on_foot = [each for each in ranked if each.grounded][:ON_FOOT]
        beam = on_foot + [each for each in ranked if each not in on_foot][: BEAM - len(on_foot)]
        stalled = stalled + 1 if furthest == (furthest := max([furthest, *(x for x, *_ in found)])) else 0
        if not beam or stalled > PATIENCE:
            raise SystemExit(f"found no way past x = {furthest * CELL // 16} in level {game.level + 1}")


def main():
    console, script = Arduboy("platformer"), Script(seed=0)

    def play(move, ticks):
        script.hold(console.ticks, button_mask(move))
        hold(console, move, ticks)

    play("", 120)
    play("a", STEP_TICKS)
    while console.vars.scene.name != "ENDING":
        play("", 30)
        start = console.save_state()
        moves = find_way(console)
        console.load_state(start)
        for move in moves:
            play(move, STEP_TICKS)
        print(console.ticks, console.vars.progress.game, flush=True)
        while console.vars.scene.name == "CLEARED":
            play("", 1)
    play("", 240)
    (paths.CARTS / "platformer/demo.input").write_text(f"{script.text()}{console.ticks}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
