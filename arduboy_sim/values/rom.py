"""Rom and RomStruct: constants in flash, which are held by reference."""

import struct
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum
from itertools import chain, repeat
from typing import Any, TypeVar, overload

from .annotations import storable_from
from .arrays import Table, has_items, listed, note_copies
from .foreign import library
from .memory import MAX_BYTES, Stored, contents, type_of
from .structs import Fields
from .types import ArrayType, IntType, RomStructType, RomType, Type, is_flat

MOST_CELLS = 4 * MAX_BYTES
"""In all the rows of one Rom, each of which is a table of its own."""

T = TypeVar("T")
E = TypeVar("E")


class RomStruct(Fields):
    """Base of records that live in flash and never change, such as sprites and levels.

    Unlike a Struct, one can be assigned to a field or an element, which then refers to it.
    """

    _descriptor_ = RomStructType

    def __init__(self, /, *values: object, **named: object) -> None:
        """A list or a tuple will do for a field that is a Rom."""

        def as_field(name: str | None, value: object) -> object:
            type_: Any = self._fields_.get(name or "")
            is_table = isinstance(type_, RomType) and isinstance(value, list | tuple)
            return Rom(type_.element, value) if is_table else value  # type: ignore[call-overload]

        names = chain(self._fields_, repeat(None))
        super().__init__(
            *map(as_field, names, values), **{key: as_field(key, each) for key, each in named.items()}
        )

    def __eq__(self, other: object) -> bool:
        """By fields, as for a frozen dataclass. Tables and structs among them count by what they hold."""
        return _holds_the_same(self, other) if type(other) is type(self) else NotImplemented

    def __hash__(self) -> int:
        return hash((type(self), *(each for _, _, each in contents(self) if isinstance(each, int | str))))


def _holds_the_same(first: Any, second: Any) -> bool:
    if first is second or not (isinstance(first, Stored) and isinstance(second, Stored)):
        return first is second or bool(first == second)
    ours, theirs = contents(first), contents(second)
    return len(ours) == len(theirs) and all(
        _holds_the_same(one, other) for (_, _, one), (_, _, other) in zip(ours, theirs, strict=True)
    )


def _is_row(cls: type) -> bool:
    return issubclass(cls, Iterable) and not issubclass(cls, str | Enum | Fields)


def _rows(element: Any, rows: list[Any]) -> "tuple[list[Rom[Any] | None], int]":
    """Each row as a Rom, and the cells of those that had to be made."""
    made: list[Any] = []
    cells = 0
    for row in rows:
        made.append(row if isinstance(row, Rom | None) else Rom(element, row))
        cells += 0 if made[-1] is row else made[-1]._cells_
        if cells > MOST_CELLS:
            raise ValueError(
                f"the rows of this Rom hold more than {MOST_CELLS:,} values, far past the chip's flash"
            )
    return made, cells


class Rom(Table[T]):
    """A constant table in flash: `Rom(i8, [3, -1, 4])`. Rows, ragged or not, make a table of Roms."""

    __slots__ = ("_cells_", "_reader_")
    _descriptor_ = RomType

    @overload
    def __init__(self, element: type[T], values: Iterable[T], /) -> None: ...
    @overload
    def __init__(self: "Rom[Rom[E]]", element: type[E], values: Iterable[Iterable[E]], /) -> None: ...
    @overload
    def __init__(
        self: "Rom[Rom[Rom[E]]]", element: type[E], values: Iterable[Iterable[Iterable[E]]], /
    ) -> None: ...

    def __init__(self, element: Any, values: Any, /) -> None:
        if not has_items(values):
            raise TypeError("a Rom is made from its values, as in Rom(u8, [1, 2, 3])")
        items = listed(values)
        self._cells_, classes = len(items), set(map(type, items))
        type_ = None if element is Rom else storable_from(element)
        if type_ is not None and not isinstance(type_, ArrayType) and not is_flat(type_):
            raise TypeError(f"a Rom cannot hold {type_}; write a plain tuple of them, or use a RomStruct")
        if isinstance(type_, ArrayType):
            raise TypeError(
                "for a grid in flash give the cells' type and rows of values: Rom(u8, [[1], [2]])"
            )
        if type_ is None or isinstance(type_, RomType) or any(map(_is_row, classes)):
            inner: Any = type_.element if isinstance(type_, RomType) else element
            items, inside = _rows(inner, items)
            self._cells_ += inside
            type_ = _common_type([type_of(row) for row in items if row is not None] or [type_])
        self._create_(type_, len(items))
        self._reader_ = getattr(library(), f"rom_{type_}") if isinstance(type_, IntType) else None
        if isinstance(type_, IntType) and classes == {int}:
            with suppress(struct.error):  # the loop below names the value that does not fit
                self._view_[:] = struct.pack(f"<{len(items)}{type_.code}", *items)
                return
        for index, value in enumerate(items):
            try:
                self._store_(index, value)
            except (TypeError, OverflowError) as error:
                raise type(error)(f"element {index} of this Rom: {error}") from None
        note_copies(items, self)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: Any) -> Any:
        if self._reader_ is None or isinstance(index, slice):
            return super().__getitem__(index)
        return self._reader_(self._pointer_, self._position_(index))


def _common_type(rows: list[Any]) -> Type:
    """The type of all these rows. It keeps a length where they agree on one."""
    if all(row == rows[0] for row in rows) and rows[0] is not None:
        first: Type = rows[0]
        return first
    if not all(isinstance(row, RomType) for row in rows):
        raise TypeError("the rows of a Rom must all hold the same type")
    lengths = {row.length for row in rows}
    return RomType(_common_type([row.element for row in rows]), lengths.pop() if len(lengths) == 1 else None)
