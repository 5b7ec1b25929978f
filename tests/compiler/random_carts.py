"""Writes random carts that have no fault, for `harness` to run.

Each expression comes with a bound on its size, in bits beside the sign, so that none is too wide to compile.
"""

from typing import NamedTuple

BITS = {"u8": 8, "i8": 7, "u16": 16, "i16": 15, "i32": 31, "u32": 32}
EDGES = [0, 1, 2, 3, 7, 8, 10, 15, 16, 100, 127, 128, 255, 256, 1000, 32767, 32768, 65535, 65536, 2**31 - 1]


class Value(NamedTuple):
    text: str
    bits: int


def wrapped(number, type_):
    size = 1 << int(type_[1:])
    return (number + size // 2) % size - size // 2 if type_[0] == "i" else number % size


class CartWriter:
    def __init__(self, random):
        self.random = random
        self.functions = []  # name, parameter types, result types
        self.locals = {}  # name: type, or bits for one that is not annotated
        self.count = 0
        self.loops = 0
        self.calls_left = 0
        self.types = {name: self.type() for name in ("g0", "g1", "g2", "ram", "rom", "a", "b")}

    def type(self):
        return self.random.choice(["u8", "i8", "u16", "i16", *BITS])

    def number(self):
        magnitude = self.random.choice(EDGES) if self.chance(2) else self.random.randrange(70_000)
        return -magnitude if self.chance(4) else magnitude

    def chance(self, one_in):
        return self.random.randrange(one_in) == one_in - 1

    def name(self):
        self.count += 1
        return f"v{self.count}"

    def numbers(self, type_, count):
        return [wrapped(self.number(), type_) for _ in range(count)]

    def cart(self, functions=3, statements=5):
        types = self.types
        lines = [
            *(f"{name}: {types[name]} = {self.numbers(types[name], 1)[0]}" for name in ("g0", "g1", "g2")),
            f"class Pair(Struct):\n    a: {types['a']}\n    b: {types['b']}",
            f"ram = Array({types['ram']}, {self.numbers(types['ram'], 4)})",
            f"ROM = Rom({types['rom']}, {self.numbers(types['rom'], 4)})",
            "pairs = Array(Pair, 4)",
            f"PAIRS = Rom(Pair, map(Pair, {self.numbers(types['a'], 4)}, {self.numbers(types['b'], 4)}))",
        ]
        for _ in range(functions):
            lines += self.function(statements)
        lines += ["def setup() -> None:", "    pairs.copy_from(PAIRS)"]
        for name, parameters, results in self.functions * 3:
            targets = [self.name() for _ in results]
            arguments = ", ".join(str(self.numbers(each, 1)[0]) for each in parameters)
            lines.append(f"    {', '.join(targets)} = {name}({arguments})")
            lines += [f"    emit(i32({each}))" for each in (*targets, "g0 + 3 * g1 + 5 * g2")]
        lines.append("    for i in range(4):\n        emit(i32(ram[i] + 3 * pairs[i].a + 5 * pairs[i].b))")
        return "\n".join(lines)

    def function(self, statements):
        name, self.calls_left = f"f{len(self.functions)}", 2
        self.locals = {self.name(): self.type() for _ in range(self.random.randint(1, 4))}
        parameters = dict(self.locals)
        self.results = [self.type() for _ in range(self.random.choice([1, 1, 2, 3]))]
        returns = self.results[0] if len(self.results) == 1 else f"tuple[{', '.join(self.results)}]"
        body = ["global g0, g1, g2", *(line for _ in range(statements) for line in self.statement(2))]
        everything = " + ".join(f"{2 * i + 1} * {each}" for i, each in enumerate(self.locals))
        body += [f"g0 = {self.types['g0']}(g0 + {everything})", self.returned()]
        self.functions.append((name, list(parameters.values()), self.results))
        heading = (
            f"def {name}({', '.join(f'{key}: {each}' for key, each in parameters.items())}) -> {returns}:"
        )
        return [heading, *indented(body)]

    def returned(self):
        return f"return {', '.join(map(self.fitted, self.results))}"

    def block(self, depth, *extra):
        outer = dict(self.locals)
        self.locals.update(extra)
        lines = [line for _ in range(self.random.randint(1, 3)) for line in self.statement(depth - 1)]
        if self.chance(5):
            leave = self.random.choice(["break", "continue"]) if self.loops else self.returned()
            lines += [f"if {self.test(1)}:", f"    {leave}"]
        self.locals = outer
        return indented(lines)

    def loop_body(self, depth, *extra):
        self.loops += 1
        body = self.block(depth, *extra)
        self.loops -= 1
        return body + (["else:", *self.block(depth)] if self.chance(4) else [])

    def statement(self, depth):
        kind = self.random.randrange(12 if depth else 7)
        name = self.name()
        if kind == 0:
            type_ = self.type()
            line = f"{name}: {type_} = {self.fitted(type_)}"
            self.locals[name] = type_
            return [line]
        if kind == 1:
            value = self.exact(3)
            self.locals[name] = value.bits
            return [f"{name} = {value.text}"]
        if kind == 2:
            (first, first_type), (second, second_type) = self.target(), self.target()
            return [f"{first}, {second} = {self.fitted(first_type)}, {self.fitted(second_type)}"]
        if kind == 3:
            target, type_ = self.target()
            return [f"{target} ^= {self.fitted(type_)}"]
        if kind == 4:
            one, other = self.index(1), self.index(1)
            return [
                self.random.choice([f"pairs.swap({one}, {other})", f"pairs[{one}].copy_from(PAIRS[{other}])"])
            ]
        if kind < 7:
            target, type_ = self.target()
            return [f"{target} = {self.fitted(type_)}"]
        if kind == 7:
            lines = [f"if {self.test(2)}:", *self.block(depth)]
            lines += [f"elif {self.test(2)}:", *self.block(depth)] if self.chance(3) else []
            return lines + (["else:", *self.block(depth)] if self.chance(2) else [])
        if kind == 8:
            start = self.random.choice([0, 1, -3, 126, 253, 32766, 65533])
            step = self.random.choice([1, 1, 2, -1, -3])
            stop = f"{start} + {step} * {self.index(1)}"
            return [f"for {name} in range({start}, {stop}, {step}):", *self.loop_body(depth, (name, 17))]
        if kind == 9:
            table = self.random.choice(["ram", "rom"])
            items = self.random.choice(["{}", "reversed({})"]).format(table.replace("rom", "ROM"))
            return [f"for {name} in {items}:", *self.loop_body(depth, (name, BITS[self.types[table]]))]
        if kind == 10:
            start, step = self.random.choice([(0, 1), (120, 5), (250, 3), (-32000, 300)])
            opening = [f"{name} = {start}", f"while {name} < {start + 3 * step}:", f"    {name} += {step}"]
            self.locals[name] = 15
            return [*opening, *self.loop_body(depth)]
        cases = [f"case {self.random.choice(['0', '1 | 2', '-1'])}:", *self.block(depth)]
        cases += [f"case _ if {self.test(1)}:", *self.block(depth)]
        return [f"match {self.exact(1).text} % 5 - 1:", *indented(cases)]

    def target(self):
        annotated = [each for each in self.locals.items() if isinstance(each[1], str)]
        name, type_ = self.random.choice(
            [*annotated, *(each for each in self.types.items() if each[0] != "rom")]
        )
        return self.place(name, 1), type_

    def place(self, name, depth, in_flash=False):
        if name in ("a", "b"):
            return f"{'PAIRS' if in_flash else 'pairs'}[{self.index(depth)}].{name}"
        return f"{name.replace('rom', 'ROM')}[{self.index(depth)}]" if name in ("ram", "rom") else name

    def index(self, depth):
        return f"({self.value(depth).text} & 3)" if depth > 0 else str(self.random.randrange(-4, 4))

    def fitted(self, type_, depth=3):
        value = self.value(depth)
        fits = type_[0] == "i" and value.bits < BITS[type_]
        return f"+{value.text}" if fits else f"{type_}({value.text})"

    def exact(self, depth, bits=30):
        value = self.value(depth)
        if value.bits <= bits:
            return value
        type_ = self.random.choice([each for each in BITS if BITS[each] <= bits])
        return Value(f"{type_}({value.text})", BITS[type_])

    def whole(self, depth):
        """Any value of one of the six types."""
        return (
            self.exact(depth)
            if self.chance(2)
            else Value(self.fitted(type_ := self.type(), depth), BITS[type_])
        )

    def test(self, depth):
        kind = self.random.randrange(8 if depth else 4)
        symbols = ["<", "<=", ">", ">=", "==", "!="]
        if kind < 2:
            local = self.random.choice(list(self.locals))
            return (
                f"{local} {self.random.choice(symbols)} {self.number() if kind else self.exact(depth).text}"
            )
        if kind < 4:
            return f"{self.whole(depth).text} {self.random.choice(symbols)} {self.whole(depth).text}"
        if kind == 4:
            return f"({self.test(depth - 1)} {self.random.choice(['and', 'or'])} {self.test(depth - 1)})"
        if kind == 5:
            return f"(not {self.test(depth - 1)})"
        if kind == 6:
            return " <= ".join(self.exact(depth - 1).text for _ in range(3))
        return f"{self.exact(depth - 1).text} in {self.random.choice(['ram', 'ROM', '(0, 1, 255)'])}"

    def leaf(self, depth):
        if self.chance(4):
            number = self.number()
            return Value(f"({number})", abs(number).bit_length())
        name, type_ = self.random.choice(list((self.locals if self.chance(2) else self.types).items()))
        return Value(self.place(name, depth - 1, self.chance(2)), BITS.get(type_, type_))

    def value(self, depth):
        """It may be of any size, as long as only its low bits are then used."""
        kind = self.random.randrange(16) if depth > 0 else 0
        depth -= 1
        if kind < 2:
            return self.leaf(depth)
        if kind < 7:
            symbol = self.random.choice("++--**&|^")
            left, right = self.value(depth), self.value(depth)
            bits = left.bits + right.bits if symbol == "*" else max(left.bits, right.bits) + 1
            return Value(f"({left.text} {symbol} {right.text})", bits)
        if kind < 9:
            left, right = self.exact(depth), self.exact(depth)
            divisor = self.number() or 4 if self.chance(2) else f"({right.text} or 1)"
            symbol = self.random.choice(["//", "%"])
            return Value(f"({left.text} {symbol} {divisor})", left.bits + 1 if symbol == "//" else 31)
        if kind == 9:
            most = self.random.choice([1, 3, 7, 8, 15, 31, 63])
            count = most if self.chance(2) else f"({self.value(depth).text} & {most})"
            left = self.whole(depth)
            if self.chance(2):
                return Value(f"({left.text} << {count})", left.bits + most)
            return Value(f"({left.text} >> {count})", left.bits)
        if kind == 10:
            operand = self.exact(depth)
            return Value(f"({self.random.choice(['-', '~', 'abs'])}({operand.text}))", operand.bits + 1)
        if kind == 11:
            left, right = self.exact(depth), self.exact(depth)
            form = self.random.choice(["min({}, {})", "max({}, {})", "({} and {})", "({} or {})"])
            return Value(form.format(left.text, right.text), max(left.bits, right.bits))
        if kind == 12:
            then, otherwise = self.value(depth), self.value(depth)
            return Value(
                f"({then.text} if {self.test(depth)} else {otherwise.text})", max(then.bits, otherwise.bits)
            )
        if kind == 13:
            return Value(f"int({self.test(depth)})", 1)
        if kind == 14 and self.functions and self.calls_left:
            self.calls_left -= 1
            name, parameters, results = self.random.choice(self.functions)
            call = f"{name}({', '.join(self.fitted(each, depth) for each in parameters)})"
            return Value(call if len(results) == 1 else f"{call}[-1]", BITS[results[-1]])
        type_ = self.type()
        return Value(f"{type_}({self.value(depth).text})", BITS[type_])


def indented(lines):
    return [f"    {line}" for line in lines]
