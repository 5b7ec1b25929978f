"""The type of a value that is sometimes one thing and sometimes another.

Types that the chip holds alike compare equal, though Python may tell their values apart: a str that may be
None, a number that may be a bool, a Rom that stands for a tuple. Merging two types keeps all such notes.
"""

import dataclasses
from collections.abc import Iterable
from typing import Any

from arduboy_sim.values.annotations import or_none
from arduboy_sim.values.objects import in_order, is_private
from arduboy_sim.values.types import (
    BOOL,
    NONE,
    TEXT,
    ArrayType,
    ChoiceType,
    EnumType,
    FixedType,
    IntType,
    NumberType,
    OptionalType,
    PlaceType,
    RomStructType,
    RomType,
    StructType,
    TextType,
    TupleType,
    Type,
)

from ... import ir

NULLABLE = StructType | ArrayType | RomType | RomStructType


def class_in(value: ir.Expr) -> Any:
    """The class of an object, or the first of those that it may have. None for any other value."""
    return getattr(value.type, "cls", None)


def is_list(type_: Type) -> bool:
    return isinstance(type_, StructType) and hasattr(type_.cls, "_is_list_")


def is_arithmetic(type_: Type) -> bool:
    return isinstance(type_, NumberType) and type_ != ir.CHAR and not type_.is_coded


def inner_type(type_: Type) -> Type:
    return type_.inner if isinstance(type_, OptionalType) else type_


def classes_of(type_: Type) -> frozenset[type]:
    """The classes, other than the built-in int, str and tuple, that Python may see in such a value."""
    type_ = inner_type(type_)
    if isinstance(type_, StructType):
        return frozenset(type_.classes)
    if isinstance(type_, EnumType | RomStructType):
        return frozenset([type_.cls])
    return (
        frozenset([bool])
        if type_ == BOOL
        else type_.mixed_with
        if isinstance(type_, NumberType)
        else frozenset()
    )


def may_be_plain(type_: Type) -> bool:
    """Whether Python may see an `int` itself in such a value."""
    type_ = inner_type(type_)
    return type_.may_be_plain if isinstance(type_, ir.AnyInt) else isinstance(type_, IntType)


def any_of(*types: Type) -> ir.AnyInt:
    """An integer that is a value of one of these types."""
    return ir.AnyInt(frozenset[type]().union(*map(classes_of, types)), any(map(may_be_plain, types)))


def loosened(type_: Type) -> Type:
    """The type of a local that is given such a value and no annotation."""
    if isinstance(type_, TupleType):
        return TupleType(tuple(map(loosened, type_.items)), type_.named)
    if isinstance(type_, FixedType):
        return working(type_)
    return any_of(type_) if isinstance(type_, IntType) else type_


def working(type_: Type) -> ir.Fraction:
    """The type in which a number is worked on as a fraction."""
    if isinstance(type_, ir.Fraction):
        return type_
    return ir.Fraction(32, type_.point, type_) if isinstance(type_, FixedType) else ir.Fraction(32, 0)


def joined(*types: Type, point: int | None = None, exact: bool = True) -> ir.Fraction:
    """That of a fraction made from these numbers, by default with the finest of their steps."""
    fractions = [working(each) for each in types]
    declared = max(
        filter(None, (each.declared for each in fractions)), key=lambda each: each.point, default=None
    )
    point = max(each.point for each in fractions) if point is None else point
    mixed = any(each.mixed or each.declared not in (None, declared) for each in fractions)
    return ir.Fraction(32, point, declared, exact and all(each.exact for each in fractions), mixed)


def mixture(classes: Iterable[Any], like: StructType) -> StructType:
    """An object of any of these classes."""
    kinds = in_order(set(classes))
    return dataclasses.replace(like, cls=kinds[0], kinds=kinds if len(kinds) > 1 else ())


def is_exactly(first: Any, second: Any) -> bool:
    """Whether they are equal, notes and all."""
    if first is second or first != second:
        return first is second
    if isinstance(first, Type):
        names = (each.name for each in dataclasses.fields(first))  # type: ignore[arg-type]
        return all(is_exactly(getattr(first, each), getattr(second, each)) for each in names)
    return not isinstance(first, tuple) or all(map(is_exactly, first, second))


def common_type(first: Type, second: Type) -> Type | None:
    if {first, second} == {TEXT, ir.CHAR}:
        return second if first == ir.CHAR else first
    if first == second and not isinstance(first, IntType):
        return _merged(first, second)
    if choices := [each for each in (first, second) if isinstance(each, ChoiceType)]:
        if len(choices) == 1 and NONE not in (first, second):
            return None
        members = {*choices[0].members, *(choices[1].members if choices[1:] else [None])}
        return ChoiceType(tuple(sorted(members, key=choices[0].encode)), choices[0].codes)
    if any(each == NONE or isinstance(each, OptionalType) for each in (first, second)):
        return _common_optional(first, second)
    if is_arithmetic(first) and is_arithmetic(second):
        return any_of(first, second)
    if all(isinstance(each, FixedType) or is_arithmetic(each) for each in (first, second)):
        return joined(first, second)
    if isinstance(first, StructType) and isinstance(second, StructType):
        classes = (*first.classes, *second.classes)
        can_mix = not (first.in_flash or second.in_flash) and all(map(_can_mix, classes))
        return mixture(classes, second if second.optional else first) if can_mix else None
    if isinstance(first, RomType) and isinstance(second, RomType):
        return _merged(first, second)
    if (
        isinstance(first, TupleType)
        and isinstance(second, TupleType)
        and len(first.items) == len(second.items)
    ):
        items = tuple(filter(None, map(common_type, first.items, second.items)))
        named = first.named if first.named is second.named else None
        return TupleType(items, named) if len(items) == len(first.items) else None
    return None


def _can_mix(cls: Any) -> bool:
    return is_private(cls) and not hasattr(cls, "_is_list_")


def _merged(first: Type, second: Type) -> Type | None:
    """Of two types that are laid out alike."""
    match first, second:
        case RomType() as one, RomType() as other:
            element = _merged(one.element, other.element)
            length = one.length if one.length == other.length else None
            stands_for = one.stands_for if one.stands_for is other.stands_for else object
            return element and RomType(element, length, one.optional or other.optional, stands_for)
        case _ if first != second:
            return None
        case TupleType() as one_tuple, TupleType() as other_tuple:
            return TupleType(
                tuple(filter(None, map(_merged, one_tuple.items, other_tuple.items))), one_tuple.named
            )
        case ir.Fraction(), _:
            return joined(first, second)
        case OptionalType() as optional, _:
            inner = _merged(optional.inner, inner_type(second))
            assert isinstance(inner, NumberType)
            return dataclasses.replace(optional, inner=inner)
        case ir.AnyInt(), _:
            return any_of(first, second)
        case IntType() as number, _:
            return dataclasses.replace(number, mixed_with=any_of(first, second).mixed_with)
    return second if getattr(second, "optional", False) else first


def _common_optional(first: Type, second: Type) -> Type | None:
    others = [inner_type(each) for each in (first, second) if each != NONE]
    inner = _merged(others[0], others[-1]) or common_type(others[0], others[-1])
    if isinstance(inner, ir.Fraction):
        return None
    if inner == ir.INT or (isinstance(inner, IntType) and inner.bits == 32):
        return ir.OptionalInt(any_of(*others))
    if isinstance(inner, NULLABLE):
        return or_none(inner) if NONE in (first, second) else inner
    can_be_none = isinstance(inner, TextType) or (
        isinstance(inner, NumberType) and inner != ir.CHAR and inner.storage.bits < 32
    )
    return or_none(inner) if inner and can_be_none else None


def mismatch(first: Type, second: Type) -> str:
    """Two types that do not go together, told apart."""
    if str(first) == str(second) and isinstance(first, PlaceType):
        if is_list(first):
            return f"a {first} and a list that an expression makes"
        return f"one {first} in flash and one in RAM"
    return f"{first} and {second}"
