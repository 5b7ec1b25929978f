"""Effects and tunes."""

from typing import Final

from arduboy_sim.sdk import melody

JUMP: Final = melody([(330 + 70 * i, 1) for i in range(5)])
SPRING: Final = melody([(200 + 110 * i, 2) for i in range(6)])
STOMP: Final = melody("G4:2 C4 C5:3")
HURT: Final = melody([(700 - 110 * i, 2) for i in range(6)])
COIN: Final = melody("A5:2 D6 A6:5")
EXTRA_LIFE: Final = melody("D5:4 F#5 A5 D6 A5 D6:10")
LAMP: Final = melody("A4:4 E5 A5:10")
MELT: Final = melody("A4:8 G#4 G4 F#4 -:4 D4:20")
CLEAR: Final = melody("D5:7 F#5 A5 B5:14 A5:7 F#5 A5 D6:28")
THEME: Final = melody(
    "D5:30 F#5:15 A5:30 B5:15 | A5:30 F#5:15 E5:45 | G5:30 E5:15 C#5:30 A4:15 | B4 C#5 E5 D5:45 | -:90"
)
