"""Python's integer operators in C, at the widths that analysis has chosen.

The C for a number is right in the low bits of its node's `held` type. Above those it may hold anything,
until `exact` casts it.
"""

from arduboy_sim.values.types import I8, I16, I32, U8, U16, U32, IntType, narrowest

from .. import ir
from ..analysis.intervals import hull
from .syntax import Code, call, cast, infix, literal, prefix, promoted


def exact(node: ir.Expr, code: Code) -> Code:
    return cast(code, node.held)


def low_bits(node: ir.Expr, code: Code, bits: int) -> Code:
    """Right in that many low bits, once C has converted it to a type so wide."""
    return exact(node, code) if node.held.bits < bits else code


def as_index(node: ir.Expr, code: Code) -> Code:
    """A negative index is a fault, so no sign is extended."""
    return cast(code, U8 if node.held.bits == 8 else U16)


def _at_least(code: Code, type_: IntType) -> Code:
    """Makes C compute in 32 bits, where that is what is needed."""
    return cast(code, type_) if type_.bits > promoted(code.type).bits else code


def widened(node: ir.Expr, code: Code, type_: IntType) -> Code:
    """Right in all the bits of that type, and at least as wide."""
    return _at_least(low_bits(node, code, type_.bits), type_)


def _shared_type(left: ir.Expr, right: ir.Expr) -> IntType | None:
    return narrowest(*hull(left.range, right.range))


def _comparable(node: ir.Expr, code: Code, shared: IntType) -> Code:
    """Keeps C from making the other side unsigned."""
    code = exact(node, code)
    return cast(code, shared) if shared.signed and not promoted(code.type).signed else code


def compare(node: ir.Compare, left: Code, right: Code) -> Code:
    shared = _shared_type(node.left, node.right)
    if shared is None:
        left, right = prefix("(int64_t)", exact(node.left, left)), exact(node.right, right)
    else:
        left, right = _comparable(node.left, left, shared), _comparable(node.right, right, shared)
    return infix(left, node.operator, right, U8)


def unary(node: ir.Unary, operand: Code) -> Code:
    if node.operator != "abs":
        return prefix(node.operator, widened(node.operand, operand, node.held))
    operand, type_ = exact(node.operand, operand), node.operand.held
    return call(f"py_abs_{type_}", operand, type_=IntType(type_.bits, False)) if type_.signed else operand


def binary(node: ir.Binary, left: Code, right: Code) -> Code:
    symbol, bits = node.operator, node.held.bits
    match symbol:
        case "<<" | ">>":
            return _shift(node, left, exact(node.right, right))
        case "//" | "%" | "min" | "max":
            return _of_whole_values(node, exact(node.left, left), exact(node.right, right))
        case "wrap":
            return _wrap(node, left)
        case "+" | "-" | "*" | "&" | "|" | "^":
            left, right = low_bits(node.left, left, bits), low_bits(node.right, right, bits)
            if symbol == "*" and bits == 32 and (product := _widening_product(node, left, right)):
                return product
            return infix(left if right.type.bits == 32 else _at_least(left, node.held), symbol, right)


def _wrap(node: ir.Binary, index: Code) -> Code:
    """An index that is right lies within the length either way, so its low bits tell its sign."""
    length = node.right.range[1]
    if node.left.range[0] >= 0:
        return low_bits(node.left, index, node.held.bits)
    if length.bit_count() == 1:
        return infix(exact(node.left, index), "&", literal(length - 1))
    type_ = I8 if length <= 128 else I16
    return call(f"py_wrap_{type_}", exact(node.left, index), length, type_=IntType(type_.bits, False))


def _widening_product(node: ir.Binary, left: Code, right: Code) -> Code | None:
    """Two 16-bit numbers take four of the chip's multiplications, where two 32-bit ones take ten."""
    is_shift = any(each.value and abs(each.value).bit_count() == 1 for each in (left, right))
    if is_shift or max(node.left.held.bits, node.right.held.bits) > 16:
        return None
    if node.right.held.signed and not node.left.held.signed:
        return call("py_multiply_i16_u16", right, left, type_=I32)
    first, second = (I16 if each.held.signed else U16 for each in (node.left, node.right))
    return call(f"py_multiply_{first}_{second}", left, right, type_=I32 if first.signed else U32)


def _shift(node: ir.Binary, value: Code, count: Code) -> Code:
    value = widened(node.left, value, node.held) if node.operator == "<<" else exact(node.left, value)
    type_ = promoted(value.type)
    if node.right.range[1] < type_.bits:
        return infix(value, node.operator, count, type_)
    # C leaves a shift by the whole width undefined.
    return call(f"py_shift_{'left' if node.operator == '<<' else 'right'}_{type_}", value, count, type_=type_)


def _of_whole_values(node: ir.Binary, left: Code, right: Code) -> Code:
    name = {"//": "divide", "%": "modulo"}.get(node.operator, node.operator)
    shared = _shared_type(node.left, node.right)
    if shared is None:
        return call(f"py_{name}_{'i32_u32' if node.left.held.signed else 'u32_i32'}", left, right, type_=U32)
    if name in ("min", "max"):
        return call(f"py_{name}_{shared}", left, right, type_=shared)
    if not shared.signed:
        unsigned = cast(left, U16) if shared == U16 and left.value is None else left
        return infix(unsigned, "/" if node.operator == "//" else "%", right)
    type_ = I32 if 32 in (shared.bits, node.held.bits) else I16
    return call(f"py_{name}_{type_}", left, right, type_=type_)
