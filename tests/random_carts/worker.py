"""A long-lived process that runs trials, so that a cart which hangs or crashes costs only that cart."""

import gc
import multiprocessing
import os
import signal
import sys
import tempfile
from pathlib import Path

from .trial import Failure, trial


class Worker:
    """`checkout` is a folder that holds the `arduboy_sim` to test, if it is not the one installed."""

    def __init__(self, checkout=None, patience_seconds=120):
        self._checkout, self.patience_seconds = checkout, patience_seconds
        self._cache = tempfile.TemporaryDirectory(prefix="random-carts-", ignore_cleanup_errors=True)
        self._start()

    def _start(self):
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self.process = context.Process(
            target=_serve, args=(theirs, self._checkout, self._cache.name), daemon=True
        )
        self.process.start()
        theirs.close()

    def _stop(self):
        self.process.kill()
        self.process.join()
        self._pipe.close()

    def trial(self, cart):
        try:
            self._pipe.send(cart)
            if self._pipe.poll(self.patience_seconds):
                return self._pipe.recv()
            failure = Failure("the trial hangs", f"no answer in {self.patience_seconds} s")
        except (EOFError, ConnectionError):
            failure = Failure("the process crashes")
        self._stop()
        self._start()
        return failure

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stop()
        self._cache.cleanup()


def _serve(pipe, checkout, cache):
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the runner's to handle
    os.environ.update(ARDUBOY_SIM_CACHE=cache, ARDUBOY_SIM_VERIFY="1")
    gc.set_threshold(200_000)  # the compiler makes many objects and few cycles
    if checkout:
        sys.path.insert(0, str(checkout))
    while True:
        pipe.send(trial(pipe.recv()))
        # The device code's objects serve every build, but a cart's own files are never wanted again.
        for path in Path(cache).glob("*/*"):
            if path.is_file() and path.suffix != ".o":
                path.unlink()
