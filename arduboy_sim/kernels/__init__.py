"""The one declaration of each kernel, and of the structs that kernels share with Python.

Module NAME declares the C and assembly in native/kernels/NAME. If that code calls another module's kernels,
the module lists it: `USES = ("draw",)`. These modules import nothing above `language`, because the
extension is built from them.
"""

import importlib
import pkgutil
from collections.abc import Iterable
from types import ModuleType


def declarations() -> list[ModuleType]:
    """Every kernel module."""
    return [importlib.import_module(f"{__name__}.{each.name}") for each in pkgutil.iter_modules(__path__)]


def with_dependencies(names: Iterable[str]) -> list[str]:
    """These kernel modules and all that they use."""
    needed = set(names)
    for name in list(needed):
        needed.update(with_dependencies(getattr(importlib.import_module(f"{__name__}.{name}"), "USES", ())))
    return sorted(needed)
