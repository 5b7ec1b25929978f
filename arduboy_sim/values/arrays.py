"""Array, a row of elements in RAM, and what it shares with Rom and with Struct."""

import operator
import typing
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from enum import Enum
from functools import cache
from itertools import islice
from types import GenericAlias
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeGuard, TypeVar, overload

from .annotations import storable_from
from .memory import (
    MAX_BYTES,
    Stored,
    check_reference,
    check_size,
    is_in_flash,
    reader,
    take_in,
    type_of,
    unset_value,
    writer,
)
from .objects import checked, is_plain_class, is_stored, retire
from .types import (
    HOST,
    U8,
    ArrayType,
    EnumType,
    IntType,
    NumberType,
    PlaceType,
    ReferenceType,
    RomType,
    StructType,
    TupleType,
    Type,
    accepts,
    holds_references,
    is_flat,
)

T = TypeVar("T")


_HARMLESS = ("__init__", "__new__", "__repr__", "__str__")  # to override in a subclass of Array or Rom

COPY_WATCHER: ContextVar[Callable[[Stored, Stored], None]] = ContextVar("COPY_WATCHER")
"""While it is set, it is told of each place that a constructor copies, and of the new object."""


def note_copies(values: Iterable[object], owner: Stored) -> None:
    if watcher := COPY_WATCHER.get(None):
        for each in values:
            if isinstance(each, Stored) and not is_in_flash(each):
                watcher(each, owner)


def class_of_place(type_: PlaceType) -> type[Stored]:
    return type_.cls if isinstance(type_, StructType) else Array


def default_of(type_: Type) -> Any:
    """The first value of a field or an element that is given none; None if zeroed memory says it all."""
    if isinstance(type_, PlaceType) and type_.optional:
        return None
    if isinstance(type_, StructType):
        return type_.cls() if is_plain_class(type_.cls) else type_.cls.__new__(type_.cls)
    if isinstance(type_, TupleType):
        zeros = [
            each.decode(0) if isinstance(each, NumberType) and default_of(each) is None else default_of(each)
            for each in type_.items
        ]
        return checked(type_, tuple(zeros), "the tuple")
    if isinstance(type_, EnumType):
        return type_.default or None
    return unset_value(type_)


def copy_place(target: Stored, source: Any, what: str = "what is copied") -> None:
    """`copy_from` as the chip does it, whatever a subclass has made of that name."""
    if isinstance(target, Array) and not (isinstance(source, Array) and source._type_ == target._type_):
        values = list(source)
        if len(values) != len(target):
            raise ValueError(f"cannot copy {len(values)} elements into {target._type_}")
        for index, value in enumerate(values):
            target._store_(index, value)
        return
    check_reference(target._type_, source, what)
    if target._allocation_.boxed or source._allocation_.boxed:
        _require_bytes(target, source)
    target._view_[:] = source._view_
    target._allocation_.referents.update(source._allocation_.referents)


def _require_bytes(*places: Any) -> None:
    for place in places:
        parts = place._parts_.values() if isinstance(place._parts_, dict) else place._parts_
        for part in parts if isinstance(place._parts_, dict | list) else ():
            if not is_stored(part) or part._allocation_ is not place._allocation_:
                raise TypeError(f"this {place._type_} cannot be copied, as it has other objects in it")
            _require_bytes(part)


def exchange(first: Stored, second: Stored) -> None:
    held = bytes(first._view_)
    copy_place(first, second, "what is swapped")
    second._view_[:] = held
    second._allocation_.referents.update(first._allocation_.referents)


def is_cell_of_grid(array: ArrayType, value: Type | None) -> bool:
    """Whether `fill` puts such a value into each cell of each row, rather than taking it for a row."""
    cell = array.element
    while isinstance(cell, ArrayType):
        cell = cell.element
    is_row = isinstance(value, ArrayType | RomType) and not accepts(cell, value)
    return isinstance(array.element, ArrayType) and not is_row


def has_items(value: object) -> TypeGuard[Iterable[Any]]:
    """A flag can be looped over, but is one value."""
    return isinstance(value, Iterable) and not isinstance(value, Enum)


def listed(values: Iterable[Any]) -> list[Any]:
    """Reads no more values than a table could hold."""
    items = list(islice(values, MAX_BYTES + 1))
    if len(items) > MAX_BYTES:
        raise ValueError(
            f"this has more than {MAX_BYTES:,} elements, and one table takes at most so many bytes"
        )
    return items


@cache
def _element_access(type_: NumberType) -> tuple[Any, Any]:
    return reader(type_), writer(type_, "the element")


class Table(Stored, Generic[T]):
    """What Array and Rom share: a fixed number of elements of one type."""

    __slots__ = ("_length_", "_read_", "_stride_", "_write_")
    _descriptor_: ClassVar[Any]

    if not TYPE_CHECKING:
        __class_getitem__ = classmethod(GenericAlias)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        methods = [key for key, each in vars(cls).items() if callable(each) and key not in _HARMLESS]
        if "_descriptor_" not in vars(cls) and (taken := [key for key in methods if hasattr(Array, key)]):
            raise TypeError(f"{cls.__name__}.{taken[0]} would not be called on the chip; choose another name")

    def _create_(self, element: Type, length: int) -> None:
        type_ = self._descriptor_(element, length)
        check_size(type_, length * element.size())
        self._allocate_(type_, length * element.size(HOST) if is_flat(element) else 0)

    def _divide_(self) -> None:
        element, self._length_ = self._type_.element, self._type_.length
        self._stride_: int = element.size(HOST) if is_flat(element) else 0
        self._parts_ = None
        if not self._stride_:
            self._parts_, self._allocation_.boxed = [None] * self._length_, True
        elif isinstance(element, IntType):
            self._parts_ = self._view_.cast(typing.cast(Any, element.code))
            self._read_, self._write_ = _element_access(element)
        elif isinstance(element, NumberType | ReferenceType):
            self._read_, self._write_ = reader(element), writer(element, "the element")
        else:
            cls = class_of_place(element)
            self._parts_ = [self._part_(cls, element, i * self._stride_, i) for i in range(self._length_)]

    def _position_(self, index: int) -> int:
        """The element that an index means, counting a negative one from the end."""
        if not -self._length_ <= operator.index(index) < self._length_:
            raise IndexError(f"index {index} is outside the {self._length_} elements of this {self._type_}")
        return index + self._length_ if index < 0 else index

    def _store_(self, index: int, value: Any) -> None:
        """A struct of the elements' own class is copied, if bytes are all that it has."""
        element = self._type_.element
        if not isinstance(self._parts_, list):
            self._write_(self, index * self._stride_, value)
        elif self._stride_ and (type_of(value) == element or not isinstance(element, StructType)):
            copy_place(self._parts_[index], value)
        else:
            self._keep_(index, value)

    def _keep_(self, index: int, value: Any) -> None:
        element = self._type_.element
        if isinstance(element, TupleType) or element.optional:
            self._parts_[index] = None if value is None else checked(element, value, "the element")
        else:
            take_in(self, index, element, index * self._stride_, value, "an element")

    def __len__(self) -> int:
        length: int = self._length_
        return length

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        if not 0 <= index < self._length_:
            index = self._position_(index)
        return self._read_(self, index * self._stride_) if self._parts_ is None else self._parts_[index]

    def __iter__(self) -> Iterator[T]:
        return map(self.__getitem__, range(self._length_)) if self._parts_ is None else iter(self._parts_)

    def __reversed__(self) -> Iterator[T]:
        return map(self.__getitem__, reversed(range(self._length_)))

    def __contains__(self, value: object) -> bool:
        return value in list(self)

    def count(self, value: T) -> int:
        return list(self).count(value)

    def index(self, value: T) -> int:
        """Of the first element that equals `value`. There must be one."""
        return list(self).index(value)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._type_.element}, {list(self)!r})"


class Array(Table[T]):
    """A fixed number of elements in RAM.

    `Array(u8, 16)` is sixteen zeros, `Array(u8, [1, 2, 3])` has first values, and
    `Array(Array(u8, 10), 20)` is a grid of twenty rows.
    """

    __slots__ = ()
    _descriptor_ = ArrayType

    @overload
    def __init__(self, element: type[T], length: int | Iterable[T], /) -> None: ...
    @overload
    def __init__(self, element: T, length: int, /) -> None: ...

    def __init__(self, element: Any, length: Any, /) -> None:
        type_: Type
        first: Any
        if isinstance(element, Stored) and isinstance(element._type_, PlaceType):
            type_, first = element._type_, element
        else:
            type_ = storable_from(element)
            first = default_of(type_) if is_flat(type_) else None
        if isinstance(type_, ArrayType) and type_.length is None:
            raise TypeError("give the rows of a grid their length, as in Array(Array(u8, 10), 20)")
        values = listed(length) if has_items(length) else None
        count = operator.index(length) if values is None else len(values)
        if count < 1:
            raise ValueError(f"an Array needs at least one element, not {count}")
        self._create_(type_, count)
        if values is None and not is_flat(type_):
            values = [_another(type_, first) for _ in range(count)]
        if values is not None or first is not None:
            copy_place(self, [first] * count if values is None else values)
        note_copies((each for each in values or () if getattr(each, "_parent_", None) is not self), self)

    @classmethod
    def _vacant_(cls, element: Type, length: int) -> "Array[Any]":
        """One whose elements are None until they are set, if they are more than bytes."""
        array: Array[Any] = object.__new__(cls)
        array._create_(element, length)
        return array

    def _blank_(self) -> "Array[Any]":
        """Another like this one, for a struct of which this is a default."""
        element = self._type_.element
        if all(each is None for each in self):
            return self._vacant_(element, len(self))
        if isinstance(element, TupleType) or element.optional:
            return Array(element, list(self))
        return Array(self[0] if isinstance(element, ArrayType) else element, len(self))

    def __setitem__(self, index: int, value: T) -> None:
        if not 0 <= index < self._length_:
            index = self._position_(index)
        if isinstance(self._parts_, list):
            self._keep_(index, value)
        else:
            self._write_(self, index * self._stride_, value)

    def fill(self, value: Any) -> None:
        """Sets every element, or every cell of a grid, to `value`. A struct is copied."""
        if is_cell_of_grid(self._type_, type_of(value)):
            for row in self._parts_:
                row.fill(value)
        elif not self._stride_:
            for index in range(self._length_):
                self._keep_(index, value)
        else:
            self._store_(0, value)
            self._view_[:] = bytes(self._view_[: self._stride_]) * self._length_

    def swap(self, first: int, second: int) -> None:
        """Exchanges the elements at two indexes."""
        if isinstance(element := self._type_.element, PlaceType) and not element.optional:
            exchange(self._parts_[self._position_(first)], self._parts_[self._position_(second)])
        else:
            self[first], self[second] = self[second], self[first]

    def sort(self, *, key: Callable[[T], Any] | None = None, reverse: bool = False) -> None:
        """As a list's. A struct that changes places is a new one afterwards."""
        ordered = sorted(self, key=key, reverse=reverse)  # type: ignore[type-var, arg-type]
        if not (isinstance(self._parts_, list) and self._stride_):
            copy_place(self, ordered)
            return
        self._view_[:] = b"".join(typing.cast(Stored, each)._view_ for each in ordered)
        for index, old in enumerate(list(self._parts_)):
            if ordered[index] is not old:
                self._parts_[index] = self._part_(type(old), old._type_, index * self._stride_, index)
                retire(old)

    def copy_from(self, other: Iterable[Any]) -> None:
        """Gives every element the value that it has in an Array or a Rom of the same length."""
        copy_place(self, other)


def _another(type_: Type, sample: Any) -> Any:
    """A first element that is more than bytes."""
    if isinstance(sample, Array):
        return sample._blank_()
    if sample is not None:
        raise TypeError(f"a {type_} cannot be copied; make each one, as in [{type_}() for _ in range(8)]")
    return default_of(type_)


def raw_bytes(place: Stored) -> Array[int]:
    """A struct's or an array's memory as an Array of u8. Call it at module level."""
    if not is_flat(place._type_) or place._allocation_.boxed:
        raise TypeError(f"{place._type_} has other objects in it; keep just numbers in a Struct of their own")
    if holds_references(place._type_):
        raise TypeError(
            f"{place._type_} holds a str, a sprite or a Rom, whose address changes with each build"
        )
    view: Array[int] = place._part_(Array, ArrayType(U8, place._type_.size()), 0, None)
    return view
