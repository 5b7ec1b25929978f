"""Lists and scratch lists. Between statements a List has `SHORTEST` items or more, so it can be indexed."""

from .. import access
from ..kinds import (
    I32,
    SHORTEST,
    SMALL_INTEGERS,
    Array,
    Code,
    Fixed,
    Int,
    List,
    Object,
    Tuple,
    has_objects,
)
from ..observing import reported
from ..writer import expression, indented, iterable, listed, statement
from .sequences import COUNT, Items, bind, items
from .truths import condition


def a_list(w, of=object):
    """It can be written twice, as no call changes what it names."""
    for variable in access.variables(w):
        for route in access.routes(w, variable.kind, None):
            kind = route[-1].kind if route else variable.kind
            is_steady = all(isinstance(each.step, str) for each in route)
            if isinstance(kind, List) and isinstance(kind.element, of) and is_steady and w.chance(0.7):
                w.spend(kind.bound)
                return access.follow(w, Code(w.spelled(variable), variable.kind), route, 0)
    return w.pick([])


def _of_values(w):
    code = a_list(w)
    w.need(not has_objects(code.kind))
    w.does("resize")
    return code


def position(w, code, depth):
    """Any index that it has. Nothing may resize it until that has been used."""
    with w.without("resize"):
        return f"{w.signed(depth)} % len({code}){w.pick(['', f' - len({code})'])}"


def key(w, item, trips, sorts=True):
    """One that `sorts` must not read the list, so it reads only its item and plain numbers."""

    def other():
        return w.as_whole(access.named(w, Int)) if sorts else w.whole(1)

    with w.without("call"), w.inside(trips * 2):
        target = w.local(item)
        own = [each for each in access.routes(w, item, I32) if isinstance(item, Int | Tuple | Object)]
        first = access.follow(w, Code(target, item), w.pick(own), -2) if own else other()
        first = w.pick([first, w.fit(first, Int(0, 3)), w.fit(first, Int(-1, 1))])
        parts = w.pick([first, first, f"({listed(w.some([first, other()], 2, 2))})"])
    return f"key=lambda {target}: {parts}"


def _ordering(w, item, trips):
    has_order = isinstance(item, Int | Fixed) or "<" in getattr(item, "operators", ())
    by = [] if has_order and w.chance(0.5) else [key(w, item, trips)]
    return by + w.pick([[], [], ["reverse=True"]])


@statement(weight=4)
def list_growth(w, depth):
    code = _of_values(w)
    with w.without("resize"):
        value, at = w.fitted(code.kind.element, w.depth), w.within(-9, 9, w.depth - 1)
    forms = [f"append({value})", f"append({value})", f"insert({at}, {value})", f"extend([{value}])"]
    line = f"{code}.{w.pick(forms)}"
    if w.chance(0.15) and any(each.name == code.text for each in w.scope.locals):
        line = f"{code} += [{value}]"
    if w.chance(0.5):
        return [f"if not {code}.is_full():", f"    {line}"]
    return [f"if len({code}) == {code.kind.bound}:", f"    del {code}[{w.between(-3, 2)}]", line]


@statement(weight=3)
def list_removal(w, depth):
    code = a_list(w)
    is_method = any(each.name == "self" for each in w.scope.locals)
    w.need(not (is_method and has_objects(code.kind)))  # it might remove its own object
    w.does("resize")
    at = position(w, code, w.depth - 1)
    pop = f"{code}.pop({w.pick(['', at])})"
    popped = [pop] if has_objects(code.kind) else reported(w, Code(pop, code.kind.element))
    lines = w.pick([popped, [f"del {code}[{at}]"], [f"{code}.remove({code}[{at}])"]])
    if has_objects(code.kind):
        lines += [f"{w.spelled(each, storing=True)} = None" for each in w.references]
    return [f"if len({code}) > {SHORTEST}:", *indented(lines)]


@expression(Int, weight=2)
def popped(w, kind, depth):
    code = a_list(w, Int)
    w.does("resize")
    text = f"({code}.pop({w.pick(['', 0, -2])}) if len({code}) > {SHORTEST} else {code}[0])"
    return Code(text, code.kind.element)


@statement(weight=3)
def reordering(w, depth):
    code = a_list(w)
    w.spend(code.kind.bound**2)
    forms = [
        lambda: f"sort({listed(_ordering(w, code.kind.element, code.kind.bound))})",
        lambda: f"sort({listed(_ordering(w, code.kind.element, code.kind.bound))})",
        lambda: "reverse()",
        lambda: f"swap({position(w, code, 1)}, {position(w, code, 0)})",
    ]
    w.does("resize")
    return [f"{code}.{w.pick(forms)()}"]


@statement(weight=0.5)
def sorted_array(w, depth):
    code = access.named(w, Array)
    w.need(isinstance(code.kind.element, Int))
    w.spend(code.kind.length**2)
    return [f"{code}.sort({listed(_ordering(w, code.kind.element, code.kind.length))})"]


@statement(weight=3)
def filtering(w, depth):
    code = a_list(w)
    w.does("resize")
    w.reserve(6 * code.kind.bound)
    with w.without("resize"), w.inside(code.kind.bound, may_bind=False):
        counter, item = w.local(COUNT), w.local(code.kind.element)
        test, value = condition(w, w.depth), item
        if not has_objects(code.kind) and w.chance(0.5):
            value = w.fitted(code.kind.element, 1)
    return [f"{code}[:] = [{value} for {counter}, {item} in enumerate({code}) if {counter} < 2 or {test}]"]


@statement()
def refilling(w, depth):
    code = _of_values(w)
    names = [w.name() for _ in range(SHORTEST)]
    lines = [f"{name}: {code.kind.element} = {w.fitted(code.kind.element, 1)}" for name in names]
    empty = f"emit(u32(len({code}) + bool({code}) + ({names[0]} in {code})))"
    return [*lines, f"{code}.clear()", empty, f"{code}.extend(({listed(names)}))"]


@statement(weight=2)
def any_item(w, depth):
    code = a_list(w)
    item = Code(f"{code}[{position(w, code, w.depth - 1)}]", code.kind.element)
    if has_objects(code.kind) or w.chance(0.5):
        return reported(w, item)
    return [f"{item} = {w.fitted(item.kind, w.depth)}"]


@expression(Int, weight=2)
def list_search(w, kind, depth):
    code = a_list(w)
    return Code(f"{code}.{w.pick(['index', 'count'])}({code}[{position(w, code, depth)}])", COUNT)


@expression(Int, Object, Fixed, Tuple, weight=2)
def extreme_by_key(w, kind, depth):
    code = a_list(w, type(kind))
    element = code.kind.element
    w.need(isinstance(kind, Int | Fixed) or element == kind)
    return Code(f"{w.pick(['min', 'max'])}({code}, {key(w, element, code.kind.bound, sorts=False)})", element)


def scratch_list(w, depth):
    """`Items` that are a list, which may be empty."""
    form = w.pick(
        ["comprehension", "comprehension", "slice", "copy", *["sorted", "sum", "repeat"] * (depth > 0)]
    )
    if form == "comprehension":
        source, kind = items(w, depth - 1), w.pick(SMALL_INTEGERS)
        w.need(source.bounded and source.trips <= 10)
        with w.without("resize"), w.inside(source.trips, may_bind=False):
            clauses = f"for {bind(w, source.item)} in {source}"
            clauses += f" if {condition(w, depth)}" if w.chance(0.6) else ""
            made = Items(f"[{w.fitted(kind, depth)} {clauses}]", kind, source.trips)
    elif form in ("slice", "copy"):
        code = a_list(w)
        ends = [w.pick(["", w.between(-4, 4), w.within(-8, 7, depth)]) for _ in range(2)]
        forms = (
            [f"{code}[{ends[0]}:{ends[1]}]"]
            if form == "slice"
            else [f"{code}[:]", f"{code}[::-1]", f"list({code})"]
        )
        made = Items(w.pick(forms), code.kind.element, code.kind.bound)
    else:
        made = scratch_list(w, depth - 1)
        if form == "sorted":
            w.spend(made.trips**2)
            made = made._replace(text=f"sorted({listed([made, *_ordering(w, made.item, made.trips)])})")
        else:
            w.need(isinstance(made.item, Int))
            text = f"({made} + [{w.fitted(made.item, 0)}])" if form == "sum" else f"({made} * 2)"
            made = Items(text, made.item, 2 * made.trips + 1)
    w.reserve(6 * made.trips + 1)
    return made


@iterable(weight=4)
def made_list(w, depth):
    w.need(depth >= 0)
    return scratch_list(w, depth + 1)


@expression(Int)
def measure_of_list(w, kind, depth):
    with w.inside(may_bind=False):
        made = scratch_list(w, depth)
    if made.item in SMALL_INTEGERS and w.chance(0.6):
        return Code(w.pick(["sum({})", "max({}, default=3)"]).format(made), I32)
    return Code(f"len({made})", COUNT)


@statement(weight=2, nests=True)
def named_scratch_list(w, depth):
    with w.inside(may_bind=False):
        made = scratch_list(w, w.depth)
    name = w.name()
    change = w.pick(
        [f"{name}.reverse()", f"{name}.pop()", f"del {name}[0]", f"{name}.sort({key(w, made.item, 9)})"]
    )
    with w.inside(made.trips):
        item = w.local(made.item)
        loop = [f"for {item} in {name}:", *w.block(depth, w.scope.locals[-1])]
    return [f"{name} = {made}", f"if {name}:", f"    {change}", *loop]


@statement()
def local_list(w, depth):
    kind = w.kind(List)
    w.need(not has_objects(kind))
    w.reserve(8 * kind.bound)
    values = [w.fitted(kind.element, w.depth - 1) for _ in range(SHORTEST)]
    return [f"{w.local(kind)} = List({kind.element}, {kind.bound}, [{listed(values)}])"]
