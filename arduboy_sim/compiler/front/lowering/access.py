"""Lowers names and attributes."""

import ast
import builtins
import enum
import inspect
from collections.abc import Hashable
from types import ModuleType
from typing import Any, TypeGuard

from arduboy_sim.values import Array
from arduboy_sim.values.objects import alive, is_plain_class
from arduboy_sim.values.types import (
    NONE,
    TAG,
    ArrayType,
    ChoiceType,
    EnumType,
    RomStructType,
    StructType,
    TupleType,
)

from ... import ir
from .arguments import call_function
from .cells import cell_of_field, cell_of_variable, has_cell, root_class, use
from .choice import first_of
from .constants import constant
from .conversions import (
    field_of,
    loaded,
    named_class,
    runtime_value,
)
from .dispatch import by_class, by_member
from .enums import is_of_members, member_attribute
from .facts import Cell
from .folding import work_out
from .forms import Cases, Items, Method, after, discard
from .functions import identity
from .merging import common_type
from .optionals import unwrapped
from .queries import query
from .refusals import FollowOnError
from .scope import Scope, Unpacked, lowers, node_of
from .specials import refuse_special_methods
from .subscripts import item_of
from .unbounded import refuse_list

_MISSING = object()


@lowers(ast.Name)
def _name(scope: Scope, node: ast.Name) -> ir.Expr:
    match scope.names.get(node.id):
        case ir.Local() as local:
            # If it is given anything but None further on, the function is lowered again.
            return constant(None) if local.type == NONE else ir.Read(local)
        case Unpacked(items, type_):
            return Items(
                [constant(None) if each.type == NONE else ir.Read(each) for each in items], [], type_.named
            )
        case ir.Const() as value:
            return ir.clone(value)
    if scope.survey.times_bound[node.id] and node.id not in scope.globals:
        declared = node.id in scope.namespace
        advice = (
            f"to change the global, write `global {node.id}` first" if declared else "give it a value first"
        )
        scope.refuse(f"`{node.id}` is used before it is assigned; {advice}")
    if node.id in scope.namespace:
        return _global(scope, scope.namespace, node.id)
    if not hasattr(builtins, node.id):
        scope.refuse(f"`{node.id}` is not defined")
    return constant(getattr(builtins, node.id))


def _global(scope: Scope, namespace: dict[str, Any], name: str) -> ir.Expr:
    variables = scope.functions.variables
    if variable := variables.find(namespace, name):
        if cell := cell_of_variable(scope, variable):
            use(scope, cell)
        return constant(None) if variable.type == NONE else loaded(scope, read_of(variable))
    if isinstance(namespace[name], int):
        variables.check_constant(namespace, name)
    return constant(namespace[name])


def read_of(variable: ir.Variable) -> ir.Expr:
    node = ir.Read(variable)
    node.type = variable.type.record if isinstance(variable.type, TupleType) else variable.type
    return node


def class_of(value: ir.Expr) -> Any:
    """The class in which a value's methods and properties are found."""
    if isinstance(value.type, StructType | RomStructType | EnumType):
        return value.type.cls
    return Array if isinstance(value.type, ArrayType) else value.named if isinstance(value, Items) else None


@lowers(ast.Attribute)
def _attribute(scope: Scope, node: ast.Attribute) -> ir.Expr:
    return attribute(scope, scope.lower(node.value), node.attr)


def attribute(scope: Scope, base: ir.Expr, name: str) -> ir.Expr:
    base = runtime_value(scope, base) if isinstance(base, Cases) else unwrapped(base)
    if isinstance(base, ir.Const) and is_plain_class(type(base.value)) and not scope.functions.is_on_trial:
        scope.functions.attributes[id(base.value), name] = getattr(base.value, "__dict__", {}), name
    if found := scope.overloaded("getattr", base, constant(name)):
        return found
    if name == TAG:
        expect_a_class(scope, base)
    if isinstance(base.type, ChoiceType):
        setup, cases = by_member(scope, base)
        return _of_cases(scope, setup, [(test, attribute(scope, each, name)) for test, each in cases])
    if isinstance(base.type, StructType) and base.type.kinds:
        setup, cases = by_class(scope, base, _ways(scope, base.type, name).get, name)
        result = _of_cases(scope, setup, [(test, _attribute_of(scope, each, name)) for test, each in cases])
    else:
        result = _attribute_of(scope, base, name)
    if isinstance(result, Method | Cases) and isinstance(base.type, StructType):
        result.own = base, name
    return result


def expect_a_class(scope: Scope, value: ir.Expr) -> None:
    """The chip does not know the class of None, or of an object that is gone."""
    if isinstance(value.type, StructType):
        scope.adapt(node_of(value), "alive", alive)
    if getattr(value.type, "optional", False):
        scope.adapt(node_of(value), "with a class", _not_none)


def _not_none(value: object) -> object:
    if value is None:
        raise TypeError("the chip cannot give the class of None; test `is None` first, or use isinstance()")
    return value


def _of_cases(scope: Scope, setup: list[ir.Stmt], cases: list[tuple[ir.Expr, ir.Expr]]) -> ir.Expr:
    if len(cases) == 1 and not setup:
        return cases[0][1]
    first = cases[0][1].type
    are_kin = isinstance(first, StructType) and all(common_type(first, each.type) for _, each in cases)
    if not are_kin and any(
        isinstance(each, Method | Cases) or callable(getattr(each, "value", None)) for _, each in cases
    ):
        return Cases(setup, cases)
    result = first_of(scope, cases)
    return after(
        setup, runtime_value(scope, result) if setup and isinstance(result.type, ir.StaticType) else result
    )


def _ways(scope: Scope, type_: StructType, name: str) -> dict[Any, Hashable | None]:
    """A class lacks an attribute that only its relatives give a value."""
    ways = {cls: _way(scope, cls, name) for cls in type_.classes}
    empty = {cls: way for cls, way in ways.items() if isinstance(way, Cell) and way.is_empty}
    for cell in empty.values():
        use(scope, cell)
    others = {cls: way for cls, way in ways.items() if cls not in empty and way is not None}
    return others or ways


def _way(scope: Scope, cls: Any, name: str) -> Hashable | None:
    """The same for two classes if reading the attribute is."""
    member = cls if name == TAG else inspect.getattr_static(cls, name, _MISSING)
    if name in getattr(cls, "_declared_", ()) and not has_cell(cls, name):
        return "field", cls._fields_[name]
    if _is_in_a_cell(scope, cls, name):
        return cell_of_field(scope, cls, name)
    if values := _values_of(scope, cls, name):
        member = values[0]
    return None if member is _MISSING else cls if isinstance(member, classmethod) else identity(member)


def _values_of(scope: Scope, cls: Any, name: str) -> list[Any]:
    """What an attribute of a plain class that no function sets can be, if any object has one of its own."""
    objects = scope.functions.facts.first.of_class[cls] if is_plain_class(cls) else []
    if not any(name in vars(each) for each in objects):
        return []
    found = [getattr(each, name, _MISSING) for each in objects]
    found += [getattr(cls, name, _MISSING)] * (cls in scope.functions.facts.constructed)
    return list({identity(each): each for each in found if each is not _MISSING}.values())


def _is_in_a_cell(scope: Scope, cls: Any, name: str) -> bool:
    if not has_cell(cls, name) or (
        is_plain_class(cls) and is_property(inspect.getattr_static(cls, name, None))
    ):
        return False
    is_stored = not is_plain_class(cls) or (root_class(cls), name) in scope.functions.facts.stored
    return is_stored or len(_values_of(scope, cls, name)) > 1


def _attribute_of(scope: Scope, base: ir.Expr, name: str) -> ir.Expr:
    """All the classes of `base` read this attribute alike."""
    cls = class_of(base)
    if isinstance(base, Items) and name in getattr(cls, "_fields", ()):
        return item_of(scope, base, constant(cls._fields.index(name)))
    if name not in getattr(cls, "_fields_", getattr(getattr(base, "value", None), "_fields", ())) and (
        method := query(base, name)
    ):
        return method
    if isinstance(base, ir.Const) and cls is None:
        return _static_attribute(scope, base, name)
    refuse_special_methods(scope, "read", base)
    if isinstance(base.type, StructType):
        if name == TAG:
            return _without(scope, base, constant(cls), name)
        is_set = is_plain_class(cls) and (root_class(cls), name) in scope.functions.facts.stored
        if isinstance(base, ir.Const) and is_plain_class(cls) and name in vars(base.value) and not is_set:
            return constant(vars(base.value)[name])
        if _is_in_a_cell(scope, cls, name):
            use(scope, cell := cell_of_field(scope, cls, name))
            if cell.is_empty:
                raise FollowOnError(scope.at.message(f"nothing gives `{name}` a value; set it in `__init__`"))
            if cell.type == NONE:
                return after(discard(base), constant(None))
            return loaded(scope, field_of(base, name))
        if values := _values_of(scope, cls, name):
            return _without(scope, base, constant(values[0]), name)
    if isinstance(base.type, StructType | RomStructType) and name in cls._fields_ and not is_plain_class(cls):
        return loaded(scope, field_of(base, name))
    if isinstance(base.type, EnumType) and is_of_members(cls, name):
        return member_attribute(scope, base, base.type, name)
    cls = named_class(base) or cls
    member = inspect.getattr_static(cls, name, _MISSING) if cls else _MISSING
    if is_property(member):
        return call_function(scope, member.fget, [base], {})
    if inspect.isfunction(member):
        return Method(base, member)
    needs_self = hasattr(member, "__get__") and not isinstance(member, staticmethod | classmethod)
    if member is _MISSING or needs_self:
        _refuse_attribute(scope, base, name)
    return _without(scope, base, _static_attribute(scope, constant(cls), name), name)


def _without(scope: Scope, base: ir.Expr, value: ir.Expr, name: str) -> ir.Expr:
    """An attribute that is the same whichever object `base` gives."""
    if not ir.has_effect(base):
        return value
    if isinstance(value.type, ir.StaticType) and not isinstance(value, ir.Const):
        scope.refuse(f"`{name}` belongs to the class; write `{class_of(base).__name__}.{name}`")
    return after(discard(base), runtime_value(scope, value))


def is_property(member: object) -> TypeGuard[property]:
    """A subclass of `property` could do anything."""
    return type(member) in (property, enum.property)


def _refuse_attribute(scope: Scope, base: ir.Expr, name: str) -> None:
    if isinstance(base.type, ArrayType) and hasattr(list, name):
        scope.refuse(
            f"an Array has a fixed length and no `{name}`; for that, "
            f"write `List({base.type.element}, {base.type.length})`"
        )
    if isinstance(base.type, StructType) and is_plain_class(base.type.cls):
        problem = f"nothing gives a {base.type} any `{name}`; set it in `__init__`, as in `self.{name} = 0`"
        raise FollowOnError(scope.at.message(problem))
    scope.refuse(f"{base.type} has no `{name}` on the chip")


def _static_attribute(scope: Scope, base: ir.Const, name: str) -> ir.Expr:
    owner = base.value
    if isinstance(owner, ModuleType) and name in vars(owner):
        return _global(scope, vars(owner), name)
    if isinstance(owner, list | dict | set | bytearray):
        if isinstance(owner, list):
            refuse_list(scope, base)
        scope.refuse(f"{base.type}.{name} needs a heap; use a List, or a dict whose keys never change")
    member = inspect.getattr_static(type(owner), name, None)
    if is_property(member) and scope.functions.is_compilable(member.fget):
        return call_function(scope, member.fget, [base], {})
    value = work_out(scope, lambda: getattr(owner, name, _MISSING))
    if value is _MISSING:
        described = owner.__name__.rpartition(".")[2] if isinstance(owner, ModuleType | type) else base.type
        scope.refuse(f"{described} has no `{name}`{_offered_by(scope, owner)}")
    return Method(constant(value.__self__), value.__func__) if inspect.ismethod(value) else constant(value)


def _offered_by(scope: Scope, owner: Any) -> str:
    """The functions of one of the SDK's modules."""
    source = isinstance(owner, ModuleType) and scope.functions.package.source_of(vars(owner))
    if not (source and source.is_sdk):
        return ""
    own = (key for key, each in vars(owner).items() if getattr(each, "__globals__", None) is vars(owner))
    return f"; it has {', '.join(key for key in own if not key.startswith('_'))}"
