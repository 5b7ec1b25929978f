"""What an image takes, read without running it: ROM, static RAM, and the deepest that its stack can get."""

from .image import Image, Line, Span, game_line
from .measure import (
    CART_ROM_LIMIT,
    EEPROM_LIMIT,
    FIRMWARE_ROM_LIMIT,
    RAM_LIMIT,
    Footprint,
    Item,
    group_sizes,
    measure,
)
from .names import GAME_CODE, GROUPS, Label
from .refusal import require_fit
from .stack import prove_stack

__all__ = [
    "CART_ROM_LIMIT",
    "EEPROM_LIMIT",
    "FIRMWARE_ROM_LIMIT",
    "GAME_CODE",
    "GROUPS",
    "RAM_LIMIT",
    "Footprint",
    "Image",
    "Item",
    "Label",
    "Line",
    "Span",
    "game_line",
    "group_sizes",
    "measure",
    "prove_stack",
    "require_fit",
]
