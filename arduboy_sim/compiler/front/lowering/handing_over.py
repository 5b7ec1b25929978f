"""Saves an object whose home is about to be given a new one.

    self.piece = self.next_piece        the piece moves to `self.piece`,
    self.next_piece = Piece()           as this would otherwise take its place

That is done where the second statement follows in the same block, with nothing between that could skip it.
"""

import ast
from contextlib import suppress

from arduboy_sim.errors import CartError
from arduboy_sim.values.handing_over import handed_over
from arduboy_sim.values.objects import copied, is_frozen
from arduboy_sim.values.types import StructType

from ... import ir
from ...source import Location, targets_of
from .constants import constant
from .forms import again
from .merging import class_in, is_list
from .scope import Scope
from .specials import ARITHMETIC

_PLAIN_STATEMENTS = (ast.Assign, ast.AnnAssign, ast.AugAssign, ast.Expr)


def is_new(value: ir.Expr) -> bool:
    """Whether it is surely an object that has just been made."""
    match value:
        case ir.After(body=body, result=ir.Read(variable=ir.Local(temporary=True) as local)):
            return any(
                isinstance(each, ir.Assign) and each.local is local and is_new(each.value) for each in body
            )
        case ir.After():
            return is_new(value.result)
        case ir.Choose():
            return is_new(value.then) and is_new(value.otherwise)
        case ir.Call(target=ir.Function() as function):
            results = [each for node in function.nodes if isinstance(node, ir.Return) for each in node.values]
            made = [
                [node.local] for node in function.nodes if isinstance(node, ir.Assign) and is_new(node.value)
            ]
            return all(is_new(each) or ir.locals_read([each]) in made for each in results)
    return isinstance(value, ir.Scratch)


def saved(scope: Scope, target: ast.expr, node: ast.expr, value: ir.Expr) -> ir.Expr:
    """`value`, which `node` gives for `target`; or else its twin, if its home is about to be reused."""
    is_in_a_home = isinstance(value, ir.Field) or isinstance(getattr(value, "variable", None), ir.Variable)
    if (
        not (is_in_a_home and isinstance(value.type, StructType))
        or value.type.in_flash
        or is_list(value.type)
    ):
        return value
    if (
        hasattr(class_in(value), "_function_")
        or is_frozen(class_in(value))
        or not (statement := _overwriter(scope, node, value))
    ):
        return value
    if (
        isinstance(target, ast.Name)
        and target.id not in scope.globals
        and not _is_read_after(scope, target.id, statement)
    ):
        return value
    if keeping := ir.keeping_of(value):
        keeping.may_refer = False
        scope.functions.sole_homes.setdefault(keeping, scope.at)
    scope.adapt(node, "handed over", handed_over)
    return twin_of(scope, value)


def as_local(scope: Scope, target: ast.expr, value: ir.Expr) -> ir.Expr:
    """A local has its own copy of a frozen dataclass, which lasts whatever happens to the first."""
    is_retested = isinstance(scope.statement, ast.Assign | ast.AnnAssign | ast.For) and target in targets_of(
        scope.statement
    )
    return copy_if_frozen(scope, target, value) if is_retested else value


def copy_if_frozen(scope: Scope, node: ast.expr, value: ir.Expr) -> ir.Expr:
    """Host mode copies what `node` gives, or is given."""
    if not (isinstance(value.type, StructType) and all(map(is_frozen, value.type.classes))) or is_new(value):
        return value
    scope.adapters.append(ir.Adapter(Location(scope.source, node), "copied", _copied))
    return twin_of(scope, value)


def _copied(value: object) -> object:
    return copied(value) if is_frozen(value) else value


def twin_of(scope: Scope, value: ir.Expr) -> ir.Expr:
    """A new object with the same bytes."""
    assert isinstance(value.type, StructType)
    cls, setup = class_in(value), list[ir.Stmt]()
    memory = ir.Scratch(StructType(cls), cls.__new__(cls))
    memory.at = scope.at
    old, new = scope.pin(value, setup), scope.temporary(value.type)
    move: list[ir.Stmt] = [ir.Assign(new, memory), ir.Copy(ir.Read(new), again(old))]
    if value.type.optional:
        move = [
            ir.If(ir.Compare("!=", old, constant(None)), move, [ir.Assign(new, ir.Const(value.type, None))])
        ]
    return ir.After([*setup, *move], ir.Read(new))


def _overwriter(scope: Scope, node: ast.expr, value: ir.Expr) -> ast.stmt | None:
    """This statement or a later one, if it stores a new object in what `node` names."""
    text, names = ast.unparse(node), {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
    for statement in scope.rest_of_block:
        if not isinstance(statement, _PLAIN_STATEMENTS) or any(
            isinstance(each, ast.Yield | ast.YieldFrom) for each in ast.walk(statement)
        ):
            return None
        for target, given in _pairs(statement):
            if ast.unparse(target) == text:
                return statement if _gives_a_new_one(scope, statement, given, value) else None
            if isinstance(target, ast.Name) and target.id in names:
                return None
    return None


def _pairs(statement: ast.stmt) -> list[tuple[ast.expr, ast.expr]]:
    match statement:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            return list(zip(targets, values, strict=True))
        case ast.Assign(targets, value):
            return [(each, value) for each in targets]
        case ast.AugAssign(target, _, value):
            return [(target, value)]
    return []


def _gives_a_new_one(scope: Scope, statement: ast.stmt, node: ast.expr, value: ir.Expr) -> bool:
    """What it is made from may not have been lowered yet, so a class's name is enough."""
    if isinstance(statement, ast.AugAssign):
        return not any(hasattr(class_in(value), f"__i{each}__") for each in ARITHMETIC.values())
    with suppress(CartError), scope.setting("adapters", []), scope.setting("warnings", {}):
        if isinstance(node, ast.Call) and isinstance(getattr(scope.lower(node.func), "value", None), type):
            return True
        return is_new(scope.lower(node))
    return isinstance(node, ast.BinOp)


def _is_read_after(scope: Scope, name: str, statement: ast.stmt) -> bool:
    nodes = (
        each for each in ast.walk(scope.function.at.node) if isinstance(each, ast.Name) and each.id == name
    )
    end = statement.end_lineno or 0, statement.end_col_offset or 0
    return any((each.lineno, each.col_offset) > end for each in nodes)
