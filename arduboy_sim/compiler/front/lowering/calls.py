"""Lowers calls: it finds out what is being called, and hands over."""

import ast
import builtins
import dataclasses
import inspect
import math
import operator
from collections.abc import Callable
from enum import EnumMeta
from typing import Any

from arduboy_sim.values import Array, Hook, Rom, RomStruct, Struct
from arduboy_sim.values.annotations import is_enum, other_enum
from arduboy_sim.values.objects import is_plain_class, is_private
from arduboy_sim.values.types import NONE, ChoiceType, FixedType, IntType, OwnMethod

from ... import ir
from .access import attribute
from .arguments import call_function
from .builtins import BUILTINS
from .choice import first_of
from .constants import at_run_time, constant, is_fixed
from .constructors import initialise, new_object, new_tuple, replaced
from .conversions import convert, number, within_31_bits
from .dispatch import by_member, is_among
from .enums import member_of
from .expressions import spread
from .folding import fold, refuse_huge
from .forms import Builtin, Cases, Method, NoValue, after, again, discard
from .lists import new_list, remove
from .new_arrays import new_array
from .operators import binary
from .places import PLACE_METHODS
from .queries import Query
from .refusals import str_method
from .scope import Scope, lowers
from .sequences import lower_iterable
from .specials import refuse_special_methods
from .stand_ins import if_unheeded, stand_in_for, written_out

_PURE = (round, pow, float, list, tuple, sorted)


@lowers(ast.Call)
def _call(scope: Scope, node: ast.Call) -> ir.Expr:
    return within_31_bits(scope, _lower_call(scope, node))


def _lower_call(scope: Scope, node: ast.Call) -> ir.Expr:
    callee = scope.lower(node.func)
    target = callee.value if isinstance(callee, ir.Const) else None
    if isinstance(callee, Builtin):
        return callee.lower(scope, node)
    if isinstance(callee, Query):
        if callee.name == "join" and any(
            isinstance(each, ast.GeneratorExp | ast.ListComp) for each in node.args
        ):
            scope.refuse(str_method(callee.name))
        return callee.call(scope, *arguments(scope, node))
    if folded := _worked_out(scope, node, target):
        return folded
    if (name := getattr(target, "__name__", "")) in BUILTINS and target is getattr(builtins, name):
        return BUILTINS[name](scope, node)
    if stand_in := stand_in_for(scope, target):
        scope.adapt(node.func, "stand-in", lambda _: stand_in)
        callee = constant(target := stand_in)
    callee = if_unheeded(scope, node, callee)
    if target is scope.functions.package.sdk.lists.List:
        return new_list(scope, node)
    if target is dataclasses.replace:
        return replaced(scope, *arguments(scope, node))
    if result := written_out(scope, node, target):
        return result
    if callable(target) and not (
        _is_ours(target) or is_plain_class(type(target)) or isinstance(target, Struct)
    ):
        return _refuse_foreign(scope, target)
    if getattr(callee, "function", None) is Array.copy_from:
        with scope.setting("room", callee.receiver.type.length):  # type: ignore[attr-defined]
            return call_value(scope, callee, *arguments(scope, node, lower_iterable))
    return call_value(
        scope, callee, *arguments(scope, node, lower_iterable if target is Array else Scope.lower)
    )


def arguments(
    scope: Scope, node: ast.Call, lower: Callable[[Scope, ast.expr], ir.Expr] = Scope.lower
) -> tuple[list[ir.Expr], dict[str, ir.Expr]]:
    values, named = spread(scope, node.args, lower), {}
    for each in node.keywords:
        if each.arg is None:
            scope.refuse("`**` unpacking needs a heap; write the arguments out", each)
        named[each.arg] = scope.lower(each.value)
    return values, named


def call_value(scope: Scope, callee: ir.Expr, values: list[ir.Expr], named: dict[str, ir.Expr]) -> ir.Expr:
    target = callee.value if isinstance(callee, ir.Const) else None
    if type(callee) is ir.After and isinstance(callee.type, ir.StaticType):
        return after(callee.body, call_value(scope, callee.result, values, named))
    if inspect.ismethod(target):
        callee = Method(constant(target.__self__), target.__func__)
    if isinstance(callee, Method):
        if callee.function in PLACE_METHODS:
            return PLACE_METHODS[callee.function](scope, callee.function, [callee.receiver, *values], named)
        if callee.function is scope.functions.package.sdk.lists.List.remove:
            return remove(scope, callee.function, [callee.receiver, *values], named)
        if callee.function.__name__ == "__init__":
            return NoValue(initialise(scope, callee.function, callee.receiver, values, named), constant(None))
        return call_function(scope, callee.function, [callee.receiver, *values], named)
    if isinstance(target, Hook):
        return ir.Call(NONE, scope.functions.hook(scope.at, target), [], [])
    if isinstance(target, IntType | FixedType | type):
        return _construct(scope, target, values, named)
    if inspect.isfunction(target) and target.__name__ == "__init__" and values:
        return call_value(scope, Method(values[0], target), values[1:], named)
    if inspect.isfunction(target):
        return call_function(scope, target, values, named)
    if isinstance(callee.type, ChoiceType):
        callee = _cases_of(scope, callee)
    if isinstance(callee, Cases):
        return _call_each(scope, callee, values, named)
    if any(
        is_private(each) and "__call__" in dir(each)
        for each in getattr(callee.type, "classes", [type(target)])
    ):
        return call_value(scope, attribute(scope, callee, "__call__"), values, named)
    scope.refuse(
        f"{callee.type if callee.type == NONE else at_run_time(scope, callee).type} cannot be called"
    )


def _cases_of(scope: Scope, choice: ir.Expr) -> Cases:
    """A field may hold methods of its own object, which is then their `self`."""
    assert isinstance(choice.type, ChoiceType)
    if not any(isinstance(each, OwnMethod) for each in choice.type.members):
        return Cases(*by_member(scope, choice))
    if not isinstance(choice, ir.Field):
        scope.refuse("this field holds a method of its own object; call it straight from there")
    setup: list[ir.Stmt] = []
    owner = scope.pin(choice.base, setup)
    code = scope.pin(ir.Field(choice.type, again(owner), choice.name), setup)
    cases: list[tuple[ir.Expr, Any]] = []
    for each in filter(None, choice.type.members):
        classes = getattr(owner.type, "classes", ())
        if not isinstance(each, OwnMethod):
            cases.append((is_among(code, [each]), ir.Const(ir.StaticType("function"), each)))
        elif each.name == choice.name:  # another object's field hides this method
            first, *others = {getattr(cls, each.name) for cls in classes if hasattr(cls, each.name)}
            if others:
                scope.refuse(f"`{each.name}` is both a field and a method that is overridden; rename one")
            cases.append((is_among(code, [each]), Method(again(owner), first)))
        elif any(hasattr(cls, each.name) for cls in classes):
            cases.append((is_among(code, [each]), attribute(scope, again(owner), each.name)))
    return Cases(setup, cases)


def _call_each(scope: Scope, callee: Cases, values: list[ir.Expr], named: dict[str, ir.Expr]) -> ir.Expr:
    if not callee.cases:
        scope.refuse("this is always None, as nothing gives it a function")
    if len(callee.cases) == 1:
        return after(callee.setup, call_value(scope, callee.cases[0][1], values, named))
    setup = list(callee.setup)
    values = [scope.pin(each, setup) for each in values]
    named = {name: scope.pin(each, setup) for name, each in named.items()}
    with scope.setting("runs_at_once", None):
        results = [
            (
                test,
                call_value(
                    scope, each, [*map(again, values)], {key: again(value) for key, value in named.items()}
                ),
            )
            for test, each in callee.cases
        ]
    if (
        scope.statement
        and getattr(scope.statement, "value", None) is scope.node
        and isinstance(scope.statement, ast.Expr)
    ):
        results = [(test, NoValue(discard(each), constant(None))) for test, each in results]
    return after(setup, first_of(scope, results))


def _is_ours(target: Any) -> bool:
    if isinstance(target, type):
        is_named_tuple = issubclass(target, tuple) and hasattr(target, "_make")
        return (
            issubclass(target, Struct | Array | Rom | RomStruct)
            or is_enum(target)
            or is_plain_class(target)
            or is_named_tuple
        )
    return inspect.isfunction(getattr(target, "__func__", target)) or isinstance(
        target, IntType | FixedType | Hook
    )


def _worked_out(scope: Scope, node: ast.Call, target: Any) -> ir.Expr | None:
    """Functions of `math` and a few built-ins are Python's own, if they are given only constants."""
    is_pure = getattr(target, "__self__", None) is math or any(target is each for each in _PURE)
    if (
        not is_pure
        or node.keywords
        or any(isinstance(each, ast.Starred | ast.GeneratorExp | ast.ListComp) for each in node.args)
    ):
        return None
    with scope.setting("adapters", []):
        values: list[Any] = [scope.lower(each) for each in node.args]
    if not all(map(is_fixed, values)):
        return None
    if target is pow and len(values) == 2:
        return binary(scope, "**", *values)
    for each in (value.value for value in values):
        is_a_count = target in (math.factorial, math.comb, math.perm) and isinstance(each, int)
        refuse_huge(scope, bits=each if is_a_count else 0, items=operator.length_hint(each))
    if stand_in_for(scope, target):
        scope.adapt(node.func, "stand-in as in Python", lambda value: value)
    return fold(scope, target, *values)


def _refuse_foreign(scope: Scope, target: Any) -> ir.Expr:
    if isinstance(target, EnumMeta):
        scope.refuse(other_enum(target))
    if isinstance(target, type) and target.__module__ != "builtins":
        scope.refuse(
            f"a new {target.__name__} needs a heap; make it at module level, "
            "or use a List or a class of your own"
        )
    return call_function(scope, target, [], {})  # which refuses it


def _construct(scope: Scope, cls: Any, values: list[ir.Expr], named: dict[str, ir.Expr]) -> ir.Expr:
    if isinstance(cls, type) and (issubclass(cls, Struct) or is_plain_class(cls)):
        return new_object(scope, cls, values, named)
    if isinstance(cls, type) and issubclass(cls, tuple):
        return new_tuple(scope, cls, values, named)
    if cls is Array and not named:
        return new_array(scope, values)
    if isinstance(cls, type) and issubclass(cls, Rom | RomStruct):
        scope.refuse(f"flash is written when the cart is built; make this {cls.__name__} at module level")
    if isinstance(cls, type) and issubclass(cls, Array):
        scope.refuse("in a function, an Array is made from a type and a length, as in Array(u8, 8)")
    if named or len(values) != 1:
        scope.refuse("a conversion takes one number, as in u8(x)")
    if isinstance(cls, FixedType):
        return convert(scope, values[0], cls, ir.Subject(f"{cls}()"))
    if not isinstance(cls, IntType):
        return member_of(scope, cls, values[0])
    if isinstance(values[0], ir.Const):
        return fold(scope, cls, values[0])
    value = scope.overloaded("int", values[0]) or values[0]
    refuse_special_methods(scope, "int", value)
    return ir.Convert(cls, number(scope, value))
