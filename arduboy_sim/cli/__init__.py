"""The `arduboy-sim` command. Each module here holds the subcommand of its name, and is imported when used."""

import atexit
import errno
import gc
import importlib
import io
import pkgutil
import re
import sys
import warnings
from bdb import BdbQuit
from typing import Any

import click

from arduboy_sim.cli._terminal import columns, fitted
from arduboy_sim.errors import ArduboyError, ArduboyWarning, InputError

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# Imports and the compiler make many objects and little garbage. Collecting seldom saves a fifth of start-up.
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_INTERRUPTED, _PIPE_CLOSED = 130, 141  # as a shell reports those signals; click would give 1
_CLOSED_PIPE_ERRORS = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def printable(message: object) -> str:
    """A message may quote a file, whose control characters must not reach the terminal."""
    return _CONTROL_CHARACTER.sub(lambda match: ascii(match[0])[1:-1], str(message))


def report(kind: str, colour: str, message: object) -> None:
    text = fitted(f"{kind}: {printable(message)}", columns(err=True))
    click.echo(text.replace(kind, click.style(kind, fg=colour, bold=True), 1), err=True)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(importlib.import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)  # to collect it all on the way out takes a tenth of a second
        with warnings.catch_warnings(action="always", category=ArduboyWarning):
            warnings.showwarning = lambda message, *_, **__: report("warning", "yellow", message)
            try:
                return super().invoke(ctx)
            except ArduboyError as error:
                report("error", "red", error)
                ctx.exit(error.exit_status)
            except (KeyboardInterrupt, BdbQuit):
                ctx.exit(_INTERRUPTED)
            except OSError as error:
                if error.errno in _CLOSED_PIPE_ERRORS and error.filename is None:
                    sys.stdout = io.StringIO()  # or Python would flush it again on the way out
                    ctx.exit(_PIPE_CLOSED)
                if error.errno != errno.ENOSPC:
                    raise
                sys.stdout = io.StringIO()
                report("error", "red", f"the output cannot be written: {error.strerror}")
                ctx.exit(InputError.exit_status)


@click.group(cls=_Commands, name="arduboy-sim", context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="arduboy-sim")
def main() -> None:
    """Write Arduboy games in Python, and run any Arduboy game on an emulated chip.

    Exit status: 0 if all is well, 1 for a cart over budget or a fault in the game, 2 for unusable input.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
