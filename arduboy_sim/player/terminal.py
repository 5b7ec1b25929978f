"""Draws the screen in block characters, two rows of pixels to a line of text."""

from arduboy_sim.console.screen import HEIGHT, WIDTH

_BLOCKS = " ▀▄█"


def block_picture(pixels: bytes) -> str:
    rows = [pixels[y * WIDTH : (y + 1) * WIDTH] for y in range(HEIGHT)]
    return "\n".join(
        "".join(_BLOCKS[top + 2 * bottom] for top, bottom in zip(upper, lower, strict=True))
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
    )
