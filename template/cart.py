"""A cat catches falling stars. Left and Right walk. Three misses end the game, and A starts another."""

from typing import Final

from arduboy_sim.sdk import (
    Align,
    Array,
    Button,
    Struct,
    buttons,
    i16,
    load_sprite,
    melody,
    random,
    screen,
    sound,
    u8,
    u16,
)

# Module level is ordinary Python, run once when the cart is built.
CAT: Final = load_sprite("cat.png", 16, 16)  # two frames of a walk
STAR: Final = load_sprite("star.png")
CAUGHT: Final = melody("E6:3 B6:5")
MISSED: Final = melody("E3:6 C3:12")

CAT_Y: Final = screen.HEIGHT - CAT.height
WALK_PIXELS_PER_TICK: Final = 2
SUBPIXELS_PER_PIXEL: Final = 16  # there are no floats, so slow things move in sixteenths of a pixel
STAR_GAP_PIXELS: Final = 24
LIVES: Final = 3


class Star(Struct):
    x: u8
    y_subpixels: i16


# All that the game remembers. Each type says how many bytes of RAM it takes.
stars = Array(Star, 3)
cat_x: u8 = 0
facing_left: bool = False
score: u16 = 0
lives: u8 = 0


def setup() -> None:
    """Runs at power-on."""
    global cat_x, score, lives
    cat_x, score, lives = (screen.WIDTH - CAT.width) // 2, 0, LIVES
    for i, star in enumerate(stars):
        drop(star, -STAR.height - i * STAR_GAP_PIXELS)


def drop(star: Star, y: i16) -> None:
    star.x = random.below(screen.WIDTH - STAR.width)
    star.y_subpixels = y * SUBPIXELS_PER_PIXEL


def walk() -> None:
    global cat_x, facing_left
    if direction := buttons.horizontal():
        cat_x = max(0, min(cat_x + direction * WALK_PIXELS_PER_TICK, screen.WIDTH - CAT.width))
        facing_left = direction < 0


def fall(star: Star) -> None:
    global score, lives
    star.y_subpixels += 6 + min(score // 4, 20)  # faster as the score grows
    y = star.y_subpixels // SUBPIXELS_PER_PIXEL
    if y + STAR.height > CAT_Y and -STAR.width < star.x - cat_x < CAT.width:
        score = u16(score + 1)  # u16(...) wraps to 0 after 65,535, where a plain store would be a fault
        sound.play(CAUGHT)
    elif y >= screen.HEIGHT:
        lives = max(lives - 1, 0)
        sound.play(MISSED)
    else:
        return
    drop(star, y - len(stars) * STAR_GAP_PIXELS)


def update() -> None:
    """Runs sixty times a second."""
    if lives:
        walk()
        for star in stars:
            fall(star)
    elif buttons.just_pressed(Button.A):
        setup()


def draw() -> None:
    """Starts on a black screen."""
    screen.text(0, 0, f"{score}")
    screen.sprite(cat_x, CAT_Y, CAT, cat_x // 8 % 2, flip_x=facing_left)
    for life in range(lives):
        screen.fill_rect(screen.WIDTH - 3 - 5 * life, 2, 3, 3)
    if lives:
        for star in stars:
            screen.sprite(star.x, star.y_subpixels // SUBPIXELS_PER_PIXEL, STAR)
    else:
        screen.text(screen.WIDTH // 2, 20, "GAME OVER\nPress A", align=Align.CENTER)
