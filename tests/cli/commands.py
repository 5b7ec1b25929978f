"""Runs the command line inside the test's process."""

from click.testing import CliRunner

from arduboy_sim.cli import main


def command(*arguments):
    """The result has `exit_code`, `stdout` and `stderr`."""
    return CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
