"""Lowers the expressions that make a list: comprehensions, slices, `+`, `*`, `list()` and `sorted()`.

Each fills a scratch List, whose bound is the most items that it could be given. Such a *passing* List can be
read, sorted and shortened, but cannot grow: in host mode it is Python's own list, which would never be full.
It refers to the objects that it is given, unless they are all new.
"""

import ast
import dataclasses
from collections.abc import Sequence as Values
from functools import partial
from math import prod
from typing import Any

from arduboy_sim.values.annotations import or_none
from arduboy_sim.values.types import (
    I16,
    I32,
    NONE,
    U8,
    U16,
    U32,
    ArrayType,
    OptionalType,
    PlaceType,
    TupleType,
    Type,
)

from ... import ir
from .builtins import builtin
from .cells import at_least, held_value, type_for, widest
from .choice import choose
from .constants import constant, is_sequence
from .constructors import scratch
from .conversions import LONGEST_TUPLE, as_tuple, convert, number
from .equality import compare
from .forms import Comprehension, Items, Sequence, after, again
from .guesses import HUGE, LARGE, SIGNED, traits_of
from .handing_over import is_new
from .lists import append, sort
from .loops import each_item
from .merging import is_list, mismatch
from .operators import binary
from .optionals import is_present, unwrapped
from .scope import Scope, as_written, lowers, overloads
from .sequences import backwards, loop_over, lower_iterable, most_in, range_of, sequence_of


class _Collector:
    """The type of the items is known only once all have been lowered, so each leaves a gap to be filled."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._gaps: list[tuple[ir.After, ir.Expr]] = []
        self.body: list[ir.Stmt] = []
        self.most: int | None = 0
        self.least: Type | None = None

    def take(self, item: ir.Expr, _: int = 0) -> list[ir.Stmt]:
        self._gaps.append((gap := ir.After([], constant(None)), held_value(self._scope, item)))
        return [ir.Evaluate(gap)]

    def add(self, statements: list[ir.Stmt], most: int | None) -> None:
        self.body += statements
        self.most = None if most is None or self.most is None else self.most + most

    def add_all(self, value: ir.Expr) -> None:
        if is_sequence(value) and 0 < len(value.value) <= LONGEST_TUPLE:  # type: ignore[attr-defined]
            value = as_tuple(self._scope, value)
        if isinstance(value, Items):
            self.add(
                [*value.setup, *(step for each in value.items for step in self.take(each))], len(value.items)
            )
        elif not (is_sequence(value) and not value.value):  # type: ignore[attr-defined]
            sequence = sequence_of(self._scope, value)
            setup, loop = loop_over(self._scope, sequence, self.take)
            self.add([*setup, loop], most_in(sequence))

    def _element(self) -> Type:
        scope = self._scope
        types = [_type_of_item(scope, each, _subject(each).at is not None) for _, each in self._gaps]
        types += filter(None, [_annotated(scope)])
        element = self.least or types[0]
        for each in types:
            element = widest(element, each) or scope.refuse(
                f"a list has one type on the chip, not {mismatch(element, each)}"
            )
        if element == NONE or (
            isinstance(element, TupleType)
            and any(isinstance(each, TupleType | PlaceType) for each in element.items)
        ):
            scope.refuse(
                f"a list cannot hold {element} on the chip; keep objects, numbers or tuples of numbers in it"
            )
        if isinstance(element, PlaceType) and not all(is_new(each) for _, each in self._gaps):
            if any(is_new(each) for _, each in self._gaps):
                scope.refuse(
                    "this list would have new objects beside stored ones; "
                    "add the new with append() or insert()"
                )
            return or_none(element)
        return element

    def result(self) -> ir.Expr:
        scope = self._scope
        scope.refuse_on_trial()
        scope.function.infers = True
        if self.most is None and not scope.room:
            scope.refuse(
                "the chip cannot tell how long this list may be; give it a bound, as in `List(u8, 8, ...)`"
            )
        capacity = (
            scope.room or 0 if self.most is None or (scope.room and self.most >= U8.high) else self.most
        )
        if capacity != self.most:
            scope.adapt(scope.node, "bound", partial(_bounded, capacity))
        if not self._gaps:
            return constant([])
        try:
            cls = scope.functions.package.sdk.lists.list_class(
                element := self._element(), max(capacity, 1), True
            )
        except (TypeError, ValueError) as error:
            scope.refuse(f"this list is too long: {error}")

        def fill(items: ir.Expr) -> list[ir.Stmt]:
            for gap, item in self._gaps:
                if not isinstance(element, PlaceType):
                    item = convert(scope, item, element, _subject(item))
                gap.body += append(scope, items, item)
            return self.body

        return scratch(scope, cls.__new__(cls), [], fill)


def _annotated(scope: Scope) -> Type | None:
    """Of the items, in `totals: list[i32] = [...]`."""
    statement = scope.statement
    if not (isinstance(statement, ast.AnnAssign) and scope.node in (statement, statement.value)):
        return None
    return at_least(statement.annotation, scope.namespace)


def _type_of_item(scope: Scope, item: ir.Expr, is_checked: bool) -> Type:
    """It is seldom given a type, so a number that may be large gets all the bits that there are.

    So does one that is not written anywhere, as host mode could not check it.
    """
    if isinstance(item, Items):
        return TupleType(tuple(_type_of_item(scope, each, is_checked) for each in item.items), item.named)
    if item.type == U16:
        return dataclasses.replace(U16, inferred=True)
    if item.type != ir.INT or isinstance(item, ir.Const):
        return type_for(scope, item)
    traits = traits_of(item, scope.traits)
    if traits & {HUGE, SIGNED} == {HUGE}:
        return dataclasses.replace(U32, inferred=True)
    multiplies = any(getattr(each, "operator", "") in ("*", "<<") for each in ir.walk([item]))
    if multiplies or LARGE in traits or not is_checked:
        return dataclasses.replace(I32, inferred=True)
    return type_for(scope, item)


def _subject(item: ir.Expr) -> ir.Subject:
    return as_written(item, "an item of this list")


def _bounded(capacity: int, items: Any) -> Any:
    if isinstance(items, list) and len(items) > capacity:
        raise OverflowError(f"this list has {len(items)} items, but what it is for has room for {capacity}")
    return items


@lowers(ast.ListComp)
def _comprehension(scope: Scope, node: ast.expr) -> ir.Expr:
    collector, lengths = _Collector(scope), list[int | None]()
    setup, loop = each_item(scope, node, collector.take, lengths=lengths)
    collector.add([*setup, loop], None if None in lengths else prod(filter(None, lengths)))
    return collector.result()


def _listed(scope: Scope, *values: ir.Expr) -> ir.Expr:
    collector = _Collector(scope)
    for each in values:
        collector.add_all(each)
    return collector.result()


@builtin("list")
def _list(scope: Scope, iterable: ast.expr, /) -> ir.Expr:
    if isinstance(iterable, ast.GeneratorExp):
        return _comprehension(scope, iterable)
    return _listed(scope, lower_iterable(scope, iterable))


@builtin("sorted")
def _sorted(
    scope: Scope, iterable: ast.expr, /, *, key: ast.expr | None = None, reverse: ast.expr | None = None
) -> ir.Expr:
    setup: list[ir.Stmt] = []
    items = scope.pin(_list(scope, iterable), setup)
    return (
        after([*setup, *sort(scope, items, key=key, reverse=reverse)], again(items))
        if is_list(items.type)
        else items
    )


def _is_a_list(value: ir.Expr) -> bool:
    return is_list(value.type) or (isinstance(value, ir.Const) and isinstance(value.value, list))


@overloads
def _operation(scope: Scope, operation: str, values: Values[ir.Expr]) -> ir.Expr | None:
    if operation == "list":
        return (
            _comprehension(scope, values[0].node)
            if isinstance(values[0], Comprehension)
            else _listed(scope, values[0])
        )
    if operation == "counts" and all(type(each) is int for each in values[0].value):  # type: ignore[attr-defined]
        collector = _Collector(scope)
        collector.least = dataclasses.replace(I16, inferred=True)
        collector.add_all(values[0])
        return collector.result()
    if operation == "slice" and (is_list(values[0].type) or isinstance(values[0].type, ArrayType)):
        return _listed(scope, _part_of(scope, *values))
    if all(isinstance(each, ir.Const) and not is_list(each.type) for each in values):
        return None
    if operation == "+" and all(map(_is_a_list, values)):
        setup: list[ir.Stmt] = []
        return after(setup, _listed(scope, *[scope.pin(each, setup) for each in values]))
    if operation == "*" and any(map(_is_a_list, values)):
        setup = []
        items, times = sorted((scope.pin(each, setup) for each in values), key=_is_a_list, reverse=True)
        collector = _Collector(scope)
        collector.add_all(items)
        inner, each_time = collector.body, collector.most
        rounds = range_of(scope, constant(0), number(scope, times), constant(1))
        before, loop = loop_over(scope, rounds, lambda _: inner)
        collector.body, most = [*before, loop], most_in(rounds)
        collector.most = None if most is None or each_time is None else most * each_time
        return after(setup, collector.result())
    return None


def _part_of(scope: Scope, whole: ir.Expr, start: ir.Expr, stop: ir.Expr, step: ir.Expr) -> Sequence:
    items = sequence_of(scope, whole)
    most = most_in(items)
    if start.type == stop.type == NONE and getattr(step, "value", 0) in (None, 1, -1):
        return backwards(scope, items) if step.value == -1 else items  # type: ignore[attr-defined]
    if step.type != NONE:
        scope.refuse("a slice's step can only be that of `[::-1]` on the chip; loop over the indexes")
    setup = list(items.setup)
    bounds = [scope.pin(each, setup) for each in (start, stop)]
    length = scope.pin(items.length(), setup)

    def position(bound: ir.Expr, otherwise: ir.Expr) -> ir.Expr:
        if bound.type == NONE:
            return otherwise
        if isinstance(bound.type, OptionalType):
            bound = scope.pin(choose(scope, is_present(again(bound)), unwrapped(bound), otherwise), setup)
        from_end = binary(scope, "max", binary(scope, "+", again(length), again(bound)), constant(0))
        from_start = binary(scope, "max", binary(scope, "min", again(bound), again(length)), constant(0))
        return scope.pin(choose(scope, compare(scope, "<", bound, constant(0)), from_end, from_start), setup)

    first, last = position(bounds[0], constant(0)), position(bounds[1], again(length))
    count = scope.pin(binary(scope, "max", binary(scope, "-", last, again(first)), constant(0)), setup)
    return Sequence(
        setup,
        lambda: again(count),
        lambda index: items.item(binary(scope, "+", again(first), index)),
        most=most,
    )
