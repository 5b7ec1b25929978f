"""Writes random carts that follow references through flash, and make text, for `harness` to run.

Every table has at least two items, and every text at least two characters, so the indexes 0 and 1 are safe.
"""

from tests.compiler.random_carts import indented

DECLARATIONS = """
class Feeling(Enum):
    GLAD = "glad"
    SAD = "sad"

class Room(RomStruct):
    {fields}

class Slot(Struct):
    Text: str = "slot"
    Row: Rom[i16] = Rom(i16, [1, 2])
    Maybe: u8 | None
    Mood: Feeling

slots = Array(Slot, 2)
total: u16 = 1

def mix(number: i32) -> None:
    global total
    total = u16(total * 31 + number)

def read(text: str) -> None:
    for letter in text:
        mix(ord(letter))
"""
ANNOTATIONS = {
    "Number": "i16",
    "Maybe": "u8 | None",
    "Mood": "Feeling",
    "Text": "str",
    "Row": "Rom[i16]",
    "Texts": "Rom[str]",
    "Grid": "Rom[Rom[i16]]",
    "Room": "Room",
    "Rooms": "Rom[Room]",
}
ITEM_OF = {"Row": "Number", "Texts": "Text", "Grid": "Row", "Rooms": "Room"}
IN_A_ROOM = ["Number", "Maybe", "Mood", "Text", "Row", "Texts", "Grid"]
IN_A_SLOT = ["Text", "Row", "Maybe", "Mood"]


class ReferenceWriter:
    def __init__(self, random):
        self.random = random
        self.locals = []  # (kind, name)
        self.functions = []  # (kind of result, name, kinds of parameters)
        self.count = 0

    def name(self):
        self.count += 1
        return f"v{self.count}"

    def literal(self, kind):
        choice = self.random.choice
        if kind in ITEM_OF:
            items = ", ".join(self.literal(ITEM_OF[kind]) for _ in range(choice([2, 3, 5])))
            return f"Rom({ANNOTATIONS[ITEM_OF[kind]]}, [{items}])"
        if kind == "Room":
            return f"Room({', '.join(f'{each}={self.literal(each)}' for each in IN_A_ROOM)})"
        choices = {
            "Number": ["0", "-1", "7", "300", "-32768"],
            "Maybe": ["None", "0", "255", "9"],
            "Mood": ["Feeling.GLAD", "Feeling.SAD"],
            "Text": ['"ab"', '"banana"', '"A b"'],
        }
        return choice(choices[kind])

    def cart(self):
        fields = (f"{each}: {ANNOTATIONS[each]}" for each in self.random.sample(IN_A_ROOM, len(IN_A_ROOM)))
        lines = [DECLARATIONS.format(fields="\n    ".join(fields))]
        lines += [f"{kind}{i} = {self.literal(kind)}" for kind in ANNOTATIONS for i in range(2)]
        for _ in range(4):
            lines += self.function()
        self.locals = []
        body = [line for _ in range(6) for line in [*self.statement(2), "emit(total)"]]
        return "\n".join([*lines, "def setup() -> None:", *indented(body)])

    def function(self):
        name, (result, *kinds) = self.name(), self.random.choices(list(ANNOTATIONS), k=3)
        self.locals = [(kind, self.name()) for kind in kinds]
        parameters = ", ".join(f"{each}: {ANNOTATIONS[kind]}" for kind, each in self.locals)
        body = [*self.statement(2), f"return {self.value(result, 2)}"]
        self.functions.append((result, name, kinds))
        return [f"def {name}({parameters}) -> {ANNOTATIONS[result]}:", *indented(body)]

    def block(self, depth, *extra):
        outer = list(self.locals)
        self.locals += extra
        lines = [line for _ in range(self.random.randint(1, 2)) for line in self.statement(depth - 1)]
        lines += [self.use(kind, name) for kind, name in extra]
        self.locals = outer
        return indented(lines)

    def use(self, kind, value):
        if kind == "Room":
            field = self.random.choice(IN_A_ROOM)
            return self.use(field, f"{value}.{field}")
        if kind in ITEM_OF:
            return self.random.choice([f"mix(len({value}))", self.use(ITEM_OF[kind], f"{value}[total & 1]")])
        forms = {
            "Number": ["mix({})"],
            "Maybe": ["mix({} or 3)", "read(str({}))", "mix({} == Maybe0)"],
            "Mood": ["read({}.value)", "mix({} is Feeling.SAD)"],
            "Text": [
                "read({})",
                "read({}[total % 4 :] + '!')",
                "read({}.replace('a', 'xy'))",
                "mix({} == 'ab')",
            ],
        }
        return self.random.choice(forms[kind]).format(value)

    def statement(self, depth):
        form = self.random.randrange(7 if depth else 4)
        kind, name = self.random.choice(list(ANNOTATIONS)), self.name()
        if form == 0:
            line = f"{name}: {ANNOTATIONS[kind]} = {self.value(kind, 2)}"
            self.locals.append((kind, name))
            return [line]
        if form == 1 and self.locals:
            kind, name = self.random.choice(self.locals)
            return [f"{name} = {self.value(kind, 2)}"]
        if form == 2:
            kind = self.random.choice(IN_A_SLOT)
            return [f"slots[total & 1].{kind} = {self.value(kind, 2)}"]
        if form < 4:
            return [self.use(kind, self.value(kind, 3))]
        if form == 4:
            return ["if total & 2:", *self.block(depth), "else:", *self.block(depth)]
        kind = self.random.choice(list(ITEM_OF))
        table = self.value(kind, 2)
        heading = self.random.choice(
            [f"{name} in {table}", f"{name} in reversed({table})", f"_, {name} in enumerate({table})"]
        )
        return [f"for {heading}:", *self.block(depth, (ITEM_OF[kind], name))]

    def value(self, kind, depth):
        def inner(other):
            return self.value(other, depth - 1)

        ways = [lambda: f"{kind}{self.random.randrange(2)}"]
        ways += [lambda name=name: name for each, name in self.locals if each == kind]
        ways += [lambda: f"slots[total >> 1 & 1].{kind}"] * (kind in IN_A_SLOT)
        if depth:
            ways.append(lambda: f"({inner(kind)} if total & 4 else {inner(kind)})")
            ways += [lambda: f"{inner('Room')}.{kind}"] * (kind in IN_A_ROOM)
            ways += [
                lambda table=table: f"{inner(table)}[{self.random.choice(['0', '-1', 'total & 1'])}]"
                for table, item in ITEM_OF.items()
                if item == kind
            ]
            ways += [
                lambda name=name, kinds=kinds: f"{name}({', '.join(map(inner, kinds))})"
                for result, name, kinds in self.functions
                if result == kind
            ]
        return self.random.choice(ways)()
