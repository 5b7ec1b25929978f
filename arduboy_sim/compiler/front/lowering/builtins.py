"""Lowers the built-in functions that the cart language has."""

import ast
import builtins
import dataclasses
import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from arduboy_sim.values.objects import is_stored
from arduboy_sim.values.types import TEXT

from ... import ir
from .constants import constant
from .conversions import named_class, number, truth
from .dropped import lower_debugging_call
from .folding import fold
from .forms import Items, Sequence, after, again
from .letters import code_point
from .operators import binary
from .scope import Scope
from .sequences import backwards, lower_iterable, range_of, sequence_of, zipped
from .specials import refuse_methods_of, refuse_special_methods
from .subscripts import item_of
from .texts import as_text, character

Lowering = Callable[[Scope, ast.Call], ir.Expr]
BUILTINS: dict[str, Lowering] = {}


def builtin(name: str) -> Callable[[Callable[..., ir.Expr]], Callable[..., ir.Expr]]:
    """Registers a function that takes the scope, then the syntax of the built-in's own arguments."""

    def register(lower: Callable[..., ir.Expr]) -> Callable[..., ir.Expr]:
        def call(scope: Scope, node: ast.Call) -> ir.Expr:
            named = {str(each.arg): each.value for each in node.keywords}
            try:
                in_order = inspect.signature(lower).bind(scope, *node.args, **named).arguments
            except TypeError as error:
                scope.refuse(f"{name}() on the chip: {error}; write a loop for anything more")
            if [each for each in in_order if each in named] != list(named):
                scope.refuse(f"give the arguments of {name}() in their usual order")
            return lower(scope, *node.args, **named)

        BUILTINS[name] = call
        return lower

    return register


def _of_one_value(name: str, lower: Callable[[Scope, ir.Expr], ir.Expr]) -> None:
    @builtin(name)
    def call(scope: Scope, node: ast.expr, /) -> ir.Expr:
        value = scope.lower(node)
        if result := scope.overloaded(name, value):
            return result
        if isinstance(value, ir.Const) and (name == "len" or not is_stored(value.value)):
            return fold(scope, getattr(builtins, name), value)
        if name in ("abs", "int"):
            refuse_special_methods(scope, name, value)
        return lower(scope, value)


def _length(scope: Scope, value: ir.Expr) -> ir.Expr:
    sequence = _with_length(scope, sequence_of(scope, value))
    length = sequence.length()
    return (
        length if isinstance(length, ir.Const) and not ir.has_effect(value) else after(sequence.setup, length)
    )


def _with_length(scope: Scope, sequence: Sequence) -> Sequence:
    if sequence.is_iterator:
        scope.refuse("in Python an iterator has no length and no end to start from; loop over the indexes")
    return sequence


def _code(scope: Scope, value: ir.Expr) -> ir.Expr:
    if value.type not in (TEXT, ir.CHAR):
        scope.refuse(f"ord() takes a character, not {value.type}")
    return code_point(scope, item_of(scope, value, constant(0)) if value.type == TEXT else value)


_of_one_value("abs", lambda scope, value: ir.Unary("abs", number(scope, value)))
_of_one_value("bool", truth)
_of_one_value("chr", lambda scope, value: character(scope, number(scope, value)))
_of_one_value("int", lambda scope, value: ir.Convert(ir.INT, number(scope, value)))
_of_one_value("len", _length)
_of_one_value("ord", _code)
_of_one_value("round", lambda scope, value: ir.Convert(ir.INT, number(scope, value)))
_of_one_value("str", as_text)


@builtin("divmod")
def _divmod(scope: Scope, dividend: ast.expr, divisor: ast.expr, /) -> ir.Expr:
    setup: list[ir.Stmt] = []
    left, right = (scope.pin(scope.lower(each), setup) for each in (dividend, divisor))
    refuse_special_methods(scope, "divmod", left, right)
    return Items([binary(scope, "//", left, right), binary(scope, "%", again(left), again(right))], setup)


@builtin("range")
def _range(
    scope: Scope, first: ast.expr, stop: ast.expr | None = None, step: ast.expr | None = None, /
) -> ir.Expr:
    values: list[Any] = [number(scope, scope.lower(each)) for each in (first, stop, step) if each]
    if all(isinstance(each, ir.Const) for each in values):
        return fold(scope, range, *values)
    return range_of(
        scope, *([constant(0), *values] if stop is None else values), *[constant(1)] * (step is None)
    )


def _sequence(scope: Scope, node: ast.expr) -> Sequence:
    return sequence_of(scope, lower_iterable(scope, node))


@builtin("reversed")
def _reversed(scope: Scope, iterable: ast.expr, /) -> ir.Expr:
    value = lower_iterable(scope, iterable)
    if cls := named_class(value):
        for name in ("reversed", "getitem", "len"):
            refuse_methods_of(scope, name, cls)
    return dataclasses.replace(
        backwards(scope, _with_length(scope, sequence_of(scope, value))), is_iterator=True
    )


@builtin("enumerate")
def _enumerate(scope: Scope, iterable: ast.expr, start: ast.expr | None = None) -> ir.Expr:
    items = _sequence(scope, iterable)
    setup = list(items.setup)
    first = start and scope.pin(number(scope, scope.lower(start)), setup, stable_locals=False)

    def item(index: ir.Expr) -> ir.Expr:
        count = binary(scope, "+", again(index), again(first)) if first else again(index)
        return Items([count, items.item(index)])

    return Sequence(
        setup, items.length, item, is_iterator=True, live=items.live, most=items.most, step=items.step
    )


@builtin("zip")
def _zip(scope: Scope, first: ast.expr, /, *others: ast.expr, strict: ast.expr | None = None) -> ir.Expr:
    if strict and not isinstance(scope.lower(strict), ir.Const):
        scope.refuse("`strict` is True or False", strict)
    return zipped(scope, [_sequence(scope, each) for each in (first, *others)])


for _name in ("print", "breakpoint"):
    BUILTINS[_name] = partial(lower_debugging_call, name=_name)
