"""Finds the range of every number in a function: sets `Expr.range` and `Local.range`.

This is abstract interpretation over intervals. Only locals are followed: globals, fields and elements may be
changed by any call, so they can be anything that their type allows.

A local that grows round a loop is widened: its range jumps to the next type's limit, so that the passes end.
One that only has amounts added to it is also held to the most that those can add up to, if its loops have a
bound: so `for v in cells: t += v` is exact. A local that outgrows every limit must be given a type.
"""

import ast
from math import prod
from typing import NamedTuple, assert_never

from arduboy_sim.values.types import INTEGERS, NumberType, Type

from .. import ir
from ..ir import Range
from .flow import Flow
from .growth import Growth
from .intervals import BINARY, UNARY, hull, satisfying, saturated, within
from .tables import Tables, aliases_in

_UNBOUNDED = 1 << 64
_CEILINGS = sorted({-1, 0, *(each.high for each in INTEGERS), _UNBOUNDED})
_FLOORS = sorted({1, *(each.low for each in INTEGERS), -_UNBOUNDED}, reverse=True)
_PATIENCE = 40  # passes, after which any local that still grows jumps, be it only through a loop's length
_NEVER_SET = (0, 0)  # a local that no path has assigned, or a result that none returns: any range is right


class Unbounded(NamedTuple):
    """`counted` says that only `for` loops make the local grow, so that it has a bound, if a huge one."""

    local: ir.Local
    counted: bool
    may_be_negative: bool


def find_ranges(function: ir.Function, tables: Tables, largest_sum: int) -> list[Unbounded]:
    """The ranges hold only if no local is returned. A sum that may pass `largest_sum` is just widened."""
    ranges = _Ranges(function, tables, largest_sum)
    ranges.settle()
    unbounded = ranges.unbounded()
    if (
        ranges.widened and not unbounded
    ):  # the jumps overshoot, and passing again without them takes that back
        ranges.narrowing = True
        ranges.one_pass()
        ranges.one_pass()
    return unbounded


def _is_counted(loop: ir.Loop) -> bool:
    """A loop that yields goes round about once a frame, so it counts frames."""
    is_for = isinstance(loop, ir.For) or (loop.at and isinstance(loop.at.node, ast.For))  # over a generator
    return is_for or any(isinstance(each, ir.Yield) for each in ir.walk(loop.body))


def range_of(type_: Type) -> Range | None:
    return (type_.low, type_.high) if isinstance(type_, NumberType) else None


def _stored(value: Range, type_: NumberType) -> Range:
    """A value that does not fit is a fault in host mode, and wraps on the chip."""
    return value if type_ == ir.INT or within(value, (type_.low, type_.high)) else (type_.low, type_.high)


def _same_value(first: ir.Expr, second: ir.Expr) -> bool:
    """Whether two expressions are written alike, and only read and compute."""
    if isinstance(first, ir.Convert) and first.type == ir.INT:
        return _same_value(first.operand, second)
    if isinstance(second, ir.Convert) and second.type == ir.INT:
        return _same_value(first, second.operand)
    if not isinstance(
        first, ir.Const | ir.Read | ir.Field | ir.Index | ir.Unary | ir.Binary | ir.Convert | ir.Check
    ):
        return False
    if isinstance(first, ir.Const) and not isinstance(first.type, NumberType):
        return isinstance(second, ir.Const) and first.value is second.value
    details = ("__class__", "type", "value", "variable", "name", "operator")
    alike = all(getattr(first, each, None) == getattr(second, each, None) for each in details)
    return alike and all(map(_same_value, ir.operands(first), ir.operands(second)))


class _Ranges(Flow[Range]):
    def __init__(self, function: ir.Function, tables: Tables, largest_sum: int) -> None:
        super().__init__(function)
        self.widened: set[ir.Local] = set()
        self.narrowing = False
        self._tables, self._largest_sum = tables, largest_sum
        self._growth, self._aliases = Growth(function), aliases_in(function)
        self._overflowed: dict[ir.Local, bool] = {}
        self._assigned: dict[ir.Local, Range] = {}
        self._passes = 0
        self._trips: dict[ir.Loop, int] = {}
        self._open: list[ir.For] = []

    def unbounded(self) -> list[Unbounded]:
        """The locals that grow for ever of themselves, rather than by following another that does."""
        named, sources = {each for each in self._overflowed if not each.temporary}, self._growth.sources
        return [
            Unbounded(local, counted, local.range[0] < 0)
            for local, counted in self._overflowed.items()
            if local in named and all(local in sources(other) for other in sources(local) & named)
        ]

    def join(self, first: Range, second: Range) -> Range:
        return min(first[0], second[0]), max(first[1], second[1])

    def may_change(self, loop: ir.Loop, local: ir.Local) -> bool:
        return local in self._growth.assigned_in(loop)

    def go_round(
        self, loop: ir.Loop, local: ir.Local, entry: Range | None, assumed: Range, found: Range
    ) -> Range:
        if not self.narrowing:
            found = self._widened(local, assumed, found)
        if entry and (most := self._added_up(loop, local, entry)):
            found = max(found[0], most[0]), min(found[1], most[1])
        if local.type == ir.INT and max(-found[0], found[1]) >= _UNBOUNDED and not self.narrowing:
            self._overflowed[local] = self._overflowed.get(local, True) and _is_counted(loop)
        return found

    def _widened(self, local: ir.Local, assumed: Range, found: Range) -> Range:
        low, high = self.join(assumed, found)
        if (low, high) == assumed or not (self._passes > _PATIENCE or local in self._growth.sources(local)):
            return low, high
        self.widened.add(local)
        if low < assumed[0]:
            low = next((each for each in _FLOORS if each <= low), -_UNBOUNDED)
        if high > assumed[1]:
            high = next((each for each in _CEILINGS if each >= high), _UNBOUNDED)
        assert isinstance(local.type, NumberType)
        return (low, high) if local.type == ir.INT else (max(low, local.type.low), min(high, local.type.high))

    def _added_up(self, loop: ir.Loop, local: ir.Local, entry: Range) -> Range | None:
        """All that a local can be in a loop that only adds to it."""
        applies = local.type == ir.INT and self._passes <= 2 * _PATIENCE
        steps = self._growth.steps(loop, local) if applies else None
        if steps is None or not all(hasattr(step.amount, "range") for step in steps):
            return None
        for amount, sign, loops in steps:
            if any(each not in self._trips or local in self._growth.counters(each) for each in loops):
                return None
            times = prod(self._trips[each] for each in loops)
            entry = BINARY["+"](entry, BINARY["*"](amount.range, hull((0, 0), (sign * times,) * 2)))
        return entry if max(-entry[0], entry[1]) < self._largest_sum else None

    def begin_pass(self) -> None:
        self.state, self._assigned = {}, {}
        self._passes += 1
        for local in (
            (*self.function.results, *ir.locals_read(self.function.nodes)) if self._passes == 1 else ()
        ):
            local.range = _NEVER_SET
        for parameter in self.function.parameters:
            self._assign(parameter, range_of(parameter.type))

    def _assign(self, local: ir.Local, value: Range | None) -> None:
        if isinstance(local.type, NumberType):
            assert value is not None
            self.state[local] = value = _stored(value, local.type)
            local.range = self._assigned[local] = self.join(self._assigned.get(local, value), value)

    def enter(self, loop: ir.Loop) -> None:
        if isinstance(loop, ir.While):
            counters = (self.state[each] for each in self._growth.counters(loop) if each in self.state)
            if values := [high - low + 1 for low, high in counters]:
                self._trips[loop] = min(values) + 1  # the test runs once more than the body
            return
        start, stop, step = loop.start.range, loop.stop.range, loop.step.range
        rising = (start[0], max(start[0], stop[1] - 1)) if step[1] > 0 else start
        falling = (min(start[1], stop[0] + 1), start[1]) if step[0] < 0 else start
        inside = rising if step[0] >= 0 else falling if step[1] <= 0 else hull(rising, falling)
        stride = max(1, step[0], -step[1])
        trips = (inside[1] - inside[0]) // stride + 1
        if start[0] == start[1] and step[0] == step[1]:
            inside = hull(start, (start[0] + (trips - 1) * step[0],) * 2)
        one_step_past = BINARY["+"](inside, step)
        self._assign(loop.counter, hull(start, inside, one_step_past))
        self.state[loop.counter] = inside
        self._trips[loop] = trips
        self._open.append(loop)

    def leave(self, loop: ir.Loop) -> None:
        if isinstance(loop, ir.For):
            self._open.pop()

    def execute(self, statement: ir.Simple) -> None:
        values = [self.evaluate(each) for each in ir.operands(statement)]
        match statement:
            case ir.Assign():
                self._assign(statement.local, values[0])
            case ir.Accumulate():
                times = prod(self._trips[each] for each in self._open[-statement.depth :])
                self._assign(statement.local, BINARY["*"](statement.value.range, (0, times)))
            case ir.Unpack(call=call):
                assert isinstance(call.target, ir.Function)
                for local, result in zip(statement.locals, call.target.results, strict=True):
                    self._assign(local, result.range)
            case ir.Return() | ir.Yield():
                for result, value in zip(self.function.results, values, strict=True):
                    self._assign(result, value)
            case ir.Store() | ir.Copy() | ir.Evaluate() | ir.NoResult():
                pass
            case _:
                assert_never(statement)

    def assume(self, test: ir.Expr, outcome: bool) -> None:
        if not isinstance(test, ir.Compare) or ir.has_effect(test.right):
            return
        symbol = test.operator if outcome else ir.NEGATED[test.operator]
        for side, how, other in (
            (test.left, symbol, test.right),
            (test.right, ir.MIRRORED[symbol], test.left),
        ):
            while isinstance(side, ir.After):
                side = side.result
            for local in ir.locals_read([side]):
                if local in self.state:
                    self.state[local] = satisfying(self.state[local], how, other.range)

    def branch(self, test: ir.Expr) -> tuple[dict[ir.Local, Range], dict[ir.Local, Range]]:
        test.range = (0, 1)
        return super().branch(test)

    def evaluate(self, expression: ir.Expr) -> Range | None:
        """None for what is not a number."""
        found = self._range(ir.kind_of(expression))
        if found is not None:
            expression.range = found
        return found

    def _range(self, node: ir.Expression) -> Range | None:
        match node:
            case ir.Const():
                return (node.type.encode(node.value),) * 2 if isinstance(node.type, NumberType) else None
            case ir.Read(variable=ir.Local() as local):
                return self.state.get(local, _NEVER_SET) if isinstance(node.type, NumberType) else None
            case ir.After() | ir.Choose():
                return self.evaluate_control(node)
            case ir.Logic():
                self.evaluate_control(node)
                return 0, 1
        for each in ir.operands(node):
            self.evaluate(each)
        match node:
            case ir.Binary(operator="*") if _same_value(node.left, node.right):
                return saturated(BINARY["*"](*[UNARY["abs"](node.left.range)] * 2))
            case ir.Binary():
                return saturated(BINARY[node.operator](node.left.range, node.right.range))
            case ir.Unary():
                return UNARY[node.operator](node.operand.range)
            case ir.Convert():
                return _stored(node.operand.range, node.type)
            case ir.Check():
                return node.operand.range if isinstance(node.type, NumberType) else None
            case ir.Length():
                return self._tables.length(node.base)
            case ir.Call(target=ir.Function(results=[result])) if isinstance(node.type, NumberType):
                return result.range
            case ir.Field() | ir.Index():
                if not isinstance(node.type, NumberType):
                    return None
                return self._tables.item(node, node.type, self._aliases)
            case ir.Read() | ir.Call() | ir.Compare() | ir.Not():
                return range_of(node.type)
            case ir.Scratch() | ir.Keep() | ir.Owner() | ir.Format() | ir.Slice() | ir.Replace():
                return None
            case _:
                assert_never(node)
