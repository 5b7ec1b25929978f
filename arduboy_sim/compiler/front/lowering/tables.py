"""Constant tuples, lists and the like as tables in flash.

A constant becomes a table only when the running cart looks into it, as with `SPEEDS[level]`. The table gets
the narrowest type that holds every item:

    (1, 2, 300)                 a Rom of u16
    ((1, 2), (3, 4, 5))         a Rom of Roms
    (("Bat", 3), ("Rat", 1))    a Rom of records, with a field for each column
"""

import dataclasses
import inspect
from collections import namedtuple
from collections.abc import Callable, Hashable
from enum import Enum
from typing import Any

from arduboy_sim.values import Rom, RomStruct, Struct
from arduboy_sim.values.annotations import or_none
from arduboy_sim.values.arrays import listed
from arduboy_sim.values.objects import is_private
from arduboy_sim.values.rom import MOST_CELLS
from arduboy_sim.values.types import FIXED16_16, EnumType, Type, narrowest

from ... import ir
from .constants import SEQUENCES, constant, why_static
from .folding import work_out
from .merging import common_type
from .scope import Scope, node_of
from .specials import overrides, refuse_methods_of
from .steps import point_of

_MOST_MEMBERS = 256
_GETTER: Any = type(vars(namedtuple("Pair", "first second"))["first"])  # of any NamedTuple's field


def is_member(scope: Scope, value: object) -> bool:
    """Whether it is a function, a method or a class that can be a value while the cart runs."""
    if isinstance(value, type):
        return is_private(value) and not issubclass(value, Enum)
    return scope.functions.is_compilable(getattr(value, "__func__", value))


def builtin_class(sequence: object) -> type:
    return next(each for each in SEQUENCES if isinstance(sequence, each))


def _stands_for(sequence: object) -> type:
    """`object` keeps the built-in methods from being taken for a subclass's own."""
    own = (name for name in ("count", "index") if inspect.isfunction(getattr(type(sequence), name)))
    return object if any(overrides(type(sequence), name) for name in own) else builtin_class(sequence)


def items_of(scope: Scope, container: Any) -> list[Any]:
    """Of a constant sequence, set or dict, if it behaves as the built-in one does."""
    refuse_methods_of(scope, "items", type(container))
    try:
        return listed(container)
    except ValueError as error:
        scope.refuse(f"this cannot become a table in flash: {error}")


def as_table(scope: Scope, value: ir.Const) -> ir.Const:
    """A constant sequence as a Rom. Rows become Roms too, or records if they mix types."""
    try:
        return constant(table_for(scope, value.value))
    except (TypeError, ValueError, OverflowError) as error:
        scope.refuse(f"this cannot become a table in flash: {error}", node_of(value))


def table_for(scope: Scope, sequence: Any) -> Rom[Any]:
    """Raises TypeError, ValueError or OverflowError if its items cannot go into one."""
    tables = scope.functions.tables
    if id(sequence) not in tables:
        items = items_of(scope, sequence)
        # Equal tuples of numbers and strs share a table. The classes count too, as `True == 1`.
        is_flat = type(sequence) is not list and all(
            type(each) in (int, bool, str) or isinstance(each, Enum) for each in items
        )
        spelling = ((type(each), id(each) if isinstance(each, Enum) else each) for each in items)
        key: Hashable = (type(sequence), *spelling) if is_flat else id(sequence)
        rom = tables[key][1] if key in tables else _rom(_stands_for(sequence), *_column(scope, items))
        tables[key] = tables[id(sequence)] = sequence, rom
    table: Rom[Any] = tables[id(sequence)][1]
    return table


def _rom(stands_for: type, element: Type, values: list[Any]) -> Rom[Any]:
    rom: Rom[Any] = Rom(element, values)  # type: ignore[call-overload]
    rom._type_ = dataclasses.replace(rom._type_, element=element, stands_for=stands_for)
    return rom


def _column(scope: Scope, values: list[Any]) -> tuple[Type, list[Any]]:
    """One type for all these values, and the values as that type."""
    classes = set(map(type, values))
    present = [each for each in values if each is not None]
    if present and all(is_member(scope, each) for each in present):
        return scope.functions.facts.choice(values), values
    if float in classes and classes <= {float, int}:
        near = [FIXED16_16.checked(each, "a table") for each in values]
        return ir.Fraction(32, max(map(point_of, near)), exact=near == values), near
    if present and len(present) < len(values) and isinstance(present[0], int | str | Enum | RomStruct):
        return or_none(_column(scope, present)[0]), values
    if classes <= {int} or (
        all(isinstance(each, int) for each in values) and len({constant(each).type for each in values}) > 1
    ):
        integer = narrowest(min(values, default=0), max(values, default=0))
        if integer is None:
            raise OverflowError("its numbers do not fit 32 bits")
        return dataclasses.replace(integer, mixed_with=frozenset(classes - {int})), values
    if len(classes) == 1 and isinstance(values[0], bool | Enum | str | RomStruct):
        return _runnable(values[0]), values
    if all(isinstance(each, SEQUENCES) for each in values):
        return _rows(scope, values)
    if all(isinstance(each, Rom) for each in values):
        return _of_roms(values), values
    if any(isinstance(each, Struct) for each in values):
        raise TypeError("its structs are in RAM; use an Array, or a Rom if they never change")
    types = {str(_runnable(each)) for each in values}
    raise TypeError(f"it mixes {' and '.join(sorted(types))}; give all items one type")


def _runnable(value: Any) -> Type:
    if isinstance(type_ := constant(value).type, ir.StaticType):
        raise TypeError(why_static(value, type_))
    return type_


def _of_roms(roms: list[Rom[Any]]) -> Type:
    shared: Type | None = roms[0]._type_
    for each in roms:
        shared = shared and common_type(shared, each._type_)
    if shared is None:
        raise TypeError("the rows of a Rom must all hold the same type")
    return shared


def _rows(scope: Scope, rows: list[Any]) -> tuple[Type, list[Any]]:
    if sum(map(len, rows)) > MOST_CELLS:
        raise ValueError(f"its rows hold more than {MOST_CELLS:,} values, far past the chip's flash")
    names = _field_names(rows)
    cells = [cell for row in rows for cell in items_of(scope, row)]
    kinds = {SEQUENCES if isinstance(cell, SEQUENCES) else type(cell) for cell in cells}
    are_alike = len(kinds) <= 1 and not (kinds == {int} and narrowest(min(cells), max(cells)) is None)
    if len({len(row) for row in rows}) > 1 or (names is None and are_alike):
        element, converted = _column(scope, cells)
        remaining = iter(converted)
        roms = [_rom(_stands_for(row), element, [next(remaining) for _ in row]) for row in rows]
        return _of_roms(roms), roms
    columns = [_column(scope, list(column)) for column in zip(*rows, strict=True)]
    fields = dict(
        zip(names or [f"item{i}" for i in range(len(columns))], (each for each, _ in columns), strict=True)
    )
    builtin = set(map(_stands_for, rows))
    stands_for = builtin.pop() if len(builtin) == 1 else object
    named = type(rows[0]) if names and len(set(map(type, rows))) == 1 else None
    record: Any = type(
        type(rows[0]).__name__,
        (Struct,),
        {"__annotations__": fields, "_stands_for_": stands_for, "_named_": named},
    )
    values = [record(*row) for row in zip(*(values for _, values in columns), strict=True)]
    return values[0]._type_, values


def _field_names(rows: list[Any]) -> list[str] | None:
    """Of NamedTuples. A field that a subclass has given another meaning keeps no name."""
    samples = {type(row): row for row in rows}.values()
    namings = {getattr(row, "_fields", None) for row in samples}
    if (
        len(namings) > 1
        or None in namings
        or any(overrides(type(row), "__getattribute__") for row in samples)
    ):
        return None

    def is_item(name: str, index: int) -> bool:
        getters = (inspect.getattr_static(type(row), name, None) for row in samples)
        return all(isinstance(each, _GETTER) and each.__reduce__()[1][0] == index for each in getters)

    return [name if is_item(name, i) else f"item{i}" for i, name in enumerate(namings.pop() or ())]


def for_each_member(scope: Scope, enum: EnumType, what: str, function: Callable[[Any], Any]) -> ir.Const:
    """What `function` gives for each member, as a tuple that starts at the enum's lowest number."""
    if enum.high - enum.low >= _MOST_MEMBERS:
        scope.refuse(f"{what} of {enum} would not fit a table; choose with `match`")
    numbers = range(enum.low, enum.high + 1)
    members = map(enum.cls, numbers) if enum.is_flag else enum.cls.__members__.values()
    results = work_out(scope, lambda: {enum.encode(each): function(each) for each in members})
    return constant(tuple(results.get(each, results[enum.low]) for each in numbers))
