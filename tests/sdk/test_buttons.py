"""What a cart learns of the buttons."""

CART = """
    class Seen(Struct):
        held: bool
        pressed: bool
        released: bool
        chord: bool
        anything: bool
        repeated: bool
        across: i8
        down: i8
        state: u8
    seen = Seen()
    def update() -> None:
        seen.held = buttons.held(Button.A)
        seen.pressed = buttons.just_pressed(Button.A)
        seen.released = buttons.just_released(Button.A)
        seen.chord = buttons.just_pressed(Button.A | Button.B)
        seen.anything = buttons.any_just_pressed()
        seen.repeated = buttons.repeated(Button.A)
        seen.across = buttons.horizontal()
        seen.down = buttons.vertical()
        seen.state = buttons.state()
"""


def log(console, script, *fields):
    rows = []
    for held in script:
        console.button(held) if held else console.tick()
        rows.append([int(getattr(console.vars.seen, field)) for field in fields])
    return dict(zip(fields, map(list, zip(*rows, strict=True)), strict=True))


def test_presses_releases_and_chords(start):
    script = ["a", "a", "a b", "a b", "b", "a b", "", ""]
    assert log(start(CART), script, "held", "pressed", "released", "chord", "anything") == {
        "held": [1, 1, 1, 1, 0, 1, 0, 0],
        "pressed": [1, 0, 0, 0, 0, 1, 0, 0],
        "released": [0, 0, 0, 0, 1, 0, 1, 0],
        "chord": [0, 0, 1, 0, 0, 1, 0, 0],
        "anything": [1, 0, 1, 0, 0, 1, 0, 0],
    }


def test_directions(start):
    script = ["left", "right down", "up", "left right up down", "b"]
    assert log(start(CART), script, "across", "down", "state") == {
        "across": [-1, 1, 0, 0, 0],
        "down": [0, 1, -1, 0, 0],
        "state": [0x20, 0x50, 0x80, 0xF0, 0x04],
    }


def test_repeat(start):
    repeated = log(start(CART), ["a"] * 33 + [""] * 10 + ["a"] * 10, "repeated")["repeated"]
    assert [tick for tick, fired in enumerate(repeated) if fired] == [0, 20, 25, 30, 43]
