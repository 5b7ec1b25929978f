"""Plays the game's sound, which comes a tick at a time, on a device that has a clock of its own."""

import os
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame._sdl2.mixer import set_post_mix

from arduboy_sim.errors import ArduboyWarning
from arduboy_sim.machine import SAMPLE_RATE

CHUNK = 256  # samples that the device takes at a time
START_SECONDS = 0.028  # queued before playing starts: a tick, and some slack for a late one
MOST_SECONDS = 0.048  # with the device's own chunks, this bounds the lag
FADE_SECONDS = 0.003
VOLUME = 0.4
GIL_WAIT_SECONDS = 0.001  # for the callback; Python's own 5 ms is nearly a whole chunk


class SoundQueue:
    """Bounds the lag by skipping, and plays silence when it runs dry. Each seam is faded, so none clicks."""

    def __init__(self) -> None:
        self._start = round(START_SECONDS * SAMPLE_RATE)
        self._most = round(MOST_SECONDS * SAMPLE_RATE)
        self._fade = np.linspace(1, 0, round(FADE_SECONDS * SAMPLE_RATE), dtype=np.float32)
        self._lock = threading.Lock()
        self._samples = np.zeros(0, np.float32)
        self._playing = False
        self._at_seam = False
        self._last = 0.0

    def __len__(self) -> int:
        return len(self._samples)

    def put(self, samples: NDArray[np.float32]) -> None:
        with self._lock:
            self._samples = np.concatenate([self._samples, samples])
            if len(self._samples) > self._most:
                self._samples = self._samples[-self._start :]
                self._at_seam = True

    def take(self, count: int) -> NDArray[np.float32]:
        with self._lock:
            playing = len(self._samples) >= (count if self._playing else self._start)
            chunk = np.zeros(count, np.float32)
            if playing:
                chunk[:], self._samples = self._samples[:count], self._samples[count:]
            if self._at_seam or playing != self._playing:
                head = chunk[: len(self._fade)]
                head += (self._last - head) * self._fade[:count]
            self._playing, self._at_seam, self._last = playing, False, chunk[-1]
            return chunk


@contextmanager
def _standard_error_muted() -> Iterator[None]:
    with open(os.devnull, "wb") as nowhere, open(os.dup(2), "wb") as kept:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(kept.fileno(), 2)


class Speaker:
    """Without a sound device it stays silent.

    It fills the mixer's output in a callback. pygame's AudioDevice would do the same, but closes with the
    GIL held, and so hangs whenever the callback is waiting for it.
    """

    def __init__(self) -> None:
        self._queue = SoundQueue()
        try:
            with _standard_error_muted():  # ALSA explains a missing card at length
                pygame.mixer.init(SAMPLE_RATE, size=-16, channels=1, buffer=CHUNK, allowedchanges=0)
        except pygame.error as error:
            warnings.warn(f"playing without sound: {error}", ArduboyWarning, stacklevel=1)
        else:
            sys.setswitchinterval(GIL_WAIT_SECONDS)
            self._hook = set_post_mix(self._fill)

    def play(self, samples: bytes) -> None:
        self._queue.put(np.frombuffer(samples, np.int16) * np.float32(VOLUME))

    def close(self) -> None:
        pygame.mixer.quit()

    def _fill(self, _hook: object, buffer: memoryview) -> None:
        chunk = np.frombuffer(buffer, np.int16)
        chunk[:] = self._queue.take(len(chunk))
