"""Makes grey of flicker, as the eye does."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from arduboy_sim.console.mode import Mode

# Games flicker between two pictures at the usual frame rates, or between two or three at about 150 frames/s.
FAST_FRAMES = 6
SLOW_FRAMES = 2
PERSISTENCE_SECONDS = 0.07


class Blender:
    """Sees every frame, since a sample at each tick would beat against a faster flicker."""

    def __init__(self, mode: Mode) -> None:
        self._mode = mode
        self._frames: deque[tuple[float, NDArray[np.uint8]]] = deque(maxlen=FAST_FRAMES)

    def note_frame(self) -> None:
        self._frames.append((self._mode.seconds, self._mode.picture()))

    def _recent(self) -> list[NDArray[np.uint8]]:
        now = self._mode.seconds
        return [picture for at, picture in self._frames if 0 <= now - at < PERSISTENCE_SECONDS]

    def strobes(self) -> bool:
        """Whether the game is going round two or three pictures, faster than a window can show them."""
        recent = [picture.tobytes() for picture in self._recent()]
        return (
            len(recent) == FAST_FRAMES
            and len(set(recent)) > 1
            and any(recent[period:] == recent[:-period] for period in (2, 3))
        )

    def greys(self) -> NDArray[np.uint8]:
        recent = self._recent()
        if len(recent) < FAST_FRAMES:
            recent = recent[-SLOW_FRAMES:] or [self._mode.picture()]
        greys: NDArray[np.uint8] = (np.sum(recent, axis=0) * 255 // len(recent)).astype(np.uint8)
        return greys
