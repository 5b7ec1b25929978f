from arduboy_sim.sdk import Array, buttons, screen, u8

trail = Array(u8, 40)
x: u8 = 0


def mark(column: u8) -> None:
    trail[column] = 1  # bug: the walker goes one further than the trail


def update() -> None:
    global x
    x = max(0, min(x + buttons.horizontal(), 40))
    mark(x)


def draw() -> None:
    for column, walked in enumerate(trail):
        screen.pixel(column, walked)
