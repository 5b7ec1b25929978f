"""Writes random programs."""

import re
from pathlib import Path

from tests.machine.assembler import PATTERNS, split

CORE = Path(__file__).parents[2] / "native" / "machine"
BRANCHES = {
    "BRCS": "brbs 0",
    "BRCC": "brbc 0",
    "BRMI": "brbs 2",
    "BRPL": "brbc 2",
    "BRLT": "brbs 4",
    "BRGE": "brbc 4",
}
ALU = [
    "adc", "add", "and", "cp", "cpc", "eor", "mov", "mul", "or", "sbc", "sub", "andi", "cpi", "ldi", "ori",
    "sbci", "subi", "asr", "com", "dec", "inc", "lsr", "neg", "ror", "swap", "adiw", "sbiw", "movw", "muls",
    "mulsu", "fmul", "fmuls", "fmulsu", "bld", "bst", "bset", "bclr", "nop",
]  # fmt: skip
MEMORY = ["ld", "ldd", "st", "std", "lds", "sts", "in", "out"]
SKIPS = ["cpse", "sbrc", "sbrs", "sbic", "sbis"]
BRANCHING = ["brbs", "brbc", "breq", "brne", "rjmp"]
_FORMS = [split(form) for form in PATTERNS]


def instruction(random, mnemonic, ending=""):
    """One that leaves the pointer registers near where they were, I clear, and the flow going forwards."""
    forms = [fields for name, fields in _FORMS if name == mnemonic]
    fields = random.choice(
        [form for form in forms if any(re.fullmatch(ending, field) for field in form)] or forms
    )
    low = 16 if "K" in fields or "mul" in mnemonic else 0
    operands = {
        "d": random.randrange(low, 24),
        "r": random.randrange(low, 24),
        "p": 24 if "K" in fields else random.randrange(0, 26, 2),
        "s": random.randrange(0, 32, 2),
        "K": random.randrange(12) if "p" in fields else random.choice([0, 1, 255, random.randrange(256)]),
        "b": random.randrange(7),
        "q": random.randrange(64),
        "k": random.randrange(0x200, 0x800),
        "A": "GPIOR0",
        "j": "here+2",
    }
    text = f"{mnemonic} {','.join(str(operands.get(field, field)) for field in fields)}"
    return f"{text}; inc r3" if "j" in fields else text


def start(random):
    """Fills the registers, and points X, Y and Z into RAM."""
    values = "".join(f"ldi r16,{random.randrange(256)}; mov r{n},r16;" for n in range(26))
    return f"{values} ldi r27,3; ldi r29,5; ldi r31,7; ldi r26,0; ldi r28,0; ldi r30,0;"


def straight_code(random, length):
    """Code that always reaches its end."""
    pieces = [
        lambda: instruction(random, random.choice(ALU)),
        lambda: instruction(random, random.choice(ALU)),
        lambda: instruction(random, random.choice([*MEMORY, "sbi", "cbi"])),
        lambda: instruction(random, random.choice(BRANCHING)),
        lambda: (
            f"{instruction(random, random.choice(SKIPS))}; {instruction(random, random.choice(ALU + MEMORY))}"
        ),
        lambda: f"push r{random.randrange(32)}; in r4,SREG; push r4; pop r5; pop r{random.randrange(24)}",
        lambda: f"rcall here+2; rjmp here+3; {instruction(random, random.choice(ALU))}; ret",
    ]
    return "".join(f"{random.choice(pieces)()};" for _ in range(length))


def fused_sequences():
    """The runs of instructions that the interpreter has one handler for."""
    rows = re.findall(r"X\(([^)]+,[^)]+)\)", (CORE / "cpu" / "sequences.h").read_text())
    return [row.split(", ") for row in rows]


def sequence_code(random, parts):
    """Code that the interpreter runs with the handler for `parts`, and that then carries on."""
    label = f"after{random.getrandbits(48)}"
    special = {
        "IN_SREG": "in r4,SREG", "OUT_SREG": "out SREG,r4", "IN_SP": "in r5,SPL", "OUT_SPL": "out SPL,r24",
        "OUT_SPH": "out SPH,r25", "IN_SPSR": "in r6,SPSR", "IN_SPDR": "in r6,SPDR", "OUT_SPDR": "out SPDR,r7",
        "IN_TCNT0": "in r9,TCNT0", "SBIS_TIFR0": "sbis TIFR0,1", "RET": "ret", "CLI": "cli", "SEI": "sei",
        "LPM": "lpm r8,Z", "LPM_INC": "lpm r8,Z+",
        **{name: f"{BRANCHES.get(name, name.lower())}{',' if name in BRANCHES else ' '}{label}"
           for name in [*BRANCHES, "BREQ", "BRNE"]},
    }  # fmt: skip

    def part_code(before, part):
        name, _, mode = part.lower().partition("_")
        if name in ("rjmp", "jmp", "rcall", "call"):  # a sequence follows a jump, unless it may be skipped
            landing = f"{label}_{random.getrandbits(32)}"
            skippable = before.lower().partition("_")[0] in SKIPS
            return f"{name} {label}" if skippable else f"{name} {landing}; inc r3; {landing}:"
        return special.get(part) or instruction(random, name, {"inc": r".\+", "dec": "-."}.get(mode, ""))

    returns = f"ldi r16,{label}; push r16; ldi r16,{label}>>8; push r16;" * (parts.count("POP") + 1)
    body = ";".join(map(part_code, ["", *parts], parts))
    if "RET" in parts:
        returns += "push r16;" * (parts.count("POP") % 2)
    stack = "ldi r25,0x0A; ldi r24,0xC0; out SPH,r25; out SPL,r24;"
    return f"{stack} {returns} {body}; nop; {label}: nop;"
