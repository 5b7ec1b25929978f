"""The types that only values in the IR have. No variable, field or parameter is declared with one."""

from dataclasses import dataclass, field
from typing import Any

from arduboy_sim.values.types import FIXED16_16, I32, FixedType, NumberType, OptionalType, Type


@dataclass(frozen=True)
class AnyInt(NumberType):
    """An integer with no declared width. Analysis finds its range.

    To Python it is always of a class in `mixed_with`, unless it `may_be_plain`.
    """

    mixed_with: frozenset[type] = field(default=frozenset(), compare=False)
    may_be_plain: bool = field(default=True, compare=False)

    def checked(self, value: Any, what: str) -> Any:
        return None if value is None else int(value)

    def __str__(self) -> str:
        return "int"


@dataclass(frozen=True)
class OptionalInt(OptionalType):
    """An integer with no declared width, or None.

    With no least value to count from, `n` is held as `2 * n + 1`, which is never None's zero.
    """

    low = I32.low
    high = I32.high

    def encode(self, value: Any) -> int:
        return 0 if value is None else 2 * int(value) + 1

    def decode(self, number: int) -> Any:
        return number >> 1 if number else None

    def checked(self, value: Any, what: str) -> Any:
        if not self.low <= self.encode(value) <= self.high:
            raise OverflowError(f"{value} does not fit {what}: a number that may be None has 31 bits")
        return value


@dataclass(frozen=True, repr=False)
class Fraction(FixedType):
    """A fraction while it is worked on, in steps as fine as it needs, down to those of a fixed16_16.

    `declared` is the finest type that went into it, if any did. It is `exact` if nothing has been rounded,
    and `mixed` if a coarser type went into it too.
    """

    declared: FixedType | None = field(default=None, compare=False)
    exact: bool = field(default=True, compare=False)
    mixed: bool = field(default=False, compare=False)

    def checked(self, value: Any, what: str) -> Any:
        """Python may have an int where the chip has a fraction, and another call of the function anything."""
        return self.bounded(value, what) if isinstance(value, float) else value

    def bounded(self, value: Any, what: str) -> Any:
        """It must fit 32 bits at these steps. A float is rounded to the finest."""
        if isinstance(value, int | float) and not abs(value) < (limit := 1 << 31 - self.point):
            raise OverflowError(
                f"{what} is {value}, but with steps of 1/{1 << self.point:,} it must stay within "
                f"{limit:,} of zero; "
                "take int() of its parts, or use math.hypot for a distance"
            )
        return FIXED16_16.decode(FIXED16_16.encode(value)) if isinstance(value, float) else value

    def __repr__(self) -> str:
        return "a fraction"


@dataclass(frozen=True)
class CharType(NumberType):
    """One character of a str, held as its byte in the cart's alphabet."""

    low = 0
    high = 255

    def __str__(self) -> str:
        return "a character"


@dataclass(frozen=True)
class AsciiType(CharType):
    """What `chr` takes while the cart runs."""

    high = 127


@dataclass(frozen=True)
class StaticType(Type):
    """An object that exists only while the cart is built: a module, a class, a tuple..."""

    name: str

    def __str__(self) -> str:
        return self.name


INT, CHAR, ASCII = AnyInt(), CharType(), AsciiType()
