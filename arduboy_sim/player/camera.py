"""Decides when pictures are taken."""

from contextlib import ExitStack
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from arduboy_sim.console.mode import Mode
from arduboy_sim.console.screen import HEIGHT, WIDTH
from arduboy_sim.player.pictures import GifRecorder, save_screenshot
from arduboy_sim.player.session import Options


class Camera:
    """Takes the GIF and the last screenshot that `run` was asked for, also of a run that ends in a fault."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self.subject: Mode | None = None
        self.gif: GifRecorder | None = None
        if options.gif is not None:
            self.start_gif(options.gif, options.scale or 1)

    def picture(self) -> NDArray[np.uint8]:
        """Black until a game has started."""
        return np.zeros((HEIGHT, WIDTH), np.uint8) if self.subject is None else self.subject.picture()

    def start_gif(self, path: Path, scale: int) -> None:
        self.gif = GifRecorder(path, scale)

    def end_gif(self) -> None:
        gif, self.gif = self.gif, None
        if gif is not None:
            gif.close()

    def after_tick(self) -> None:
        if self.gif is not None:
            self.gif.add(self.picture().tobytes())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with ExitStack() as stack:
            stack.callback(self.end_gif)
            if self._options.screenshot is not None and self.subject is not None:
                save_screenshot(self._options.screenshot, self.picture().tobytes(), self._options.scale or 1)
