"""Lowers f-strings and the other ways of putting text together.

An f-string, `+` and `str()` all become one `Format` node, with a piece for each part. Its text is made in a
buffer on the stack, whose size analysis/text_sizes.py finds. Python formats the constant parts now.
"""

import ast
import re
from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import Any

from arduboy_sim.values.types import BOOL, I16, TEXT, EnumType, NumberType, OptionalType, StructType, TextType

from ... import ir
from .choice import choose
from .constants import at_run_time, constant
from .conversions import as_str, convert, element_of, is_number, number
from .equality import identical
from .folding import fold, refuse_huge, work_out
from .forms import after, again, discard, is_none, made
from .fractions import decimal
from .merging import classes_of
from .operators import binary
from .optionals import is_present, unwrapped
from .scope import Scope, as_written, lowers, node_of
from .sequences import of_member
from .specials import overrides
from .steps import is_fraction
from .tables import as_table

_SPECIFICATION = re.compile(
    r"(?:(?P<fill>[ -~])?(?P<align>[<>=^]))?(?P<sign>[-+ ])?(?P<zero>0)?(?P<width>\d{1,2})?"
    r"(?P<grouped>,)?(?:(?P<style>[bcdosxX])|(?:\.(?P<places>\d))(?P<point>f))?"
)


Spelling = Callable[[Any], str]
"""How Python makes text of a value: `str`, or `format` with a specification."""


@lowers(ast.JoinedStr)
def _f_string(scope: Scope, node: ast.JoinedStr) -> ir.Expr:
    pieces = [
        _formatted(scope, part) if isinstance(part, ast.FormattedValue) else ir.Piece(scope.lower(part))
        for part in node.values
    ]
    return _joined(scope, pieces)


def _formatted(scope: Scope, part: ast.FormattedValue) -> ir.Piece:
    value = scope.lower(part.value)
    specification = scope.lower(part.format_spec) if part.format_spec else constant("")
    if not isinstance(specification, ir.Const):
        scope.refuse('the format after `:` must be a constant, as in f"{score:06d}"')
    refuse_huge(scope, items=max(map(int, re.findall(r"\d{1,20}", specification.value)), default=0))
    if part.conversion != -1:
        plain = is_number(value) and classes_of(value.type) <= {bool}
        if not (plain or part.conversion == ord("s")):
            scope.refuse("`!r` and `!a` work on plain numbers only; leave the conversion out")
        value = as_text(scope, value)
    return _piece(scope, value, specification.value, lambda each: format(each, specification.value))


def _piece(scope: Scope, value: ir.Expr, specification: str, spell: Spelling) -> ir.Piece:
    if isinstance(value.type, StructType | ir.StaticType):
        text = None if spell is str else scope.overloaded("format", value, constant(specification))
        if text := text or (None if specification else scope.overloaded("str", value)):
            return ir.Piece(text)
    if isinstance(value, ir.Const) and isinstance(value.value, int | float | str | Enum | None):
        return ir.Piece(fold(scope, spell, value))
    if is_none(value):
        return ir.Piece(after(discard(value), fold(scope, spell, constant(None))))
    if (
        getattr(value.type, "optional", False)
        and isinstance(value.type, NumberType | TextType)
        and not specification
    ):
        return ir.Piece(_text_or_none(scope, value, spell))
    value = unwrapped(value)
    if isinstance(value.type, NumberType) and any(
        _has_own_spelling(each, specification) for each in classes_of(value.type)
    ):
        if text := _spelled_by_class(scope, value, specification, spell):
            return ir.Piece(text)
        scope.warn(
            "this is shown as a plain number, though Python would show a bool or an enum by its name; "
            "keep it to one type, or say which with int() or bool()"
        )
        value = ir.Check(value, ir.Fits(ir.INT), as_written(value, "the number"))
    numeric = is_number(value) or is_fraction(value)
    if not (numeric or value.type in (TEXT, ir.CHAR)):
        hint = (
            "; take its .name"
            if isinstance(value.type, EnumType)
            else "; give its class a `__str__`" * isinstance(value.type, StructType)
        )
        scope.refuse(f"only numbers and strs can be made into text, not {value.type}{hint}", node_of(value))
    parts = _SPECIFICATION.fullmatch(specification)
    if parts is None or (parts["grouped"] and (parts["zero"] or parts["align"] == "=")):
        scope.refuse(
            f"the chip cannot format `{specification}`; it knows fill, alignment, sign, a width up to 99, "
            "`,` (but not with `0` or `=`), the types d, x, X, o, b, c and s, and places as in `.2f`"
        )
    fold(
        scope, format, constant(0.0 if is_fraction(value) else 0 if numeric else ""), constant(specification)
    )
    style = parts["style"] or "d"
    if style == "c":
        value = character(scope, value)
    fill = parts["fill"] or ("0" if parts["zero"] else " ")
    align = parts["align"] or ("<" if not numeric else "=" if parts["zero"] else ">")
    align = ">" if style == "c" and align == "=" else align  # a character has no sign to pad after
    sign = (parts["sign"] or "").strip("-")
    if is_fraction(value) or parts["point"]:
        if parts["grouped"]:
            scope.refuse("the chip cannot group a fraction's digits; leave the `,` out")
        value, sign = decimal(scope, value, int(parts["places"]) if parts["point"] else None, sign), ""
    return ir.Piece(as_str(value), style, int(parts["width"] or 0), fill, align, sign, bool(parts["grouped"]))


def _has_own_spelling(cls: Any, specification: str) -> bool:
    """Whether Python shows a value of this class as anything but its number."""
    if not issubclass(cls, int):
        return overrides(cls, "__str__") or overrides(cls, "__format__")
    uses_str = not specification and cls.__str__ not in (int.__str__, int.__repr__)
    return cls.__format__ is not int.__format__ or uses_str or (cls is bool and not specification)


def _spelled_by_class(scope: Scope, value: ir.Expr, specification: str, spell: Spelling) -> ir.Expr | None:
    """None for a number whose class is not known, since the chip does not keep it."""

    def text_of(part: ir.Expr) -> ir.Expr:
        return _joined(scope, [_piece(scope, part, specification, spell)])

    match value:
        case ir.Expr(type=EnumType() as enum):
            return of_member(scope, value, enum, "the texts", spell)
        case _ if value.type == BOOL:
            return ir.Choose(TEXT, value, constant("True"), constant("False"))
        case ir.Choose():
            return ir.Choose(TEXT, value.test, text_of(value.then), text_of(value.otherwise))
        case ir.After():
            value.result.at = value.result.at or value.at
            return after(value.body, text_of(value.result))
        case ir.Index(base=ir.Const(value=table)):
            for items, rom in scope.functions.tables.values():
                if rom is table:
                    texts = work_out(scope, partial(tuple, map(spell, items)))
                    return element_of(as_table(scope, constant(texts)), value.index)
    return None


def _text_or_none(scope: Scope, value: ir.Expr, spell: Spelling) -> ir.Expr:
    setup: list[ir.Stmt] = []
    held = scope.pin(value, setup)
    present = identical(scope, "!=", held, constant(None))
    text = again(held)
    if value.type != TEXT:
        text = _joined(scope, [_piece(scope, unwrapped(text), "", spell)])
    return after(setup, ir.Choose(TEXT, present, text, constant("None")))


def slice_of(scope: Scope, text: ir.Expr, start: ir.Expr, stop: ir.Expr) -> ir.Expr:
    """`text[start:stop]`. No text is as long as an i16 goes, so the bounds are clamped to one."""

    def bound(value: ir.Expr, if_none: int) -> ir.Expr:
        setup: list[ir.Stmt] = []
        if isinstance(value.type, OptionalType):
            value = scope.pin(value, setup)
            value = choose(scope, is_present(again(value)), unwrapped(value), constant(if_none))
        elif is_none(value):
            setup, value = discard(value), constant(if_none)
        clamped = binary(
            scope, "max", binary(scope, "min", number(scope, value), constant(I16.high)), constant(I16.low)
        )
        return after(setup, clamped)

    parts = at_run_time(scope, text), bound(start, 0), bound(stop, I16.high)
    return made(ir.Slice, [ir.Piece(each) for each in parts], scope.at)


def replaced(scope: Scope, text: ir.Expr, old: ir.Expr, new: ir.Expr, /) -> ir.Expr:
    if not (isinstance(old, ir.Const) and isinstance(old.value, str) and old.value):
        scope.refuse(
            'replace() looks for a constant that is not empty, as in line.replace("@", name)', node_of(old)
        )
    parts = (convert(scope, each, TEXT, ir.Subject("the text")) for each in (text, old, new))
    return made(ir.Replace, [ir.Piece(each) for each in parts], scope.at)


def character(scope: Scope, code: ir.Expr) -> ir.Expr:
    """`chr(code)`."""
    result = ir.Convert(ir.CHAR, ir.Check(code, ir.Fits(ir.ASCII), as_written(code, "the code")))
    result.at = code.at
    return result


def as_text(scope: Scope, value: ir.Expr) -> ir.Expr:
    """`str(value)`."""
    return (
        value
        if value.type == TEXT and not getattr(value.type, "optional", False)
        else _joined(scope, [_piece(scope, value, "", str)])
    )


def concatenate(scope: Scope, left: ir.Expr, right: ir.Expr) -> ir.Expr:
    if right.type not in (TEXT, ir.CHAR):
        scope.refuse(f"a str cannot be added to {right.type}; write an f-string")
    sides = (each.pieces if type(each) is ir.Format else [ir.Piece(as_str(each))] for each in (left, right))
    return _joined(scope, [each for side in sides for each in side])


def _joined(scope: Scope, pieces: list[ir.Piece]) -> ir.Expr:
    merged: list[Any] = []
    for each in pieces:
        if merged and isinstance(each.value, ir.Const) and isinstance(merged[-1].value, ir.Const):
            merged[-1] = ir.Piece(constant(merged[-1].value.value + each.value.value))
        else:
            merged.append(each)
    if all(isinstance(each.value, ir.Const) for each in merged):
        return merged[0].value if merged else constant("")
    for each in merged:
        at_run_time(scope, each.value)
    return made(ir.Format, merged, scope.at)
