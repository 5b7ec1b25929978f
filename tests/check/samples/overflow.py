from arduboy_sim.sdk import Button, buttons, screen, u8

coins: u8 = 0


def update() -> None:
    global coins
    if buttons.just_pressed(Button.A):
        coins += 100  # bug: the third press


def draw() -> None:
    print("firmware leaves this out, and so does check")
    breakpoint()
    screen.text(0, 0, f"{coins}")
