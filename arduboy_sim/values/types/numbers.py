"""The types that are held as one integer: integers, fractions, bools, enums and functions.

Each says how a Python value is encoded as that integer, and decoded again. A `fixed` 2.5 is 40, a member of a
plain Enum is its position, and a `u8 | None` is 0 for None and otherwise one more than the number.
"""

import math
import operator
from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import Enum, IntFlag
from functools import cached_property, reduce
from struct import calcsize
from typing import Any, Union

CHIP = 2
"""Bytes in a reference on the chip."""
HOST = calcsize("P")
"""Bytes in a reference in host mode."""


class Type:
    """What a value is. `str()` gives it as a cart would write it."""

    def size(self, reference: int = CHIP) -> int:
        """Bytes that a value takes in memory."""
        raise NotImplementedError


class NumberType(Type):
    """An integer, a bool or an enum: held as `storage`, and between `low` and `high`."""

    mixed_with: frozenset[type] = frozenset()
    """What else an integer may be to Python: `(True, 2)` mixes numbers with `bool`."""

    @property
    def low(self) -> int:
        raise NotImplementedError

    @property
    def high(self) -> int:
        raise NotImplementedError

    @property
    def storage(self) -> "IntType":
        if (found := narrowest(self.low, self.high)) is None:
            raise OverflowError(f"the values of {self} do not fit 32 bits")
        return found

    def size(self, reference: int = CHIP) -> int:
        return self.storage.bits // 8

    @property
    def is_coded(self) -> bool:
        """Whether the number held only stands for the value, so that arithmetic on it means nothing."""
        return False

    def encode(self, value: Any) -> int:
        """The number that is stored for a Python value."""
        return operator.index(value)

    def decode(self, number: int) -> Any:
        """The Python value that a stored number stands for."""
        return number

    def checked(self, value: Any, what: str) -> Any:
        """`value` as it reads back once stored in `what`. Raises OverflowError if it does not fit."""
        if value is None:
            raise TypeError(f"{what} cannot be None; it is {self}")
        number = operator.index(value)
        if not self.low <= number <= self.high:
            raise OverflowError(f"{number} does not fit {what}, which is {self} ({self.low} to {self.high})")
        return self.decode(int(number))


@dataclass(frozen=True, repr=False)
class IntType(NumberType):
    """One that is `inferred` was chosen by the compiler, so it only bounds a value and never converts it."""

    bits: int
    signed: bool
    mixed_with: frozenset[type] = field(default=frozenset(), compare=False)
    inferred: bool = field(default=False, compare=False)
    seems_natural: bool = field(default=False, compare=False)  # nothing has shown that it goes below zero

    @cached_property
    def low(self) -> int:
        return -(1 << self.bits - 1) if self.signed else 0

    @cached_property
    def high(self) -> int:
        return self.low + (1 << self.bits) - 1

    @property
    def storage(self) -> "IntType":
        return self

    @property
    def code(self) -> str:
        """The type's letter in the `struct` module."""
        letter = {8: "B", 16: "H", 32: "I"}[self.bits]
        return letter.lower() if self.signed else letter

    def checked(self, value: Any, what: str) -> Any:
        if not self.inferred:
            return super().checked(value, what)
        if isinstance(value, int) and not self.low <= value <= self.high:
            raise OverflowError(
                f"{value} does not fit {what}, which is taken to be an {self} ({self.low} to {self.high})"
                + "; for more, give it the type i32" * (self.bits < 32)
            )
        return value

    def __call__(self, value: float = 0) -> int:
        return (int(value) - self.low & (1 << self.bits) - 1) + self.low

    def __or__(self, other: Any) -> Any:
        return Union[self, other]  # noqa: UP007 (it is how `u8 | None` is made)

    def __repr__(self) -> str:
        return f"{'i' if self.signed else 'u'}{self.bits}"


INTEGERS = U8, I8, U16, I16, U32, I32 = tuple(
    IntType(bits, signed) for bits in (8, 16, 32) for signed in (False, True)
)


def narrowest(low: int, high: int) -> IntType | None:
    """The smallest integer type that holds a range."""
    return next((each for each in INTEGERS if each.low <= low and high <= each.high), None)


@dataclass(frozen=True, repr=False)
class FixedType(NumberType):
    """A fraction, held as a count of steps of `2 ** -point`. To Python it is a float."""

    bits: int
    point: int
    is_coded = True

    @property
    def low(self) -> int:
        return -(1 << self.bits - 1)

    @property
    def high(self) -> int:
        return ~self.low

    def encode(self, value: Any) -> int:
        """The nearest step; of two, the higher."""
        steps: int = math.floor(math.ldexp(value, self.point) + 0.5)
        return steps

    def decode(self, number: int) -> Any:
        return math.ldexp(number, -self.point)

    def checked(self, value: Any, what: str) -> Any:
        if not isinstance(value, int | float):
            raise TypeError(f"{what} is {self}, not {value!r}")
        if not (math.isfinite(value) and self.low <= (steps := self.encode(value)) <= self.high):
            limit = 1 << self.bits - 1 - self.point
            raise OverflowError(f"{value} does not fit {what}, which is {self} ({-limit} to under {limit})")
        return self.decode(steps)

    def rounding_warning(self, value: Any) -> str | None:
        """For a constant that would change by more than a tenth."""
        if not (isinstance(value, float) and math.isfinite(value)):
            return None
        near = self.decode(self.encode(value))
        if abs(near - value) <= abs(value) / 10:
            return None
        return self.too_coarse(f"{value:.4g} becomes {near:g}; write that, or")

    def too_coarse(self, result: str) -> str:
        finer = "fixed16_16" if self.point >= 8 else "fixed8_8 or fixed16_16"
        return f"a {self} moves in steps of 1/{2**self.point:,}, so {result} use {finer}"

    def __call__(self, value: float = 0) -> Any:
        return self.checked(value, f"{self}()")

    def __or__(self, other: Any) -> Any:
        return Union[self, other]  # noqa: UP007 (it is how `fixed | None` is made)

    def __repr__(self) -> str:
        return (
            "fixed" if (self.bits, self.point) == (16, 4) else f"fixed{self.bits - self.point}_{self.point}"
        )


FIXED, FIXED8_8, FIXED16_16 = FixedType(16, 4), FixedType(16, 8), FixedType(32, 16)


@dataclass(frozen=True)
class OwnMethod:
    """A method of the very object in whose field it is kept, as in `self.state = self.chase`."""

    name: str


@dataclass(frozen=True)
class ChoiceType(NumberType):
    """One of some functions, methods or classes, or None. `codes` numbers them, and None is 0."""

    members: tuple[Hashable, ...]
    codes: dict[Hashable, int] = field(compare=False)
    low = 0
    high = 255
    is_coded = True

    def encode(self, value: Any) -> int:
        return 0 if value is None else self.codes[value]

    def decode(self, number: int) -> Any:
        return next((each for each, code in self.codes.items() if code == number), None)

    def checked(self, value: Any, what: str) -> Any:
        return value

    def __str__(self) -> str:
        return "a class" if any(isinstance(each, type) for each in self.members) else "a function"


@dataclass(frozen=True)
class BoolType(NumberType):
    low = 0
    high = 1

    def decode(self, number: int) -> int:
        return bool(number)

    def __str__(self) -> str:
        return "bool"


@dataclass(frozen=True)
class EnumType(NumberType):
    """An IntEnum or an IntFlag is held as its value, and a plain Enum as its position in the class."""

    cls: type[Enum]

    @cached_property
    def _values(self) -> list[int]:
        return [self.encode(member) for member in self.cls.__members__.values()] or [0]

    @cached_property
    def _by_number(self) -> dict[int, Enum]:
        return {self.encode(each): each for each in self.cls.__members__.values()}

    @cached_property
    def _positions(self) -> dict[int, int]:
        """By `id`, since a class may have its own idea of which members are equal."""
        return {key: i for i, key in enumerate(dict.fromkeys(map(id, self.cls.__members__.values())))}

    @property
    def is_coded(self) -> bool:
        return not issubclass(self.cls, int)

    @property
    def is_flag(self) -> bool:
        return issubclass(self.cls, IntFlag)

    @cached_property
    def low(self) -> int:
        return 0 if self.is_flag else min(self._values)

    @cached_property
    def high(self) -> int:
        # `~flag` sets the unnamed bits below the highest one too.
        return (
            (1 << reduce(operator.or_, self._values).bit_length()) - 1 if self.is_flag else max(self._values)
        )

    @property
    def default(self) -> int:
        """What a field holds until it is set: zero, or the first member if zero is none."""
        return 0 if self.is_flag or 0 in self._values else self._values[0]

    def encode(self, value: Any) -> int:
        return self._positions[id(value)] if self.is_coded else operator.index(value)

    def decode(self, number: int) -> Any:
        if self.is_flag:
            return self.cls(number)
        if number not in self._by_number:
            raise ValueError(f"{number} is not a valid {self}")
        return self._by_number[number]

    def checked(self, value: Any, what: str) -> Any:
        if self.is_coded and not isinstance(value, self.cls):
            raise TypeError(f"{what} is {self}, not {value!r}")
        return value if self.is_coded else super().checked(value, what)

    def __str__(self) -> str:
        return self.cls.__name__


@dataclass(frozen=True)
class OptionalType(NumberType):
    """A number or None. None is held as zero, as it is in a reference, and the numbers follow from 1."""

    inner: NumberType
    low = 0
    optional = is_coded = True

    @property
    def high(self) -> int:
        return self.inner.high - self.offset

    @property
    def offset(self) -> int:
        """What the number that is held falls short of the inner one."""
        return self.inner.low - 1

    def encode(self, value: Any) -> int:
        return 0 if value is None else self.inner.encode(value) - self.offset

    def decode(self, number: int) -> Any:
        return self.inner.decode(number + self.offset) if number else None

    def checked(self, value: Any, what: str) -> Any:
        return None if value is None else self.inner.checked(value, what)

    def __str__(self) -> str:
        return f"{self.inner} | None"


BOOL = BoolType()
