from arduboy_sim.sdk import Array, Button, buttons, screen, u8

taken = Array(bool, 3)


def after(slot: u8) -> u8:
    steps = 0
    while steps < 4:
        steps += 1
    return (slot + steps) % len(taken)


def update() -> None:
    for _ in range(buttons.just_pressed(Button.B)):
        slot: u8 = 0
        while taken[slot]:  # bug: the pool can fill up
            slot = after(slot)
        taken[slot] = True


def draw() -> None:
    screen.pixel(taken[0], taken[2])
