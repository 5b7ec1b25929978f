"""The RGB LED beside the screen."""

from . import hardware


def light(*, red: bool = False, green: bool = False, blue: bool = False) -> None:
    """Switches on these colours, and the others off."""
    hardware.led_set(red, green, blue)


def off() -> None:
    light()
