"""Host mode as a back end of the IR: recompiles a cart's functions with the checks that firmware leaves out.

The cart's own Python is what runs, so that tracebacks and debuggers work. Each `Check` node says where in
that source its value can be tested. Those that say nowhere need nothing added: CPython raises at a zero
divisor, and a Struct or an Array checks its own stores and indexes. A function's adapters are added likewise.
"""

import ast
import copy
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from types import CodeType
from typing import Any

from ...compiler import ir
from ...compiler.failures import run_passes
from ...compiler.ir.program import Program
from ...compiler.source import Source, targets_of
from ...values.types import IntType
from .rules import Test, Watch, no_result, test_of, watch_attributes

_TESTS = "__checks__"
"""The global, in each module, that lists the functions which the added code calls."""

Checks = dict[tuple[ir.Rule, tuple[int, int] | None], ir.Check]
"""Those at one place in the source, by rule and item."""


def install_checks(program: Program) -> None:
    if not any(_TESTS in each for each in program.namespaces.values()):  # a cart may be powered on many times
        run_passes(partial(_install, program), program.functions[0].at.source.path)


def _install(program: Program) -> None:
    checks: defaultdict[ast.AST, Checks] = defaultdict(dict)
    adapters: defaultdict[ast.AST, dict[str, Test]] = defaultdict(dict)
    by_source: defaultdict[Source, list[ir.Function]] = defaultdict(list)
    for function in program.functions:
        if function.python:
            by_source[function.at.source].append(function)
        for at, name, adapter in function.adapters:
            adapters[at.node][name] = adapter
    for place, check in _checks_for_all_instances(program):
        checks[place][check.rule, check.subject.item] = check
    watch_attributes(program)
    for source, functions in by_source.items():
        inserter = _Inserter(source, functions, checks, adapters, Watch(program))
        codes = {_key(each): each for each in _codes_in(inserter.compiled())}
        program.namespaces[source][_TESTS] = inserter.tests
        for python in filter(None, {each.python for each in functions}):
            python.__code__ = codes[_key(python.__code__)]


def _checks_for_all_instances(program: Program) -> Iterator[tuple[ast.AST, ir.Check]]:
    """One Python function stands for all its instances, and each may have guessed another type for a number.

    A guess is tested only if it holds what the others do. A checked build tests each in its own instance.
    """
    found = [
        (node.subject.at.node, node, function)
        for function in program.functions
        for node in function.nodes
        if isinstance(node, ir.Check) and node.subject.at
    ]
    guesses: defaultdict[object, dict[ir.Function, list[IntType]]] = defaultdict(dict)
    for place, check, function in found:
        if guess := _guess_of(check):
            guesses[place, check.subject.item].setdefault(function, []).append(guess)
    for place, check, _ in found:
        guess, instances = _guess_of(check), guesses[place, check.subject.item].values()
        if not guess or all(any(ir.always_fits(each, guess) for each in types) for types in instances):
            yield place, check


def _guess_of(check: ir.Check) -> IntType | None:
    type_ = check.rule.type if isinstance(check.rule, ir.Fits) else None
    return type_ if isinstance(type_, IntType) and type_.inferred else None


def _key(code: CodeType) -> tuple[str, int]:
    return code.co_name, code.co_firstlineno


def _codes_in(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _codes_in(constant)


class _Inserter(ast.NodeTransformer):
    """Works on a tree of its own, since every cart shares those of the SDK."""

    def __init__(
        self,
        source: Source,
        functions: list[ir.Function],
        checks: dict[ast.AST, Checks],
        adapters: dict[ast.AST, dict[str, Test]],
        watch: Watch,
    ) -> None:
        self.tests: list[Callable[..., Any]] = []
        self._path, self._tree, self._watch = source.path, ast.parse(source.text), watch
        twins = dict(zip(ast.walk(source.tree), ast.walk(self._tree), strict=True))
        self._checks = {twins[node]: found for node, found in checks.items() if node in twins}
        self._adapters = {twins[node]: found for node, found in adapters.items() if node in twins}
        self._functions = {twins[each.at.node] for each in functions}
        self._watched = {twins[at.node] for each in functions for at in each.host_only}
        self._may_fall_off = {
            twins[each.at.node]: each.name
            for each in functions
            if each.body and isinstance(each.body[-1], ir.NoResult) and each.results
        }
        self._is_inside = False

    def compiled(self) -> CodeType:
        tree = ast.fix_missing_locations(self.visit(self._tree))
        code: CodeType = compile(tree, str(self._path), "exec", dont_inherit=True)
        return code

    def _call(self, test: Callable[..., Any], at: ast.AST, *arguments: ast.expr) -> ast.expr:
        self.tests.append(test)
        function = ast.Subscript(ast.Name(_TESTS, ast.Load()), ast.Constant(len(self.tests) - 1), ast.Load())
        return ast.copy_location(ast.Call(function, list(arguments), []), at)

    def _take(self, node: ast.AST, *, only: type | None = None) -> list[ir.Check]:
        found = self._checks.get(node, {})
        return [found.pop(key) for key in list(found) if only is None or isinstance(key[0], only)]

    def _tested(self, value: ast.expr, node: ast.AST, at: ast.AST) -> ast.expr:
        """`value`, after the checks at `node`."""
        checks = self._take(node)
        value = self._call(test_of(checks), at, value) if checks else value
        adapters = self._adapters.pop(node, {})
        for name in sorted(
            adapters, key=lambda each: each.startswith("factor")
        ):  # which must be the outermost
            value = self._call(adapters[name], at, value)
        return value

    def _retest(
        self, name: str, checks: list[ir.Check], at: ast.AST, is_argument: bool = False
    ) -> list[ast.stmt]:
        """A statement that tests what a name holds."""
        if not checks:
            return []
        self.tests.append(test_of(checks, is_argument))
        text = f"{name} = {_TESTS}[{len(self.tests) - 1}]({name})"
        match checks:
            case [ir.Check(rule=ir.Fits(type=IntType() as type_), subject=ir.Subject(item=None))]:
                fits = f"{name}.__class__ is (0).__class__ and {type_.low} <= {name} <= {type_.high}"
                text = f"if not ({fits}): {text}"
        statement = ast.parse(text).body[0]
        for each in ast.walk(statement):
            ast.copy_location(each, at)
        return [statement]

    def _retest_targets(self, node: ast.AST, at: ast.AST, only: type | None = None) -> list[ast.stmt]:
        tests: list[ast.stmt] = []
        for target in targets_of(node):
            if target in self._checks:
                tests += self._retest(ast.unparse(target), self._take(target, only=only), at)
            if target in self._adapters and only is None:
                store = ast.Assign([copy.copy(target)], self._tested(_reading(target), target, at))
                tests.append(ast.copy_location(store, at))
        return tests

    def visit(self, node: ast.AST) -> Any:
        if not isinstance(node, ast.expr):
            return super().visit(node)
        if not self._is_inside:
            return node
        result = self._tested(super().visit(node), node, node)
        if node in self._watched:
            return self._call(self._watch.after, node, self._call(self._watch.before, node), result)
        return result

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if node not in self._functions:
            return self.generic_visit(node) if not self._is_inside else node
        arguments = (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs)
        entry = [test for each in arguments for test in self._retest(each.arg, self._take(each), each, True)]
        self._is_inside = True
        self.generic_visit(node)
        self._is_inside = False
        node.body[:0] = entry
        if node in self._may_fall_off:
            ending = self._call(partial(no_result, self._may_fall_off[node]), node)
            node.body.append(ast.copy_location(ast.Expr(ending), node))
        return node

    def _share_checks(self, targets: list[ast.expr]) -> None:
        """In `x, row[x] = ...`, the new `x` is used before the statement ends, so it is tested there too."""
        names = [each for target in targets for each in ast.walk(target) if isinstance(each, ast.Name)]
        stored = {
            each.id: self._checks[each]
            for each in names
            if isinstance(each.ctx, ast.Store) and each in self._checks
        }
        for each in names:
            if isinstance(each.ctx, ast.Load) and each.id in stored:
                self._checks[each] = stored[each.id] | self._checks.get(each, {})

    def visit_Return(self, node: ast.Return) -> ast.AST:
        self.generic_visit(node)
        node.value = node.value and self._tested(node.value, node, node.value)
        return node

    def visit_Assign(self, node: ast.Assign | ast.AnnAssign | ast.AugAssign) -> list[ast.stmt]:
        self._share_checks(getattr(node, "targets", []))
        before = self._retest_targets(node, node, only=ir.NotNegative)  # the old value, in `x |= y`
        after = self._retest_targets(node, node)
        self.generic_visit(node)
        return [*before, node, *after]

    visit_AnnAssign = visit_AugAssign = visit_Assign

    def visit_For(self, node: ast.For) -> ast.AST:
        tests = self._retest_targets(node, node.target)
        self.generic_visit(node)
        node.body[:0] = tests
        return node

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.AST:
        node.value = self._tested(self.visit(node.value), node.target, node)
        return node

    def visit_match_case(self, node: ast.match_case) -> ast.AST:
        """A capture is tested ahead of the guard, which may use it."""
        captures = [
            each for each in ast.walk(node.pattern) if isinstance(each, ast.MatchAs) and each in self._checks
        ]
        tests: list[ast.expr] = [
            ast.NamedExpr(ast.Name(name, ast.Store()), self._tested(ast.Name(name, ast.Load()), each, each))
            for each in captures
            if (name := each.name)
        ]
        self.generic_visit(node)
        if tests:
            always = ast.Tuple(tests, ast.Load())
            guard = ast.BoolOp(ast.And(), [always, node.guard]) if node.guard else always
            node.guard = ast.copy_location(guard, node.pattern)
        return node

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        """Python allows no call here, so an adapter gives the constant that is to stand in its place."""
        for adapter in self._adapters.pop(node, {}).values():
            node.value = ast.copy_location(ast.Constant(adapter(None)), node)
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        """Its targets are tested by a first `if`, which is always true."""
        targets = [each for each in targets_of(node) if each in self._checks]
        tests = [self._tested(_reading(each), each, each) for each in targets]
        self.generic_visit(node)
        node.ifs[:0] = [ast.Tuple(tests, ast.Load())] * bool(tests)
        return node


def _reading(target: ast.expr) -> ast.expr:
    """A name, or a module's attribute, as an expression."""
    if isinstance(target, ast.Attribute):
        return ast.Attribute(target.value, target.attr, ast.Load())
    assert isinstance(target, ast.Name)
    return ast.Name(target.id, ast.Load())
