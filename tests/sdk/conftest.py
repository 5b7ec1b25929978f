from textwrap import dedent

import pytest

from arduboy_sim import Arduboy, sdk

PRELUDE = f"from typing import Final\nfrom arduboy_sim.sdk import {', '.join(sdk.__all__)}\n"


@pytest.fixture
def write_cart(tmp_path):
    """Writes a cart, with the whole SDK imported, and an empty `update` and `draw` if it has none."""

    def write(source):
        missing = [
            f"def {name}() -> None: ...\n" for name in ("update", "draw") if f"def {name}(" not in source
        ]
        path = tmp_path / "cart.py"
        path.write_text(PRELUDE + dedent(source) + "\n" + "".join(missing), encoding="utf-8")
        return path

    return write


@pytest.fixture(params=["host", "chip"])
def start(request, write_cart):
    """`start(source)` gives a console with that cart in it: in host mode, and then on the chip."""
    return lambda source, **options: Arduboy(
        write_cart(source), host=request.param == "host", strict=True, **options
    )
