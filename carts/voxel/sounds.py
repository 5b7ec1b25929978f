"""The sound effects."""

from typing import Final

from arduboy_sim.sdk import melody

START: Final = melody("C5:6 G5 E5 C6:14")
CHIP: Final = melody([(180, 1), (110, 1)])
BREAK: Final = melody([(330, 2), (140, 2), (220, 2), (80, 3)])
PLACE: Final = melody([(150, 2), (300, 3)])
SPLASH: Final = melody([(900, 2), (500, 2), (1100, 2), (400, 3)])
REFUSE: Final = melody("A2:6 -:2 F2:10")
CLICK: Final = melody("E6:2")
