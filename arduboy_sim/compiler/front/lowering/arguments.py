"""Matches a call's arguments to a function's parameters.

`bind` does as Python would. `prepare` then converts each argument to its parameter's type, and finds the
types that choose the function's instance. The call itself passes a tuple item by item, and leaves out what
exists only at build time, such as a class, since the instance has that built in.
"""

import ast
import dataclasses
import inspect
from collections.abc import Hashable
from typing import Any

from arduboy_sim.values.foreign import Foreign, foreign_of
from arduboy_sim.values.scripts import Script
from arduboy_sim.values.types import (
    NONE,
    OPEN,
    TEXT,
    ChoiceType,
    FixedType,
    IntType,
    NoneType,
    PlaceType,
    TupleType,
    Type,
)

from ... import ir
from .cells import held_value, type_for, widen
from .choice import tuple_locals
from .constants import constant
from .conversions import LONGEST_TUPLE, convert, or_subclass
from .facts import Cell
from .forms import Cases, GeneratorStart, Items, Method, NoValue, after, discard, is_none, made
from .functions import Bound, Parameter
from .guesses import if_past_an_i16
from .scope import Scope, as_written, node_of


def bind(scope: Scope, function: Any, values: list[ir.Expr], named: dict[str, ir.Expr]) -> dict[str, ir.Expr]:
    """Each parameter's argument, in the order of evaluation, with defaults last."""
    signature = inspect.signature(function)
    try:
        bound = signature.bind(*values, **named).arguments
    except TypeError as error:
        scope.refuse(f"{function.__qualname__}(): {error}")
    positional = {name: value for name, value in bound.items() if name not in named}
    defaults = {
        name: constant(each.default) for name, each in signature.parameters.items() if name not in bound
    }
    return {**positional, **named, **defaults}


def call_function(scope: Scope, function: Any, values: list[ir.Expr], named: dict[str, ir.Expr]) -> ir.Expr:
    given, bound = prepare(scope, function, values, named)
    if inspect.isgeneratorfunction(function):
        started = scope.overloaded("start", GeneratorStart(function, given, bound))
        assert started is not None
        return started
    target = foreign_of(function) or scope.functions.instance(scope.at, function, bound)
    result = call_instance(scope, target, given, bound)
    if not (isinstance(target, ir.Function) and target.returns_self):
        return result
    receiver = ir.unchecked(values[0])
    if not (isinstance(receiver, ir.Read) and isinstance(local := receiver.variable, ir.Local)):
        return NoValue(discard(result), constant(None))
    scope.rebinds(local)
    return NoValue([ir.Assign(local, result)], constant(None))


def prepare(
    scope: Scope, function: Any, values: list[ir.Expr], named: dict[str, ir.Expr]
) -> tuple[dict[str, ir.Expr], Bound]:
    """The arguments as the parameters take them, in the order of evaluation, and the parameters' types."""
    if foreign := foreign_of(function):
        declared = {name: Parameter(type_, None) for name, type_ in foreign.parameters.items()}
    else:
        declared = scope.functions.parameters(scope.at, function)
    given, bound = bind(scope, function, values, named), Bound()
    for name, value in given.items():
        what, (type_, at) = f"`{name}` of {function.__name__}()", declared[name]
        if foreign and isinstance(value.type, PlaceType):
            if value.type.in_flash:
                scope.refuse(
                    f"{what} must be in RAM, but this is part of a Rom; copy it first", node_of(value)
                )
            scope.functions.seen_by_c[value.type] = scope.at
        if value.type == ir.CHAR and type_ == TEXT and (at is None or at.source.is_sdk):
            value = made(
                ir.Format, [ir.Piece(value)], value.at
            )  # the SDK draws nothing for code 0, in either mode
        subject = ir.Subject(what, at) if at else as_written(value, what)
        if type_ == OPEN:
            given[name], bound[name] = _of_any_type(scope, value, (function, name), subject)
        else:
            given[name] = _argument(scope, value, type_, subject)
            bound[name] = _specialised(type_, given[name])
    return given, {name: bound[name] for name in declared}


def call_instance(
    scope: Scope, target: ir.Function | Foreign, given: dict[str, ir.Expr], bound: Bound
) -> ir.Expr:
    passed = [name for name, each in bound.items() if not isinstance(each, ir.Const)]
    setup: list[ir.Stmt] = []
    if any(
        isinstance(each, Items) or not (name in passed or isinstance(each, ir.Const))
        for name, each in given.items()
    ):
        given = {name: pinned_as(scope, value, bound[name], setup) for name, value in given.items()}
    items = {name: each.items if isinstance(each := given[name], Items) else [each] for name in passed}
    positions = [(name, i) for name in passed for i in range(len(items[name]))]
    evaluated = [(name, i) for name in given if name in items for i in range(len(items[name]))]
    result = target.result if isinstance(target, Foreign) else target.result_type
    call = ir.Call(
        result, target, [items[name][i] for name, i in evaluated], [*map(positions.index, evaluated)]
    )
    call.at = scope.at
    scope.function.infers |= isinstance(target, ir.Function) and target.infers and result == ir.INT
    if result == NONE and isinstance(target, ir.Function) and _may_give_more(target):
        return ir.After([*setup, ir.Evaluate(call)], constant(None))
    if not isinstance(result, TupleType):
        return after(setup, call)
    results = tuple_locals(scope, result)
    if isinstance(target, ir.Function):
        scope.traits.update({each: if_past_an_i16(target.result_traits[i]) for i, each in enumerate(results)})
    return Items([ir.Read(each) for each in results], [*setup, ir.Unpack(results, call)], result.named)


def _may_give_more(function: ir.Function) -> bool:
    """It is declared as `-> Callable | None`, say, so to use the None that it always gives is no mistake."""
    returns = getattr(function.at.node, "returns", None)
    return returns is not None and ast.unparse(returns).strip("'") != "None"


def pinned_as(
    scope: Scope, value: ir.Expr, type_: Type | ir.Const, setup: list[ir.Stmt], stable: bool = True
) -> ir.Expr:
    """An argument that is evaluated now, and still has its parameter's type."""
    value = scope.pin(value, setup, stable)
    if isinstance(value, Items) and isinstance(type_, TupleType):
        return Items(
            [pinned_as(scope, *pair, setup) for pair in zip(value.items, type_.items, strict=True)],
            [],
            value.named,
        )
    return ir.Convert(type_, value) if isinstance(type_, FixedType) and value.type != type_ else value


def _argument(scope: Scope, value: ir.Expr, declared: Type, subject: ir.Subject) -> ir.Expr:
    if value.type == NONE and not getattr(declared, "optional", False):
        scope.refuse(f"{subject.name} cannot be None; declare it as `{declared} | None`", node_of(value))
    return convert(scope, value, or_subclass(declared, value), subject)


def _specialised(declared: Type, value: ir.Expr) -> Type:
    if isinstance(declared, TupleType) and isinstance(value, Items):
        return TupleType(tuple(map(_specialised, declared.items, value.items)))
    if isinstance(declared, PlaceType) and isinstance(value.type, PlaceType):
        return dataclasses.replace(value.type, optional=declared.optional)
    return declared


def _of_any_type(
    scope: Scope, value: ir.Expr, key: tuple[Any, str], subject: ir.Subject
) -> tuple[ir.Expr, Type | ir.Const]:
    """A function is compiled for each kind of value that it is given, and once for all widths of integer."""
    if is_none(value):
        return value, constant(None)
    if isinstance(value, Method | Cases):
        value = scope.overloaded("value", value) or value
    if isinstance(value, ir.Const) and (isinstance(value.type, ChoiceType) or _stays_constant(value)):
        return value, constant(value.value)
    value = held_value(scope, value)
    given = type_for(scope, value)
    cell = scope.functions.facts.cells.setdefault((*key, _kind_of(given)), Cell(subject.name))
    widen(scope, cell, given, value)
    cell.is_used = True
    return convert(scope, value, cell.type, subject), cell.type


def _stays_constant(value: ir.Const) -> bool:
    """Whether it exists only while the cart is built. A short tuple is passed item by item."""
    is_short = isinstance(value.value, tuple) and 0 < len(value.value) <= LONGEST_TUPLE
    is_simple = is_short and not any(
        isinstance(constant(each).type, ir.StaticType | NoneType) and not isinstance(each, float)
        for each in value.value
    )
    return isinstance(value.type, ir.StaticType) and not (
        is_simple or isinstance(value.value, float | Script)
    )


def _kind_of(type_: Type) -> Hashable:
    if isinstance(type_, TupleType):
        return type_.named, *map(_kind_of, type_.items)
    if isinstance(type_, ir.Fraction | IntType | ChoiceType):
        return type(type_).__name__
    return type_
