"""Finds the outside programs that give tests a second opinion."""

import os
import shutil
from pathlib import Path

import pytest


def require(name):
    """The path of a program or file. Without it the test is skipped, but in CI it fails."""
    path = shutil.which(name) or (name if Path(name).is_absolute() and Path(name).exists() else None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path
