"""Lowers the statements that assign and delete, and binds locals."""

import ast
from functools import partial
from typing import Any

from arduboy_sim.values.objects import is_plain_class
from arduboy_sim.values.types import (
    NONE,
    OPEN,
    StructType,
)

from ... import ir
from ...source import Location
from .access import class_of
from .arguments import pinned_as
from .constants import at_run_time, constant, is_sequence
from .conversions import unpacked
from .expressions import apply, symbol_of
from .forms import Comprehension, Items, Method, NoValue, after, again, discard
from .handing_over import as_local, copy_if_frozen, saved
from .merging import is_list
from .results import fit, locals_for
from .scope import Scope, Unpacked, lowers
from .stores import part_of, property_of, store_global, store_part
from .subscripts import item_of
from .unbounded import refuse_list


def bind_name(scope: Scope, node: Any, name: str, value: ir.Expr) -> list[ir.Stmt]:
    if name in scope.globals:
        return store_global(scope, node, scope.namespace, name, value)
    if (
        name in scope.survey.indexed_into
        and isinstance(value, ir.Const)
        and isinstance(value.value, list)
        and id(value.value) not in scope.functions.facts.first.seen
    ):
        value = scope.overloaded("counts", value) or value
    bound_once = scope.survey.times_bound[name] == 1 and name not in scope.annotated
    if bound_once and isinstance(value, ir.Const):
        scope.names[name] = value
        return []
    if name == "_" and name not in scope.survey.read:
        return discard(value)
    known = scope.names.get(name)
    if isinstance(known, ir.Const):
        scope.refuse(f"`{name}` is fixed when the cart is built; use another name", node)
    with scope.pointing_at(node):
        subject = ir.Subject(f"`{name}`", scope.at)
        value = as_local(scope, node, value)
        type_, value = fit(scope, name, known.type if known else scope.hints.get(name), value, subject)
        if known is None or scope.retyped:  # then all that is lowered now will be thrown away
            locals_ = locals_for(name, type_, scope.at)
        else:
            locals_ = known.locals if isinstance(known, Unpacked) else [known]
    scope.bind(name, type_, locals_)
    if not isinstance(value, Items):
        scope.note_given(locals_[0], value)
        return discard(value) if type_ == NONE else [ir.Assign(locals_[0], value, subject)]
    for local, item in zip(locals_, value.items, strict=True):
        scope.note_given(local, item)
    setup = list(value.setup)
    items = [
        pinned_as(scope, each, local.type, setup, False)
        for each, local in zip(value.items, locals_, strict=True)
    ]
    pairs = enumerate(zip(locals_, items, strict=True))
    return [
        *setup,
        *(
            ir.Assign(local, item, subject._replace(item=(i, len(items))))
            for i, (local, item) in pairs
            if local.type != NONE
        ),
    ]


def assign(scope: Scope, target: ast.expr, value: ir.Expr) -> list[ir.Stmt]:
    if isinstance(target, ast.Name):
        return bind_name(scope, target, target.id, value)
    if isinstance(target, ast.Tuple | ast.List):
        return _unpack(scope, target.elts, value)
    with scope.pointing_at(target):
        if not isinstance(target, ast.Attribute | ast.Subscript):
            return discard(scope.lower(target))  # which refuses it
        base = scope.lower(target.value)
        if isinstance(target, ast.Subscript) and is_whole(target.slice) and is_list(base.type):
            return discard(scope.overloaded("refill", base, value) or constant(None))
        return store_part(
            scope,
            target,
            base,
            scope.lower(target.slice) if isinstance(target, ast.Subscript) else None,
            value,
        )


def is_whole(index: ast.expr) -> bool:
    return isinstance(index, ast.Slice) and not (index.lower or index.upper or index.step)


def _unpack(scope: Scope, targets: list[ast.expr], value: ir.Expr) -> list[ir.Stmt]:
    for starred in (each for each in targets if isinstance(each, ast.Starred)):
        scope.lower(starred)
    if is_list(value.type):  # to have another number of items is a fault
        setup: list[ir.Stmt] = []
        whole = scope.pin(value, setup)
        value = Items([item_of(scope, again(whole), constant(i)) for i in range(len(targets))], setup)
    parts = unpacked(scope, value, len(targets))
    body = list(parts.setup)
    sets_no_name = all(isinstance(each, ast.Attribute) for each in targets)
    items = [
        each
        if sets_no_name and isinstance(each, Method) and not ir.children(each.receiver)
        else scope.pin(each, body, stable_locals=False)
        for each in parts.items
    ]
    for target, item in zip(targets, items, strict=True):
        body += assign(scope, target, item)
    return body


def _value_for(scope: Scope, target: ast.expr, node: ast.expr) -> ir.Expr:
    """A comprehension waits until its target is known, and a generator is told whose field it is for."""
    is_local = isinstance(target, ast.Name) and target.id not in scope.globals
    if isinstance(node, ast.ListComp | ast.List) and not (
        is_local or isinstance(target, ast.Tuple | ast.List)
    ):
        waiting = Comprehension(node, target)
        waiting.at = Location(scope.source, node)
        return waiting
    owner = (
        scope.names.get(target.value.id)
        if isinstance(target, ast.Attribute) and isinstance(target.value, ast.Name)
        else None
    )
    anchor = (
        (node, owner, target.attr)
        if isinstance(owner, ir.Local) and isinstance(target, ast.Attribute)
        else None
    )
    with scope.setting("anchor", anchor):
        value = scope.lower(node)
    targets, nodes = (each.elts if isinstance(each, ast.Tuple) else [] for each in (target, node))
    if isinstance(value, Items) and len(targets) == len(nodes) == len(value.items):
        items = list(map(partial(saved, scope), targets, nodes, value.items))
        items[1:] = map(partial(copy_if_frozen, scope), nodes[1:], items[1:])  # as in `a, b = b, a`
        return Items(items, value.setup)
    return saved(scope, target, node, value)


@lowers(ast.Assign)
def _assignment(scope: Scope, node: ast.Assign) -> list[ir.Stmt]:
    if len(node.targets) == 1:
        return assign(scope, node.targets[0], _value_for(scope, node.targets[0], node.value))
    value = scope.lower(node.value)
    body: list[ir.Stmt] = []
    value = scope.pin(value, body, stable_locals=False)
    scope.pinned.clear()  # a product is rounded for one target only
    for target in node.targets:
        body += assign(scope, target, again(value))
    return body


@lowers(ast.AnnAssign)
def _annotated(scope: Scope, node: ast.AnnAssign) -> list[ir.Stmt]:
    if not isinstance(node.target, ast.Name):  # a plain class has read the annotation already
        owner = scope.lower(node.target.value)
        if not is_plain_class(getattr(owner.type, "cls", type(getattr(owner, "value", None)))):
            scope.refuse("a field gets its type in its class; leave the annotation out here", node.annotation)
        return assign(scope, node.target, _value_for(scope, node.target, node.value)) if node.value else []
    name = node.target.id
    if (
        ast.unparse(node.annotation).rpartition(".")[2] != "Final"
        and (type_ := scope.annotation(node.annotation)) != OPEN
    ):
        if scope.annotated.get(name, None if name in scope.names else type_) != type_:
            scope.refuse(f"`{name}` has a type already; annotate a local once, where it first appears")
        scope.annotated[name] = type_
    return assign(scope, node.target, scope.lower(node.value)) if node.value else []


@lowers(ast.AugAssign)
def _augmented(scope: Scope, node: ast.AugAssign) -> list[ir.Stmt]:
    target = node.target
    if isinstance(target, ast.Name):
        new = _updated(scope, node.op, scope.lower(target), scope.lower(node.value))
        return discard(new) if isinstance(new, NoValue) else assign(scope, target, new)
    base = scope.lower(target.value)
    index = scope.lower(target.slice) if isinstance(target, ast.Subscript) else None
    amount = scope.lower(node.value)
    setup: list[ir.Stmt] = []
    classes = getattr(base.type, "classes", [class_of(base) or type(getattr(base, "value", None))])
    if isinstance(base, ir.Const) and isinstance(target, ast.Attribute) and is_plain_class(classes[0]):
        base = base if property_of(classes[0], target.attr) else at_run_time(scope, base)
    if isinstance(target, ast.Attribute):
        calls_accessors = any(property_of(each, target.attr) for each in classes)
    else:
        calls_accessors = isinstance(base.type, StructType)
    if (
        calls_accessors
        or ir.has_effect(amount)
        or not all(map(ir.is_repeatable, filter(None, [base, index])))
    ):
        base, index = scope.pin(base, setup), index and scope.pin(index, setup)
    with scope.pointing_at(target):
        old = part_of(scope, target, again(base), index and again(index))
    new = _updated(scope, node.op, old, amount)
    with scope.pointing_at(target):
        return [
            *setup,
            *(discard(new) if isinstance(new, NoValue) else store_part(scope, target, base, index, new)),
        ]


def _updated(scope: Scope, op: ast.operator, old: ir.Expr, amount: ir.Expr) -> ir.Expr:
    """A NoValue if the object has changed itself, and there is nothing to store."""
    if isinstance(old, ir.Const) and isinstance(old.value, list):
        refuse_list(scope, old)
    return scope.overloaded(f"{symbol_of(op)}=", old, amount) or apply(scope, op, old, amount)


@lowers(ast.Delete)
def _delete(scope: Scope, node: ast.Delete) -> list[ir.Stmt]:
    body: list[ir.Stmt] = []
    for target in node.targets:
        base = scope.lower(target.value) if isinstance(target, ast.Subscript) else None
        if base and is_list(base.type) and is_whole(target.slice):  # type: ignore[attr-defined]
            done = scope.overloaded("refill", base, constant(()))
        else:
            done = base and scope.overloaded("delitem", base, scope.lower(target.slice))  # type: ignore[attr-defined]
        if base and is_sequence(base):
            refuse_list(scope, base)
        if not done:
            scope.refuse("only an item of a List can be deleted; set this to None", target)
        body += discard(done)
    return body


@lowers(ast.NamedExpr)
def _walrus(scope: Scope, node: ast.NamedExpr) -> ir.Expr:
    return after(assign(scope, node.target, scope.lower(node.value)), scope.lower(node.target))
