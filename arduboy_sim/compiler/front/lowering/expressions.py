"""Lowers literals, operators, comparisons and conditional expressions."""

import ast
import json
import operator
from collections.abc import Callable

from arduboy_sim.values.types import BOOL, TEXT, StructType

from ... import ir
from .choice import choose
from .constants import constant
from .conversions import is_number, number, truth, unpacked
from .equality import compare, identical
from .flags import inverted
from .folding import fold
from .forms import Cases, Items, Method, after, again
from .operators import binary, logic, negation
from .optionals import unwrapped
from .scope import Scope, lowers, node_of
from .searches import contains
from .sequences import lower_iterable
from .specials import refuse_special_methods
from .texts import concatenate

_SYMBOLS = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
    ast.LShift: "<<",
    ast.RShift: ">>",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.BitXor: "^",
    ast.MatMult: "@",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}
_UNARY = {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"}


@lowers(ast.Constant)
def _literal(scope: Scope, node: ast.Constant) -> ir.Expr:
    return constant(node.value)


@lowers(ast.Tuple)
def _tuple(scope: Scope, node: ast.Tuple) -> ir.Expr:
    items = spread(scope, node.elts)
    values = tuple(each.value for each in items if isinstance(each, ir.Const))
    return constant(values) if len(values) == len(items) else Items(items)


def spread(
    scope: Scope, nodes: list[ast.expr], lower: Callable[[Scope, ast.expr], ir.Expr] = Scope.lower
) -> list[ir.Expr]:
    """Arguments or items, with each `*pair` written out."""
    values = []
    for node in nodes:
        if not isinstance(node, ast.Starred):
            values.append(lower(scope, node))
        elif items := (parts := unpacked(scope, scope.lower(node.value))).items:
            setup = list(parts.setup)
            if len(nodes) > 1 or setup:
                items = [scope.pin(each, setup, stable_locals=False) for each in items]
            # A constant may exist only while the cart is built, so the setup goes with the first other.
            first = next((i for i, each in enumerate(items) if not isinstance(each, ir.Const)), 0)
            values += [after(setup, each) if i == first else each for i, each in enumerate(items)]
    return values


def symbol_of(op: ast.operator) -> str:
    return _SYMBOLS[type(op)]


def apply(scope: Scope, op: ast.operator, left: ir.Expr, right: ir.Expr) -> ir.Expr:
    symbol = _SYMBOLS[type(op)]
    if symbol == "*" and not (isinstance(left, ir.Const) and isinstance(right, ir.Const)):
        _refuse_repeated_text(scope, left, right)
        _refuse_repeated_text(scope, right, left)
    if (
        left.type in (TEXT, ir.CHAR)
        and not isinstance(right.type, StructType)
        and not (isinstance(left, ir.Const) and isinstance(right, ir.Const))
    ):
        if symbol != "+":
            scope.refuse(f"`{symbol}` on a str needs a heap; write an f-string, or draw in a loop")
        return concatenate(scope, left, right)
    return binary(scope, symbol, left, right)


def _refuse_repeated_text(scope: Scope, text: ir.Expr, count: ir.Expr) -> None:
    if not (isinstance(text, ir.Const) and isinstance(text.value, str) and is_number(count)):
        return
    once = text.value
    times = node_of(count) if isinstance(node_of(count), ast.expr) else ast.Name("count")
    length = times if len(once) == 1 else ast.BinOp(ast.Constant(len(once)), ast.Mult(), times)
    longest = json.dumps(once * 3, ensure_ascii=False)
    scope.refuse(
        f"`*` on a str needs a heap; slice the longest that it can be, "
        f"as in `{longest}[:{ast.unparse(length)}]`, or draw in a loop"
    )


@lowers(ast.BinOp)
def _binary(scope: Scope, node: ast.BinOp) -> ir.Expr:
    return apply(scope, node.op, scope.lower(node.left), scope.lower(node.right))


@lowers(ast.UnaryOp)
def _unary(scope: Scope, node: ast.UnaryOp) -> ir.Expr:
    if isinstance(node.op, ast.Not):
        return lower_test(scope, node)
    operand = scope.lower(node.operand)
    if result := scope.overloaded(_UNARY[type(node.op)], operand):
        return result
    if isinstance(operand, ir.Const):
        return fold(scope, getattr(operator, _UNARY[type(node.op)]), operand)
    refuse_special_methods(scope, _UNARY[type(node.op)], operand)
    operand = number(scope, operand)
    if isinstance(node.op, ast.UAdd):
        return ir.Convert(ir.INT, operand)
    return ir.Unary("-", operand) if isinstance(node.op, ast.USub) else inverted(scope, operand)


def lower_test(scope: Scope, node: ast.expr) -> ir.Expr:
    """An expression of which only the truth matters. What a constant cuts off is not looked at."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        return negation(lower_test(scope, node.operand))
    if not isinstance(node, ast.BoolOp):
        return truth(scope, scope.lower(node))
    is_and, tests = isinstance(node.op, ast.And), []
    for each in node.values:
        tests.append(test := lower_test(scope, each))
        if isinstance(test, ir.Const) and test.value != is_and:
            break
    return logic("and" if is_and else "or", tests)


@lowers(ast.BoolOp)
def _boolean(scope: Scope, node: ast.BoolOp) -> ir.Expr:
    is_and = isinstance(node.op, ast.And)
    values: list[ir.Expr] = []
    binds_names = scope.survey.has_walrus and any(isinstance(each, ast.NamedExpr) for each in ast.walk(node))
    for each in node.values:
        values.append(value := scope.lower(each))
        if isinstance(value, ir.Const) and value.value is (not is_and) and not binds_names:
            break  # what a constant cuts off may hold for other types, as in `best is None or x > best`
    if all(each.type == BOOL for each in values):
        return logic("and" if is_and else "or", values)
    result = values.pop()
    for value in reversed(values):
        setup: list[ir.Stmt] = []
        first = scope.pin(value, setup)
        test = truth(scope, again(first))
        if not is_and:
            first = again(unwrapped(first))  # what is true is not None, and need not be checked for it
            first.type = TEXT if first.type == TEXT else first.type
        result = after(setup, choose(scope, test, *((result, first) if is_and else (first, result))))
    return result


@lowers(ast.IfExp)
def _conditional(scope: Scope, node: ast.IfExp) -> ir.Expr:
    test = lower_test(scope, node.test)
    if isinstance(test, ir.Const):
        return scope.lower(node.body if test.value else node.orelse)
    then, otherwise = scope.lower(node.body), scope.lower(node.orelse)
    if _is_method_of_local(then) and _is_method_of_local(otherwise):
        setup: list[ir.Stmt] = []
        test = scope.pin(test, setup, stable_locals=False)
        return Cases(setup, [(test, then), (constant(True), otherwise)])
    return choose(scope, test, then, otherwise)


def _is_method_of_local(value: ir.Expr) -> bool:
    """Such as `self.chase`, which cannot become a value until it is known where it goes."""
    if not isinstance(value, Method | Cases):
        return False
    if value.own:
        return isinstance(getattr(value.own[0], "variable", None), ir.Local)
    return isinstance(value, Cases) and all(_is_method_of_local(each) for _, each in value.cases)


@lowers(ast.Compare)
def _comparison(scope: Scope, node: ast.Compare) -> ir.Expr:
    return _chain(scope, scope.lower(node.left), list(zip(node.ops, node.comparators, strict=True)))


def _chain(scope: Scope, left: ir.Expr, links: list[tuple[ast.cmpop, ast.expr]]) -> ir.Expr:
    (op, node), rest = links[0], links[1:]
    if isinstance(op, ast.In | ast.NotIn):
        if rest:
            scope.refuse("`in` cannot be chained; join the tests with `and`")
        found = contains(scope, left, lower_iterable(scope, node, ordered=False))
        return found if isinstance(op, ast.In) else negation(found)
    right = scope.lower(node)
    setup: list[ir.Stmt] = []
    if rest:
        left, right = scope.pin(left, setup), scope.pin(right, setup)
    if isinstance(op, ast.Is | ast.IsNot):
        test = identical(scope, "==" if isinstance(op, ast.Is) else "!=", left, right)
    else:
        test = compare(scope, _SYMBOLS[type(op)], left, right)
    return after(setup, logic("and", [test, _chain(scope, again(right), rest)])) if rest else test
