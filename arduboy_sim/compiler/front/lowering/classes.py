"""Lowers what Python hands to a class's own special methods, such as `+` to its `__add__`.

The method is chosen at build time, by Python's rules: the left side's `__add__`, or else the right side's
`__radd__`, with a subclass first. If an operand may be of several classes, each gets a case of its own.
"""

import dataclasses
import inspect
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from arduboy_sim.errors import CartError
from arduboy_sim.values.objects import is_plain_class, is_stored
from arduboy_sim.values.types import (
    NONE,
    RomStructType,
    StructType,
)

from ... import ir
from .access import attribute
from .arguments import call_function
from .choice import first_of
from .constants import constant, is_fixed
from .conversions import as_tuple, class_of_sequence, named_class, number, truth
from .dispatch import is_among, narrowed, tag_of
from .equality import compare, identical
from .folding import fold
from .forms import Items, NoValue, Stream, after, again, discard
from .generators import items_yielded
from .merging import is_list
from .operators import logic, negation
from .scope import Scope, overloads
from .specials import ARITHMETIC

_COMPARISONS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "==": "eq", "!=": "ne"}
_GENERATED = {f"__{name}__": symbol for symbol, name in _COMPARISONS.items()}
"""The methods that @dataclass may write."""
_OF_ONE = (
    "abs",
    "contains",
    "delitem",
    "format",
    "getitem",
    "int",
    "invert",
    "len",
    "neg",
    "pos",
    "round",
    "setitem",
    "str",
)
_OF_NONE_TOO = ("==", "!=", "bool", "str", "format")
_NAMES: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    **{symbol: ((name,), (f"r{name}",)) for symbol, name in ARITHMETIC.items()},
    **{f"{symbol}=": ((f"i{name}",), ()) for symbol, name in ARITHMETIC.items()},
    **{symbol: ((name,), (_COMPARISONS[ir.MIRRORED[symbol]],)) for symbol, name in _COMPARISONS.items()},
    **{name: ((name,), ()) for name in _OF_ONE},
    "!=": (("ne", "eq"), ("ne", "eq")),
    "bool": (("bool", "len"), ()),
}
"""For each operation, the special methods that Python asks the left side for, and then the right."""


def known_classes(value: ir.Expr) -> tuple[Any, ...]:
    if isinstance(value.type, StructType) and not is_list(value.type) and not named_class(value):
        return value.type.classes
    if isinstance(value.type, RomStructType):
        return (value.type.cls,)
    is_static = isinstance(value, ir.Const) and is_plain_class(type(value.value))
    return tuple(filter(None, [type(value.value) if is_static else named_class(value)]))  # type: ignore[attr-defined]


def _special(scope: Scope, cls: Any, names: tuple[str, ...]) -> Any:
    """The first of these methods that the cart has written, or a comparison that @dataclass has."""
    found = (inspect.getattr_static(cls, f"__{each}__", None) for each in names)
    own = (each for each in found if scope.functions.is_compilable(each))
    return next(
        (each for each in own if each.__code__.co_filename != "<string>" or each.__name__ in _GENERATED), None
    )


@overloads
def _operation(scope: Scope, operation: str, values: Sequence[ir.Expr]) -> ir.Expr | None:
    if operation in ("iter", "sequence"):
        return _iterated(scope, operation, values[0])
    if operation not in _NAMES:
        return None
    sides = [(value, names) for value, names in zip(values, _NAMES[operation], strict=False) if names]
    if not any(_special(scope, cls, names) for value, names in sides for cls in known_classes(value)):
        return None
    if operation in _COMPARISONS and all(
        isinstance(each, ir.Const) and not is_stored(each.value) for each in values
    ):
        return None  # Python itself compares constants
    if len(values) == 1 and not _is_mixed(values[0], operation):
        return _exactly(scope, operation, list(values))
    setup: list[ir.Stmt] = []
    order = [2, 0, 1] if operation == "setitem" else [1, 0] if operation == "contains" else range(len(values))
    pinned = dict(sorted((i, scope.pin(values[i], setup)) for i in order))
    result = _each_case(scope, operation, list(pinned.values()), len(sides))
    return (
        NoValue([*setup, *discard(result)], constant(None))
        if isinstance(result, NoValue)
        else after(setup, result)
    )


def _iterated(scope: Scope, operation: str, value: ir.Expr) -> ir.Expr | None:
    method, *others = {_special(scope, cls, ("iter",)) for cls in known_classes(value)} or {None}
    if others:
        scope.refuse(f"this may be a {value.type}, whose `__iter__`s differ; call a generator method instead")
    if not method:
        return None
    with scope.setting("runs_at_once", scope.node):
        stream = scope.overloaded("iter", call_function(scope, method, [value], {}))
    if not isinstance(stream, Stream):
        scope.refuse("write `__iter__` as a generator, with a `for` and a `yield`")
    return stream if operation == "iter" else items_yielded(stream)


def _is_mixed(value: ir.Expr, operation: str) -> bool:
    may_be_none = operation in _OF_NONE_TOO and getattr(value.type, "optional", False)
    return (
        bool(known_classes(value))
        and not isinstance(value, ir.Const)
        and (len(known_classes(value)) > 1 or may_be_none)
    )


def _each_case(scope: Scope, operation: str, values: list[ir.Expr], count: int) -> ir.Expr:
    """The first `count` values are split by their classes, None among them, until each has just one."""
    for position, value in enumerate(values[:count]):
        if _is_mixed(value, operation):
            cases: list[tuple[ir.Expr, ir.Expr]] = []
            if operation in _OF_NONE_TOO and getattr(value.type, "optional", False):
                cases.append((ir.Compare("==", again(value), constant(None)), constant(None)))
            for cls in known_classes(value):
                if isinstance(value.type, StructType):
                    test = (
                        is_among(tag_of(scope, again(value)), [cls]) if value.type.kinds else constant(True)
                    )
                    cases.append((test, narrowed(value, [cls])))
                else:
                    cases.append((constant(True), present := again(value)))
                    present.type = RomStructType(cls)
            results = [
                (
                    test,
                    _each_case(
                        scope,
                        operation,
                        [*map(again, values[:position]), each, *map(again, values[position + 1 :])],
                        count,
                    ),
                )
                for test, each in cases
            ]
            return first_of(scope, results)
    return _exactly(scope, operation, values)


def _exactly(scope: Scope, operation: str, values: list[ir.Expr]) -> ir.Expr:
    classes = [next(iter(known_classes(each)), type(None)) for each in values]
    first = _special(scope, classes[0], _NAMES[operation][0])
    second = _special(scope, classes[-1], _NAMES[operation][1])
    is_subclass = classes[-1] is not classes[0] and issubclass(classes[-1], classes[0])
    goes_first = is_subclass and (
        operation in _COMPARISONS or second is not _special(scope, classes[0], _NAMES[operation][1])
    )
    if operation in _COMPARISONS and all(class_of_sequence(each) is tuple for each in values):
        turned = is_subclass or classes[0] is type(None)
        if not _special(scope, classes[turned], _NAMES[operation][turned][:1]):  # a tuple has all six itself
            rows = (as_tuple(scope, each) for each in values)
            return compare(scope, operation, *(Items(each.items, each.setup) for each in rows))
    if second and (goes_first or not first):
        first, values = second, values[::-1]
    if not first:
        return _without_method(scope, operation, values)
    if first.__code__.co_filename == "<string>":
        result = _fields_equal(scope, values, _GENERATED[first.__name__])
    else:
        result = _worked_out(scope, operation, first, values) or call_function(scope, first, values, {})
    if first.__name__ == "__eq__" and operation == "!=":
        return negation(truth(scope, result))
    if operation in ("bool", "contains"):
        return truth(scope, result)
    if operation.endswith("=") and operation not in _COMPARISONS and _returns_self(result):
        return NoValue(discard(result), constant(None))
    return number(scope, result) if operation == "len" else result


def _worked_out(scope: Scope, operation: str, method: Any, values: list[Any]) -> ir.Expr | None:
    """By Python itself, if the operands are constants of the build and the method reads nothing else."""
    if all(map(is_fixed, values)) and not (operation.endswith("=") or operation in ("delitem", "setitem")):
        with suppress(CartError):
            return fold(scope, method, *values)
    return None


def _without_method(scope: Scope, operation: str, values: list[ir.Expr]) -> ir.Expr:
    """For one of several classes, or for None."""
    if operation == "bool":
        return constant(values[0].type != NONE)
    if operation in ("str", "format") and values[0].type == NONE:
        return constant("None")
    if operation in ("==", "!="):
        return (
            identical(scope, operation, *values)
            if values[0].type == values[1].type
            else constant(operation == "!=")
        )
    scope.refuse(f"this may be a {values[0].type}, which has no __{_NAMES[operation][0][0]}__; give it one")


def _returns_self(call: ir.Expr) -> bool:
    call = call.result if isinstance(call, ir.After) else call
    if not (
        isinstance(call, ir.Call) and isinstance(function := call.target, ir.Function) and function.parameters
    ):
        return False
    results = [ir.locals_read(each.values) for each in function.nodes if isinstance(each, ir.Return)]
    assigned = [local for node in function.nodes for local in ir.assigned_by(node)]
    return all(each == function.parameters[:1] for each in results) and function.parameters[0] not in assigned


def _fields_equal(scope: Scope, values: list[ir.Expr], symbol: str) -> ir.Expr:
    """As a comparison that @dataclass writes."""
    classes = [known_classes(each) for each in values]
    if classes[0] != classes[1] and symbol != "==":
        scope.refuse(f"{values[0].type} and {values[1].type} have no order between them; use a `key=`")
    if classes[0] != classes[1]:
        return constant(False)
    owner = next(each for each in classes[0][0].__mro__ if "__eq__" in vars(each))
    names = [each.name for each in dataclasses.fields(owner) if each.compare]
    if symbol != "==":
        return compare(
            scope,
            symbol,
            *(Items([attribute(scope, again(each), name) for name in names]) for each in values),
        )
    with scope.setting("comparing", (*scope.comparing, owner)):
        if scope.comparing.count(owner) > 1:
            scope.refuse(
                f"`==` would have to follow a chain of {owner.__name__}s; use `is`, "
                "or write @dataclass(eq=False)"
            )
        warnings = dict(scope.warnings)
        tests = [
            compare(scope, "==", *(attribute(scope, again(each), name) for each in values)) for name in names
        ]
        scope.warnings = warnings
    return logic("and", [truth(scope, each) for each in tests])
