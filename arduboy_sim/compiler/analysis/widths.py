"""Chooses the C type in which each number is computed and kept: sets `Expr.held` and `Local.held`.

The low bits of a sum, a product or a bitwise result depend only on the low bits of the operands. So each
consumer says how many bits it needs, and arithmetic is no wider than that or the value's range calls for.
"""

from typing import NoReturn, assert_never

from arduboy_sim.errors import CartError
from arduboy_sim.values.types import U8, U16, U32, ArrayType, IntType, NumberType, RomType, Type, narrowest

from .. import ir
from ..ir import Range
from ..source import Location

EXACT = 64
"""More bits than any type has: the whole value is needed."""


class TooWideError(CartError):
    culprit: ir.Expr | ir.Local


def choose_widths(function: ir.Function) -> None:
    widths = _Widths(function)
    while not widths.settled:
        widths.settled = True
        widths.visit_all(function.body, function.at)
    for local in (*function.parameters, *function.results):
        if isinstance(local.type, NumberType):
            local.held = _type_for(local.range, EXACT) or U8 if local.type == ir.INT else local.type.storage


def _type_for(value: Range, bits: int) -> IntType | None:
    whole = narrowest(*value)
    if whole and whole.bits <= bits:
        return whole
    return next((each for each in (U8, U16, U32) if bits <= each.bits), None)


def _bits_of(type_: Type) -> int:
    return type_.storage.bits if isinstance(type_, NumberType) and type_ != ir.INT else EXACT


def _refuse_wide(at: Location, culprit: ir.Expr | ir.Local) -> NoReturn:
    value = culprit.range
    reach = f"be from {value[0]:,} to {value[1]:,}" if max(map(abs, value)) < 1 << 70 else "be huge"
    error = TooWideError(
        at.message(
            f"this may {reach}, which does not fit 32 bits; put it or its parts in annotated locals, "
            "as in `n: i32 = ...`, or keep only its low bits with u32(...)"
        )
    )
    error.culprit = culprit
    raise error


class _Widths:
    def __init__(self, function: ir.Function) -> None:
        self.settled = False
        self._function = function
        self._needed: dict[ir.Local, int] = {}
        self._stored: set[ir.Local] = set()

    def _held(self, local: ir.Local, at: Location) -> int:
        """The bits that a store to this local must supply."""
        if not isinstance(local.type, NumberType) or local in self._function.parameters:
            return _bits_of(local.type)
        self._stored.add(local)
        local.held = _type_for(local.range, self._needed.get(local, 8)) or _refuse_wide(at, local)
        return local.held.bits

    def _need(self, local: ir.Local, bits: int) -> None:
        if bits > self._needed.get(local, 8):
            self._needed[local] = bits
            self.settled &= local not in self._stored

    def visit(self, node: ir.Stmt, at: Location) -> None:
        at = node.at or at
        match node:
            case ir.Assign() | ir.Accumulate():
                self._demand(node.value, self._held(node.local, node.value.at or at), at)
            case ir.Unpack():
                for local in node.locals:
                    self._held(local, at)
                self._demand(node.call, EXACT, at)
            case ir.Store():
                self._demand(node.value, _bits_of(node.target.type), at)
                self._demand(node.target, EXACT, at)
            case ir.Return() | ir.Yield():
                for result, value in zip(self._function.results, node.values, strict=True):
                    self._demand(value, _bits_of(result.type), at)
            case ir.Evaluate():
                self._demand(node.value, 8, at)
            case ir.For():
                self._need(node.counter, EXACT)
                self._held(node.counter, at)
                self.visit_all([*node.body, *node.otherwise], at)
                for bound in (node.step, node.stop, node.start):
                    self._demand(bound, EXACT, at)
            case ir.If() | ir.While():
                self.visit_all([*(node.then if isinstance(node, ir.If) else node.body), *node.otherwise], at)
                self._demand(node.test, EXACT, at)
            case ir.Copy():
                self._demand(node.source, EXACT, at)
                self._demand(node.target, EXACT, at)
            case ir.Break() | ir.Continue() | ir.NoResult():
                pass
            case _:
                assert_never(node)

    def visit_all(self, body: list[ir.Stmt], at: Location) -> None:
        """Backwards, so that most reads are met before their stores."""
        for statement in reversed(body):
            self.visit(statement, at)

    def _demand(self, node: ir.Expr, bits: int, at: Location) -> None:
        at = node.at or at
        if isinstance(node.type, NumberType):
            node.held = _type_for(node.range, bits) or _refuse_wide(at, node)
            bits = node.held.bits
        if isinstance(node, ir.After):
            self._demand(node.result, bits, at)
            self.visit_all(node.body, at)
            return
        for local in ir.locals_read([node]):
            self._need(local, bits)
        for operand, needed in zip(ir.operands(node), _operand_bits(ir.kind_of(node), bits), strict=True):
            self._demand(operand, needed, at)


def _operand_bits(node: ir.Expression, bits: int) -> list[int]:
    """What each operand must supply, for this many bits of the result."""
    match node:
        case ir.Binary():
            return _binary_bits(node, bits)
        case ir.Unary():
            return [EXACT if node.operator == "abs" else bits]
        case ir.Check(tested=True):
            return [EXACT]
        case ir.Convert() | ir.Check() | ir.After():
            return [bits]
        case ir.Choose():
            return [EXACT, bits, bits]
        case ir.Call():
            types = ir.parameter_types(node)
            return [_bits_of(types[position]) for position in node.positions]
        case ir.Index(base=ir.Expr(type=ArrayType(length=length) | RomType(length=length))):
            return [EXACT, 8 if length and length <= 256 else 16]
        case ir.Const() | ir.Read() | ir.Scratch():
            return []
        case (
            ir.Index()
            | ir.Field()
            | ir.Length()
            | ir.Compare()
            | ir.Not()
            | ir.Logic()
            | ir.Keep()
            | ir.Owner()
        ):
            return [EXACT] * len(node.parts)
        case ir.Format() | ir.Slice() | ir.Replace():
            return [EXACT] * len(node.pieces)
        case _:
            assert_never(node)


def _binary_bits(node: ir.Binary, bits: int) -> list[int]:
    left, right = node.left.range, node.right.range
    match node.operator:
        case "+" | "-" | "*" | "&" | "|" | "^":
            return [bits, bits]
        case "wrap":
            return [bits if left[0] >= 0 else 8 if right[1] <= 128 or right[1] == 256 else 16, EXACT]
        case "<<":
            return [bits, EXACT]
        case ">>":
            return [bits + max(right[1], 0), EXACT]
        case "//" | "%" | "min" | "max":
            return [EXACT, EXACT]
        case _:
            assert_never(node.operator)
