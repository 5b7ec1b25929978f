"""The tester notices what is wrong, shrinks it, and outlives it."""

import pytest

from arduboy_sim import Arduboy
from tests.random_carts import __main__ as runner
from tests.random_carts import oracle, product
from tests.random_carts.carts import ENDING, IMPORTS, random_cart
from tests.random_carts.shrink import shrink
from tests.random_carts.trial import UNSOUND, Failure, load, save, trial
from tests.random_carts.worker import Worker

DECLARATIONS = """
class Dot(Struct):
    x: u8 = 1
dots = Array(Dot, 2)
count: u8 = 0
"""


def cart_with(*lines):
    body = "".join(f"    {line}\n" for line in ["global count", *lines])
    return {"cart": f"{IMPORTS}{DECLARATIONS}\ndef play() -> None:\n{body}\n{ENDING}"}


SOUND = cart_with("count += 1", "dots[count & 1].x += count")
REFUSED = cart_with("count += 1", "dots[0].x = 5", "count = int(float(count))")


def test_the_oracle_gives_every_variable():
    variables = {name: oracle.plain(value, value) for (_, name), value in oracle.run(SOUND).items()}
    assert variables == {"dots": [{"x": "3"}, {"x": "5"}], "count": "3", "rounds": "3"}


@pytest.mark.parametrize(
    ("lines", "error"),
    [
        (["count -= 1"], OverflowError),
        (["small: i8 = 100", "small, count = small * 2, 0"], OverflowError),
        (["dots[0].x = 256"], OverflowError),
        (["count = dots[count - 3].x"], IndexError),
        (["while count < 9: pass"], TimeoutError),
        (["count = Array(u8, 4_000_000_000)[0]"], ValueError),
        (["count = u8(2 ** (count + 10**9))"], OverflowError),
    ],
)
def test_the_oracle_raises_at_a_fault(lines, error):
    with pytest.raises(error):
        oracle.run(cart_with(*lines))


def test_a_sound_cart_passes():
    assert trial(SOUND) is None


@pytest.mark.parametrize(
    ("method", "way"), [("next_frame", "the chip differs"), ("tick", "host mode differs")]
)
def test_a_planted_wrong_value_is_noticed(monkeypatch, method, way):
    run = getattr(Arduboy, method)

    def run_and_spoil(console, *arguments):
        run(console, *arguments)
        console.vars.dots[1].x += 1

    monkeypatch.setattr(Arduboy, method, run_and_spoil)
    assert trial(SOUND) == (way, "cart.dots[1].x is 6, not 5")


def test_a_stack_past_its_bound_is_noticed(monkeypatch):
    measure = product.stack_use
    monkeypatch.setattr(product, "stack_use", lambda chip: (used := measure(chip)[0], used - 1))
    assert trial(SOUND).way == "the stack passes its bound"


def test_the_shrinker_keeps_only_what_fails():
    """Here a cart "fails" if it has a `match`."""
    cart = next(each for each in map(random_cart, range(99)) if len(each) == 1 and "match " in each["cart"])

    def judge(each):
        try:
            oracle.run(each)
        except Exception:
            return Failure(UNSOUND)
        return Failure("it matches") if "match " in each["cart"] else None

    small = shrink(cart, "it matches", judge, 400)

    assert "match " in small["cart"]
    assert small["cart"].count("\n") <= 30 < cart["cart"].count("\n") / 3
    assert oracle.run(small)["cart", "rounds"] == 3


def test_a_worker_outlives_a_crash_and_a_hang():
    with Worker() as worker:
        assert worker.trial({"cart": "import os\nos._exit(1)"}).way == "the process crashes"
        worker.patience_seconds = 0.1
        assert worker.trial({"cart": "import time\ntime.sleep(600)"}).way == "the trial hangs"
        worker.patience_seconds = 600
        assert worker.trial({"cart": "1 // 0"}).way == "the cart itself has a fault"


def test_the_runner_saves_and_shrinks_a_failure(tmp_path, capsys):
    save(REFUSED, tmp_path / "floats")
    status = runner.main(["--cart", str(tmp_path / "floats"), "--out", str(tmp_path / "out")])

    assert status == 1
    assert "FAILED floats" in capsys.readouterr().out
    assert load(tmp_path / "out" / "floats") == REFUSED
    small = load(tmp_path / "out" / "floats" / "shrunk")["cart"]
    assert "float(count)" in small
    assert "Dot" not in small


def test_the_runner_shows_a_cart(capsys):
    assert runner.main(["5", "--show"]) == 0
    assert random_cart(5)["cart"] in capsys.readouterr().out
