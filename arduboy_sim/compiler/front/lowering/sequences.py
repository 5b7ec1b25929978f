"""All that can be looped over or searched, seen as a length and a way to get each item.

The chip has no iterator objects. A loop counts an index, and a `Sequence` says how to get the item there. So
`reversed`, `zip` and `enumerate` only wrap that function:

    for a, b in zip(xs, ys)     ->      for i in range(min(len(xs), len(ys))): a, b = xs[i], ys[i]
"""

import ast
from collections.abc import Callable
from enum import EnumMeta
from typing import Any

from arduboy_sim.values import Array
from arduboy_sim.values.memory import type_of
from arduboy_sim.values.objects import is_plain_class, settle
from arduboy_sim.values.types import TEXT, ArrayType, EnumType, IntType, PlaceType, RomType

from ... import ir
from ..first_state import note_kind
from .choice import pick
from .constants import at_run_time, constant, enlisted, is_sequence
from .conversions import LONGEST_TUPLE, as_tuple, element_of, is_record, length_of, loaded
from .forms import Items, Sequence, after, again
from .guesses import WIDE, traits_of
from .merging import class_in, is_list, mixture
from .operators import binary
from .scope import Scope, node_of
from .tables import as_table, for_each_member, items_of


def lower_iterable(scope: Scope, node: ast.expr, ordered: bool = True) -> ir.Expr:
    """Where they are only looked through, a list display and a set display are as good as a tuple."""
    if isinstance(node, ast.List) or (isinstance(node, ast.Set) and not ordered):
        node = ast.copy_location(ast.Tuple(node.elts, ast.Load()), node)
    return scope.lower(node)


def most_of(scope: Scope, number: ir.Expr) -> int | None:
    """The most that a number can be, where that is plain to see and is small."""
    match number:
        case ir.Const(value=int(known)):
            return known
        case ir.After():
            return most_of(scope, number.result)
        case ir.Field() if is_list(number.base.type):
            return int(class_in(number.base).capacity)
        case ir.Read(variable=ir.Local() as local) if local in scope.counts_below:
            return scope.counts_below[local] - 1
        case ir.Binary(operator="%" | "&" | "min", right=ir.Const(value=int(limit))) if limit > 0:
            return limit - (number.operator == "%")
        case ir.Binary(operator="+" | "-", right=ir.Const(value=int(amount))) if (
            most := most_of(scope, number.left)
        ) is not None:
            return most + (amount if number.operator == "+" else -amount)
    return number.type.high if isinstance(number.type, IntType) and number.type.bits == 8 else None


def range_of(scope: Scope, start: ir.Expr, stop: ir.Expr, step: ir.Expr) -> Sequence:
    setup: list[ir.Stmt] = []
    rises = isinstance(start, ir.Const) and start.value >= 0 and isinstance(step, ir.Const) and step.value > 0
    most = most_of(scope, stop) if rises and not isinstance(stop, ir.Const) else None
    if not isinstance(step, ir.Const):
        step = ir.Check(step, ir.NotZero(), ir.Subject("the step"))
    start, stop, step = (scope.pin(each, setup, stable_locals=False) for each in (start, stop, step))
    if isinstance(step, ir.Const) and step.value == 0:
        scope.refuse("the step of a range cannot be zero")

    def length() -> ir.Expr:
        if isinstance(step, ir.Const) and step.value == 1:
            steps = binary(scope, "-", again(stop), again(start))
        else:  # rounds up
            behind = binary(scope, "//", binary(scope, "-", again(start), again(stop)), again(step))
            steps = binary(scope, "-", constant(0), behind)
        return binary(scope, "max", steps, constant(0))

    def item(index: ir.Expr) -> ir.Expr:
        return binary(scope, "+", binary(scope, "*", index, again(step)), again(start))

    return Sequence(setup, length, item, (start, stop, step), most=most)


def sequence_of(scope: Scope, value: ir.Expr) -> Sequence:
    if isinstance(
        found := value if isinstance(value, Sequence) else scope.overloaded("sequence", value), Sequence
    ):
        return found
    if isinstance(value, ir.Const) and isinstance(value.value, range):
        return range_of(scope, *map(constant, (value.value.start, value.value.stop, value.value.step)))
    if isinstance(value, ir.Const) and isinstance(value.value, EnumMeta | dict):
        value = constant(tuple(items_of(scope, value.value)))
    if isinstance(value, ir.Const) and is_sequence(value):
        items = items_of(scope, value.value)
        if row := _row_of_objects(scope, value.value, items):
            return sequence_of(scope, constant(row))
        in_ram = any(map(_is_in_ram, items))
        only_none = 0 < len(items) <= LONGEST_TUPLE and all(each is None for each in items)
        value = as_tuple(scope, value) if in_ram or only_none else as_table(scope, value)
    setup: list[ir.Stmt] = []
    if isinstance(value, Items) or is_record(value.type):
        pinned = scope.pin(as_tuple(scope, value), setup, stable_locals=False)
        assert isinstance(pinned, Items)
        return Sequence(
            setup, lambda: constant(len(pinned.items)), lambda index: pick(scope, pinned.items, index)
        )
    if not (at_run_time(scope, value).type == TEXT or isinstance(value.type, ArrayType | RomType)):
        scope.refuse(
            f"{value.type} has no items; a range, an Array, a Rom, a tuple or a str does", node_of(value)
        )
    table = scope.pin(value, setup, stable_locals=False)
    return Sequence(
        setup, lambda: length_of(again(table)), lambda index: loaded(scope, element_of(again(table), index))
    )


def _is_in_ram(item: object) -> bool:
    if isinstance(item, tuple):
        return any(map(_is_in_ram, item))
    return is_plain_class(type(item)) or isinstance(type_of(item), PlaceType)


def _row_of_objects(scope: Scope, constants: object, items: list[Any]) -> Any:
    """A constant list of objects of plain classes becomes their home, unless one has a home already."""
    facts = scope.functions.facts
    if id(constants) not in facts.rows and id(constants) in facts.first.seen:
        are_free = all(is_plain_class(type(each)) and not getattr(each, "_homed_", False) for each in items)
        if are_free and len(items) == len(set(map(id, items))) > 1:
            types = [enlisted(scope, type(each)) for each in items]
            element = mixture((each.cls for each in types), types[0])
            facts.changed |= not element.kinds and note_kind(element.cls, [element.cls])
            row = facts.rows[id(constants)] = Array._vacant_(element, len(items))
            for index, each in enumerate(items):
                row._parts_[index] = each
                settle(each, row, index)
    return facts.rows.get(id(constants))


def backwards(scope: Scope, sequence: Sequence) -> Sequence:
    match sequence.bounds:
        case (start, stop, ir.Const(value=1)):
            last, before = (binary(scope, "-", again(each), constant(1)) for each in (stop, start))
            result = range_of(scope, last, before, constant(-1))
            result.setup[:0] = sequence.setup
            return result
    setup = list(sequence.setup)
    length = scope.pin(sequence.length(), setup)

    def item(index: ir.Expr) -> ir.Expr:
        return sequence.item(binary(scope, "-", binary(scope, "-", again(length), constant(1)), index))

    return Sequence(setup, lambda: again(length), item, most=most_in(sequence))


def most_in(sequence: Sequence) -> int | None:
    """The most items that it can have, if that is known."""
    if sequence.most is not None or sequence.step:
        return sequence.most and max(sequence.most, 0)
    length = sequence.length()
    return int(length.value) if isinstance(length, ir.Const) else None


def zipped(scope: Scope, sequences: list[Sequence]) -> Sequence:
    if any(each.step for each in sequences):
        scope.refuse("zip() cannot take a generator on the chip; loop over it with enumerate()")

    def length() -> ir.Expr:
        shortest = sequences[0].length()
        for each in sequences[1:]:
            shortest = binary(scope, "min", shortest, each.length())
        return shortest

    setup = [statement for each in sequences for statement in each.setup]
    return Sequence(
        setup,
        length,
        lambda index: Items([each.item(again(index)) for each in sequences]),
        is_iterator=True,
        live=any(each.live for each in sequences),
        most=min((each for each in map(most_in, sequences) if each is not None), default=None),
    )


def loop_over(
    scope: Scope, sequence: Sequence, body: Callable[[ir.Expr], list[ir.Stmt]], name: str = "i"
) -> tuple[list[ir.Stmt], ir.For]:
    """A loop that runs `body(item)`, and the statements that must come before it."""
    setup, counter = list(sequence.setup), scope.temporary(ir.INT, name)
    if sequence.bounds:
        start, stop, step = map(again, sequence.bounds)
        traits = traits_of(start, scope.traits) | traits_of(stop, scope.traits)
        scope.traits[counter] = traits if WIDE in traits else frozenset()
        if getattr(step, "value", 0) > 0 and (below := sequence.most or most_of(scope, stop)):
            scope.counts_below[counter] = below
        return setup, ir.For(counter, start, stop, step, body(ir.Read(counter)), [])
    stop = sequence.length()
    if sequence.step:
        items = [ir.If(ir.Not(sequence.step), [ir.Break()], []), *body(sequence.item(ir.Read(counter)))]
        return setup, ir.For(counter, constant(0), stop, constant(1), items, [])
    if sequence.live and not all(isinstance(each, ir.Expr) for each in ir.walk([stop])):
        scope.refuse("zip() cannot take a List and this together; loop over the List with enumerate()")
    stop = stop if sequence.live else scope.pin(stop, setup)
    return setup, ir.For(counter, constant(0), stop, constant(1), body(sequence.item(ir.Read(counter))), [])


def of_member(
    scope: Scope, member: ir.Expr, enum: EnumType, what: str, function: Callable[[Any], Any]
) -> ir.Expr:
    """`function(member)`, from a table that Python fills now."""
    items = sequence_of(scope, for_each_member(scope, enum, what, function))
    return after(items.setup, items.item(binary(scope, "-", ir.Convert(ir.INT, member), constant(enum.low))))
