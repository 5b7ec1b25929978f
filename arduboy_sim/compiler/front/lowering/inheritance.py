"""Lowers `super()`, `type()` and `isinstance()`."""

import ast
import dataclasses
import inspect
from collections.abc import Sequence
from typing import Any

from arduboy_sim.values.objects import alive
from arduboy_sim.values.types import (
    BOOL,
    TAG,
    TEXT,
    EnumType,
    FixedType,
    IntType,
    OptionalType,
    RomStructType,
    StructType,
    TupleType,
)

from ... import ir
from .access import attribute, expect_a_class, is_property
from .arguments import call_function
from .builtins import builtin
from .choice import first_of
from .classes import known_classes
from .constants import constant
from .dispatch import by_class, is_among, tag_of
from .equality import identical
from .forms import Cases, Method, after, again, discard
from .operators import logic, negation
from .optionals import is_present, unwrapped
from .scope import Scope, node_of, overloads


@dataclasses.dataclass(eq=False)
class _Super(ir.Expr):
    """Looks in the classes that come after `owner` in the order of the receiver's own."""

    parts = ("receiver",)
    receiver: ir.Expr
    owner: type
    type = ir.StaticType("super()")

    def _member(self, name: str, cls: Any) -> Any:
        later = cls.__mro__[cls.__mro__.index(self.owner) + 1 :]
        return next((vars(each)[name] for each in later if name in vars(each)), None)

    def attribute(self, scope: Scope, name: str) -> ir.Expr:
        def bound(receiver: ir.Expr, cls: Any) -> ir.Expr:
            member = self._member(name, cls)
            if member is None:
                scope.refuse(f"no base class of {self.owner.__name__} has `{name}`")
            if is_property(member):
                return call_function(scope, member.fget, [receiver], {})
            if isinstance(member, classmethod):
                return Method(constant(cls), member.__func__)
            is_method = inspect.isfunction(member) or member is object.__init__
            return Method(receiver, member) if is_method else constant(getattr(member, "__func__", member))

        receiver = self.receiver
        if isinstance(receiver, ir.Const) and isinstance(receiver.value, type):
            return bound(receiver, receiver.value)
        if not getattr(receiver.type, "kinds", ()):
            return bound(receiver, getattr(receiver.type, "cls", None) or known_classes(receiver)[0])
        setup, cases = by_class(scope, receiver, lambda cls: id(self._member(name, cls)), name)
        results = [(test, bound(each, known_classes(each)[0])) for test, each in cases]
        if len(results) == 1:
            return results[0][1]
        return (
            Cases(setup, results)
            if isinstance(results[0][1], Method)
            else after(setup, first_of(scope, results))
        )


@overloads
def _operation(scope: Scope, operation: str, values: Sequence[ir.Expr]) -> ir.Expr | None:
    is_look_up = operation == "getattr" and isinstance(values[0], _Super)
    return values[0].attribute(scope, values[1].value) if is_look_up else None  # type: ignore[attr-defined]


@builtin("super")
def _super(scope: Scope, owner: ast.expr | None = None, receiver: ast.expr | None = None, /) -> ir.Expr:
    python: Any = scope.function.python
    if owner and receiver and isinstance(cls := getattr(scope.lower(owner), "value", None), type):
        return _Super(scope.lower(receiver), cls)
    if owner or not (python.__closure__ and scope.survey.parameters):
        scope.refuse("super() works in a method, with no arguments")
    name = ast.copy_location(ast.Name(scope.survey.parameters[0].arg, ast.Load()), scope.node)
    return _Super(scope.lower(name), python.__closure__[0].cell_contents)


@builtin("type")
def _type(scope: Scope, node: ast.expr, /) -> ir.Expr:
    value = scope.lower(node)
    if isinstance(value.type, StructType):
        return attribute(scope, value, TAG)
    expect_a_class(scope, value)
    return (
        constant(type(value.value))
        if isinstance(value, ir.Const)
        else after(discard(value), constant(_python_class(scope, value)))
    )


@builtin("isinstance")
def _isinstance(scope: Scope, node: ast.expr, classes: ast.expr, /) -> ir.Expr:
    value, wanted = scope.lower(node), scope.lower(classes)
    if not isinstance(wanted, ir.Const):
        scope.refuse("isinstance() takes a class by its name, or a tuple of them", classes)
    try:
        isinstance(None, wanted.value)
    except TypeError:
        scope.refuse(
            "isinstance() takes a class; a type such as u8 or fixed is `int` or `float` to Python", classes
        )
    if isinstance(value, ir.Const):
        return constant(isinstance(value.value, wanted.value))
    return is_instance(scope, value, wanted.value)


def is_instance(scope: Scope, value: ir.Expr, wanted: Any) -> ir.Expr:
    setup: list[ir.Stmt] = []
    value = (
        scope.pin(value, setup)
        if ir.has_effect(value) or isinstance(value.type, StructType) or not ir.is_repeatable(value)
        else value
    )
    classes = known_classes(value) or [_python_class(scope, unwrapped(value))]
    fitting = [each for each in classes if issubclass(each, wanted)]
    test: ir.Expr = constant(bool(fitting))
    if 0 < len(fitting) < len(classes):
        scope.adapt(node_of(value), "alive", alive)  # what took its place may be of another class
        test = is_among(tag_of(scope, again(value)), fitting)
    if getattr(value.type, "optional", False) and (fitting or isinstance(None, wanted)):
        is_there = (
            is_present(again(value))
            if isinstance(value.type, OptionalType)
            else identical(scope, "!=", again(value), constant(None))
        )
        test = (
            logic("or", [negation(is_there), test])
            if isinstance(None, wanted)
            else logic("and", [is_there, test])
        )
    return test if isinstance(test, ir.Const) and not any(map(ir.has_effect, setup)) else after(setup, test)


def _python_class(scope: Scope, value: ir.Expr) -> Any:
    type_ = value.type
    if isinstance(type_, EnumType | RomStructType | StructType):
        return getattr(type_.cls, "_stands_for_", type_.cls)
    if isinstance(type_, IntType | ir.AnyInt) and not type_.mixed_with:
        return int
    if isinstance(type_, FixedType) and (scope.source.is_sdk or not isinstance(type_, ir.Fraction)):
        return float
    if type_ in (BOOL, TEXT, ir.CHAR) or isinstance(type_, TupleType):
        return bool if type_ == BOOL else tuple if isinstance(type_, TupleType) else str
    scope.refuse(f"the chip does not keep which class this {type_} has; keep an enum beside it")
