"""Loads a cart, types it and validates it. Both ways of running start from the `Cart` that results."""

from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from ..errors import CartError
from .analysis import analyse
from .loader import load_package
from .lowering import lower_program
from .program import Program, Variable

__all__ = ["Cart", "Program", "Variable", "load_cart"]


@dataclass(frozen=True)
class Cart:
    """A freshly loaded cart. `modules["cart"]` is its main module, and `sdk` its private copy of the SDK."""

    name: str
    path: Path
    folder: Path
    modules: dict[str, ModuleType]
    sdk: ModuleType
    program: Program


def load_cart(path: Path, scene: Path | None = None) -> Cart:
    """Runs a cart's module level, and checks all that its functions reach. Raises CartError."""
    path = Path(path).absolute()
    main = path / "cart.py" if path.is_dir() else path
    package = load_package(main, scene)
    try:
        program = lower_program(package)
        analyse(program)
    except RecursionError:
        raise CartError(f"{main}: its code is nested too deeply; split long expressions and chains") from None
    name = main.resolve().parent.name if main.name == "cart.py" else main.stem
    return Cart(name, path, main.parent, package.own_modules(), package.modules["sdk"], program)
