"""Lowers `match` to a chain of tests."""

import ast
from functools import reduce

from arduboy_sim.values.types import NONE, RomType

from ... import ir
from .access import attribute
from .assignments import bind_name
from .constants import constant
from .conversions import class_of_sequence, is_record, length_of, unpacked
from .equality import compare, identical, is_row, may_be_none
from .expressions import lower_test
from .forms import after, again
from .inheritance import is_instance
from .operators import logic
from .scope import Scope, lowers
from .steps import is_float


@lowers(ast.Match)
def _match(scope: Scope, node: ast.Match) -> list[ir.Stmt]:
    body: list[ir.Stmt] = []
    subject = scope.pin(scope.lower(node.subject), body, stable_locals=False)
    rest = body
    for case in node.cases:
        captures: list[ir.Stmt] = []
        test = _test(scope, case.pattern, subject, captures)
        if isinstance(test, ir.Const) and not test.value:
            continue
        guard = lower_test(scope, case.guard) if case.guard else constant(True)
        if captures or case.guard:
            test = logic("and", [test, after(captures, guard)])
        if not isinstance(test, ir.Const):
            branch = ir.If(test, scope.block(case.body), [])
            with scope.pointing_at(case.pattern):
                branch.at = scope.at
            rest.append(branch)
            rest = branch.otherwise
        elif test.value:
            rest += scope.block(case.body)
            break
    return body


def _warn_if_lacking(scope: Scope, subject: ir.Expr, wanted: type, name: str) -> None:
    """Python skips the case for an object without the attribute, and the chip cannot tell."""
    classes = [each for each in getattr(subject.type, "kinds", ()) if issubclass(each, wanted)]
    if lacking := [each for each in classes if not _has(each, name)]:
        scope.warn(
            f"{lacking[0].__name__} may have no `{name}`, and the chip would not skip this case for that; "
            "name the class that has it"
        )


def _has(cls: type, name: str) -> bool:
    initialisers = (getattr(each.__init__, "__code__", None) for each in cls.__mro__)  # type: ignore[misc]
    return name in dir(cls) or any(name in each.co_names for each in initialisers if each)


def _equals(scope: Scope, subject: ir.Expr, pattern: ast.MatchValue) -> ir.Expr:
    """A pattern cannot hold a call, so host mode is given a fraction that is rounded already."""
    value, before = scope.lower(pattern.value), len(scope.adapters)
    test = compare(scope, "==", again(subject), value)
    if isinstance(value, ir.Const) and is_float(value):
        adapters = (each for each in scope.adapters[before:] if each.at.node is pattern.value)
        near = reduce(lambda number, each: each.function(number), adapters, value.value)
        scope.adapters.append(ir.Adapter(scope.at, f"compared as {near}", lambda _: near))
    return test


def _test(scope: Scope, pattern: ast.pattern, subject: ir.Expr, captures: list[ir.Stmt]) -> ir.Expr:
    with scope.pointing_at(pattern):
        match pattern:
            case ast.MatchValue():
                return _equals(scope, subject, pattern)
            case ast.MatchSingleton():
                return identical(scope, "==", again(subject), constant(pattern.value))
            case ast.MatchOr():
                inside: list[ir.Stmt] = []
                tests = [_test(scope, each, subject, inside) for each in pattern.patterns]
                if inside:
                    scope.refuse("alternatives cannot capture; write a case for each")
                return logic("or", tests)
            case ast.MatchAs():
                test = _test(scope, pattern.pattern, subject, captures) if pattern.pattern else constant(True)
                if pattern.name:
                    captured = again(subject)
                    captured.at = None  # host mode checks it here, and not in every case
                    captures += bind_name(scope, pattern, pattern.name, captured)
                return test
            case ast.MatchClass(patterns=[]) if isinstance(
                cls := getattr(scope.lower(pattern.cls), "value", None), type
            ):
                if isinstance(subject, ir.Const):
                    tests = [constant(isinstance(subject.value, cls))]
                else:
                    tests = [is_instance(scope, again(subject), cls)]
                if isinstance(tests[0], ir.Const) and not tests[0].value:
                    return tests[0]
                for name, inner in zip(pattern.kwd_attrs, pattern.kwd_patterns, strict=True):
                    _warn_if_lacking(scope, subject, cls, name)
                    setup: list[ir.Stmt] = []
                    part = scope.pin(attribute(scope, again(subject), name), setup)
                    tests.append(after(setup, _test(scope, inner, part, captures)))
                return logic("and", tests)
            case ast.MatchSequence() if subject.type == NONE:
                return constant(False)
            case ast.MatchSequence() if class_of_sequence(subject) in (tuple, list, range) or is_record(
                subject.type
            ):
                tests = [is_row(again(subject))] if may_be_none(subject) else []
                if isinstance(subject.type, RomType):  # a row of a table, which may be ragged
                    tests.append(
                        compare(scope, "==", length_of(again(subject)), constant(len(pattern.patterns)))
                    )
                    if subject.type.length not in (None, len(pattern.patterns)):
                        return constant(False)
                items = unpacked(scope, again(subject), len(pattern.patterns))
                tests += [
                    _test(scope, *pair, captures) for pair in zip(pattern.patterns, items.items, strict=True)
                ]
                return after(items.setup, logic("and", tests))
        raise scope.at.error(
            "`match` takes numbers, enums, strs, tuples and classes such as `Bat(hp=0)`; "
            "test the rest with `if`"
        )
