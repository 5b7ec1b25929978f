"""Names as people type them: `Slope Up`, `slope_up` and `slope-up` are one word."""

import re
from collections.abc import Mapping
from typing import Any

from ...errors import InputError

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}


def word(text: object) -> str:
    return re.sub(r"[\s_-]+", "", str(text or "")).casefold()


def property_of(properties: Mapping[str, Any], name: str) -> Any:
    return next((value for key, value in properties.items() if word(key) == name), None)


def truth(value: object, place: str) -> bool:
    if word(value) not in _TRUTHS:
        raise InputError(f"{place} is {value!r}; make it true or false")
    return _TRUTHS[word(value)]
