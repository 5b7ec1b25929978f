"""Gives a local its type from the values that it is given, and a function's result and what it yields too.

A local has one type. If a later value needs a wider one, `fit` notes that in the scope's `hints`, and
`bodies` lowers the function again.
"""

import ast

from arduboy_sim.values.types import NONE, PlaceType, StructType, TupleType, Type

from ... import ir
from ...source import Location
from .constants import any_value, constant
from .conversions import convert, or_subclass, runtime_value
from .forms import Items, after, discard
from .guesses import traits_of
from .merging import common_type, is_exactly, loosened, mismatch
from .scope import Scope, as_written, lowers

RESULT, YIELD = "return", "yield"
"""The names under which these are typed, as if they were locals."""


def locals_for(name: str, type_: Type, at: Location) -> list[ir.Local]:
    """The one local that holds a value, or a local for each item of a tuple."""
    if not isinstance(type_, TupleType):
        return [ir.Local(name, type_, at)]
    if any(isinstance(each, TupleType) for each in type_.items):
        raise at.error("a tuple inside a tuple can only be a constant; make it flat, or write a class")
    return [ir.Local(f"{name}_{i}", each, at) for i, each in enumerate(type_.items)]


def fit(
    scope: Scope, name: str, current: Type | None, value: ir.Expr, subject: ir.Subject
) -> tuple[Type, ir.Expr]:
    """The type of a local (or of the result) that is given `value`, and the value converted to it.

    An annotation leaves open how long an array is, whether a place is in flash, and which subclasses there
    are: values settle that.
    """
    declared = scope.annotated.get(name)
    if declared is None:
        value = runtime_value(scope, value)
        given = loosened(value.type)
        wanted = common_type(current, given) if current else given
    else:
        is_parameter = isinstance(declared, StructType) and any(
            name == each.arg for each in scope.survey.parameters
        )
        widened = (
            value.type
            if is_parameter and isinstance(value.type, StructType)
            else or_subclass(declared, value)
        )
        value = convert(scope, value, widened, subject)
        given = _settled(declared, value)
        open_still = current is None or (current == declared and name not in scope.settled)
        wanted = given if open_still else current if given == current or _is_none(value) else None
        if wanted is None and isinstance(current, StructType):
            wanted = common_type(current, given)
        if isinstance(wanted, PlaceType) and getattr(declared, "optional", False):
            wanted = common_type(wanted, NONE)
        if not _is_none(value):
            scope.settled.add(name)
    if wanted is None:
        assert current is not None
        scope.refuse(
            f"{subject.name} has one type on the chip, not {mismatch(current, given)}; use another name"
        )
    if current is not None and (wanted != current if declared else not is_exactly(wanted, current)):
        scope.hints[name], scope.retyped = wanted, True
    return wanted, value if declared and value.type == wanted else convert(scope, value, wanted, subject)


def _is_none(value: ir.Expr) -> bool:
    """Also of a None that has been converted to a type."""
    while isinstance(value, ir.After):
        value = value.result
    return isinstance(value, ir.Const) and value.value is None


def _settled(declared: Type, value: ir.Expr) -> Type:
    if isinstance(declared, TupleType) and isinstance(value, Items):
        return TupleType(tuple(map(_settled, declared.items, value.items)))
    return value.type if isinstance(declared, PlaceType) else declared


def _handed_over(
    scope: Scope, name: str, value: ir.Expr, subject: ir.Subject
) -> tuple[list[ir.Stmt], list[ir.Expr]]:
    """What is returned or yielded, as statements and then a value for each result."""
    if isinstance(value, ir.Const) and value.value is NotImplemented:
        scope.refuse(
            "the chip does not ask the other side next; give that side the method, or return a value"
        )
    if value.type == NONE:
        value = after(discard(value), constant(None))
    current = scope.function.result_type if name in scope.annotated else scope.hints.get(name)
    type_, value = fit(scope, name, current, value, subject)
    if current is None:
        scope.hints[name] = type_
        scope.retyped |= type_ != NONE
    if type_ == NONE:
        return discard(value), []
    values = value.items if isinstance(value, Items) else [value]
    return value.setup if isinstance(value, Items) else [], values


def _noted(scope: Scope, results: list[ir.Expr]) -> list[ir.Expr]:
    for position, each in enumerate(results):
        scope.function.result_traits[position] |= traits_of(each, scope.traits)
    return results


def _unused(type_: Type) -> list[ir.Expr]:
    return [
        any_value(each) for each in (type_.items if isinstance(type_, TupleType) else [type_]) if each != NONE
    ]


@lowers(ast.Return)
def _return(scope: Scope, node: ast.Return) -> list[ir.Stmt]:
    return returning(scope, scope.lower(node.value) if node.value else constant(None))


def returning(scope: Scope, value: ir.Expr) -> list[ir.Stmt]:
    function = scope.function
    if scope.annotated.get(RESULT) == NONE or function.returns_self:
        if value.type != NONE:
            scope.refuse(
                f"{function.name}() is declared to return None; give it a result type, as in `-> u8`"
            )
        return [
            *discard(value),
            ir.Return([ir.Read(each) for each in function.parameters[: function.returns_self]]),
        ]
    at = scope.at if isinstance(scope.node, ast.Return) else None
    body, values = _handed_over(scope, RESULT, value, ir.Subject(f"the result of {function.name}()", at))
    ended = [constant(False), *_unused(function.generator.yields)] if function.generator else []
    return [*body, ir.Return(_noted(scope, [*ended, *values]))]


def yielding(scope: Scope, value: ir.Expr) -> list[ir.Stmt]:
    assert scope.function.generator is not None
    body, values = _handed_over(
        scope, YIELD, value, as_written(value, f"what {scope.function.name}() yields")
    )
    results = [constant(True), *values, *_unused(scope.function.generator.returns)]
    return [*body, ir.Yield(_noted(scope, results))]
