"""Seeded random programs over the whole default ISA, for firmware/observer.S.

A program always ends: it branches forward, or back under a counter that the loop leaves alone.
"""

import itertools
import random

EVERYTHING = "-march=rv32imac_zba_zbb_zbs_zbkb"
CORNERS = (
    *(0, 1, 2, 31, 32, 33, 0x7F, 0x80, 0xFF, 0x7FF, 0x800, 0x7FFF, 0x8000, 0xFFFF, 0x10000),
    *(0x7FFFFFFF, 0x80000000, 0x80000001, 0xFFFF8000, 0xFFFFF800, 0xFFFFFFFE, 0xFFFFFFFF),
)
_REGISTER_OPERATIONS = (
    *("add", "sub", "sll", "slt", "sltu", "xor", "srl", "sra", "or", "and"),
    *("mul", "mulh", "mulhsu", "mulhu", "div", "divu", "rem", "remu"),
    *("sh1add", "sh2add", "sh3add", "bclr", "bext", "binv", "bset", "pack", "packh"),
    *("andn", "orn", "xnor", "min", "minu", "max", "maxu", "rol", "ror"),
)
_SHIFTS = ("slli", "srli", "srai", "rori", "bclri", "bexti", "binvi", "bseti")
_UNARY = (
    *("clz", "ctz", "cpop", "sext.b", "sext.h", "zext.h"),
    *("orc.b", "rev8", "brev8", "zip", "unzip"),
)
_AMOS = ("swap", "add", "xor", "and", "or", "min", "max", "minu", "maxu")
_LOADS = ("lb", "lbu", "lh", "lhu", "lw")
_STORES = ("sb", "sh", "sw")
_ALL = range(32)
_NOT_ZERO = range(1, 32)
_SHORT = range(8, 16)  # what most compressed forms can name
_RA, _SP = 1, 2
_DATA_BYTES = 256
_HOLE = 0x9000_0000  # nothing answers there, on either machine
# Without medeleg, which QEMU has even when it has no supervisor mode.
_NO_CSRS = (0x000, 0x003, 0x100, 0x180, 0x600, 0x7C0, 0xFFF)


def random_program(seed, length):
    """Assembly that defines `subject`."""
    stream = _Stream(seed)
    lines = [".option norvc", ".text", ".globl subject", "subject:"]
    lines += [f"li x{register}, {stream.value()}" for register in _NOT_ZERO]
    lines += stream.steps(length, depth=0)
    # A trap shows the registers, but it takes mscratch.
    lines += ["csrr x1, mscratch", "tail finish", ".data", ".balign 4", "data:"]
    lines += [f".word {stream.value()}" for _ in range(_DATA_BYTES // 4 + 1)]
    return "\n".join(
        f".option rvc; {line}; .option norvc" if line.startswith("c.") else line for line in lines
    )


class _Stream:
    """Each kind of step gives lines of assembly, and nothing jumps into their middle."""

    def __init__(self, seed):
        self._random = random.Random(seed)
        self._pick = self._random.choice
        self._labels = (f".L{number}" for number in itertools.count())
        self._counter = None
        self._last = 0

    def steps(self, count, depth):
        weights = {
            self._constant: 8,
            self._with_registers: 32,
            self._with_immediate: 20,
            self._compressed: 16,
            self._access: 10,
            self._compressed_access: 4,
            self._atomic: 5,
            self._csr: 3,
            self._trap: 5,
            self._fence: 1,
            self._rewrite: 1,
        }
        if depth < 2:
            weights[lambda: self._branch(depth)] = 6
            weights[lambda: self._jump(depth)] = 3
        if depth == 0:
            weights[self._loop] = 1
        kinds = self._random.choices(list(weights), list(weights.values()), k=count)
        return [line for kind in kinds for line in kind()]

    def value(self):
        return self._pick((self._pick(CORNERS), self._random.getrandbits(32)))

    def _between(self, low, high):
        return self._pick((low, high, *(self._random.randint(low, high) for _ in range(4))))

    def _target(self, among=_ALL, besides=None):
        self._last = self._pick([r for r in among if r not in (self._counter, besides)])
        return self._last

    def _source(self, among=_ALL):
        """Often the last result, since a model may treat that apart."""
        dependent = self._last in among and self._random.random() < 0.3
        return self._last if dependent else self._pick(among)

    def _constant(self):
        return [f"li x{self._target(_NOT_ZERO)}, {self.value()}"]

    def _with_registers(self):
        a, b = self._source(), self._source()
        lines = []
        if self._random.random() < 0.3:
            a, b = self._target(), self._target()
            lines = [f"li x{register}, {self._pick(CORNERS)}" for register in (a, b)]
        return [*lines, f"{self._pick(_REGISTER_OPERATIONS)} x{self._target()}, x{a}, x{b}"]

    def _with_immediate(self):
        a, to = self._source(), self._target()
        plain = ("addi", "slti", "sltiu", "xori", "ori", "andi")
        forms = [f"{name} x{to}, x{a}, {self._between(-2048, 2047)}" for name in plain]
        forms += [f"{name} x{to}, x{a}, {self._between(0, 31)}" for name in _SHIFTS]
        forms += [f"{name} x{to}, x{a}" for name in _UNARY]
        forms += [f"{name} x{to}, {self._between(0, 0xFFFFF)}" for name in ("lui", "auipc")]
        return [self._pick(forms)]

    def _compressed(self):
        other, short_other = self._source(_NOT_ZERO), self._source(_SHORT)
        to, short = self._target(_NOT_ZERO, besides=_SP), self._target(_SHORT)
        small, shift = self._between(-32, 31) or 1, self._between(1, 31)
        forms = [f"c.{name} x{short}, x{short_other}" for name in ("sub", "xor", "or", "and")]
        forms += [f"c.{name} x{short}, {shift}" for name in ("srli", "srai")]
        forms += [f"c.{name} x{to}, x{other}" for name in ("mv", "add")]
        forms += [f"c.{name} x{to}, {small}" for name in ("li", "addi")]
        forms += [
            f"c.andi x{short}, {small}",
            f"c.slli x{to}, {shift}",
            f"c.lui x{to}, {small & 0xFFFFF}",
            f"c.addi16sp sp, {16 * small}",
            f"c.addi4spn x{short}, sp, {4 * self._between(1, 255)}",
            "c.nop",
        ]
        return [self._pick(forms)]

    def _point(self, base, offset):
        """Makes `offset` from `base` some byte of the data, which is aligned half of the time."""
        at = self._random.randrange(_DATA_BYTES) & self._pick((~3, ~0))
        return f"la x{base}, data + {at - offset}"

    def _access(self):
        stored = self._source()
        base, offset = self._target(_NOT_ZERO), self._between(-2048, 2047)
        name = self._pick(_LOADS + _STORES)
        register = self._target() if name in _LOADS else stored
        return [self._point(base, offset), f"{name} x{register}, {offset}(x{base})"]

    def _compressed_access(self):
        base, near, far = self._target(_SHORT), 4 * self._between(0, 31), 4 * self._between(0, 63)
        return self._pick(
            (
                [self._point(base, near), f"c.sw x{self._source(_SHORT)}, {near}(x{base})"],
                [self._point(_SP, far), f"c.swsp x{self._source()}, {far}(sp)"],
                [self._point(base, near), f"c.lw x{self._target(_SHORT)}, {near}(x{base})"],
                [self._point(_SP, far), f"c.lwsp x{self._target(_NOT_ZERO)}, {far}(sp)"],
            )
        )

    def _atomic(self):
        """An `sc` comes alone too, and may then meet an older reservation, or none."""
        operand, base = self._source(), self._target(_NOT_ZERO)
        to, order = self._target(besides=base), self._pick(("", ".aq", ".rl", ".aqrl"))
        reserve = f"lr.w{order} x{to}, (x{base})"
        store = f"sc.w{order} x{self._target()}, x{operand}, (x{base})"
        amo = f"amo{self._pick(_AMOS)}.w{order} x{self._target()}, x{operand}, (x{base})"
        forms = (
            [amo],
            [amo],
            [amo],
            [reserve],
            [store],
            [reserve, store],
            [reserve, "ecall", store],
        )
        return [f"la x{base}, data + {4 * self._random.randrange(4)}", *self._pick(forms)]

    def _csr(self):
        """Only CSRs that keep every bit, on any CPU."""
        csr, name = self._pick(("mscratch", "mtval")), self._pick(("csrrw", "csrrs", "csrrc"))
        a, to = self._source(), self._target()
        immediate = f"{name}i x{to}, {csr}, {self._between(0, 31)}"
        return [self._pick((f"{name} x{to}, {csr}, x{a}", immediate))]

    def _trap(self):
        to, base = self._target(), self._target(_NOT_ZERO)
        bits = self._random.getrandbits(25) << 7
        # Floating point, RV64's words and the custom opcodes.
        opcode = self._pick((0x07, 0x27, 0x43, 0x53, 0x1B, 0x3B, 0x0B, 0x2B, 0x5B, 0x7B))
        hole = f"li x{base}, {_HOLE + 4 * self._between(0, 1000)}"
        return self._pick(
            (
                ["ecall"],
                ["ebreak"],
                ["c.ebreak"],
                [f".word {bits | opcode}"],
                [f".half {self._pick((0, 0x8000, 0x2000, 0x6000, 0xA002, 0xE002, 0x8002))}"],
                [f"csrr x{to}, {self._pick(_NO_CSRS)}"],
                [f"csrrw x{to}, {self._pick(('mhartid', 'cycle', 'instreth'))}, x{base}"],
                [hole, f"{self._pick(_LOADS + _STORES)} x{to}, (x{base})"],
                [hole, f"jalr x{base}"],
            )
        )

    def _fence(self):
        return [self._pick(("fence", "fence r, w", "fence.tso", "fence.i"))]

    def _rewrite(self):
        """Writes an addi whose immediate comes from a register, just ahead, and runs it."""
        value, slot = self._source(), next(self._labels)
        code = self._target(_NOT_ZERO)
        at = self._target(_NOT_ZERO, besides=code)
        addi = self._source() << 15 | self._target() << 7 | 0x13
        return [
            *(f"slli x{code}, x{value}, 20", f"li x{at}, {addi}", f"or x{code}, x{code}, x{at}"),
            *(f"la x{at}, {slot}", f"sw x{code}, (x{at})", "fence.i", f"{slot}:", "nop"),
        ]

    def _skipped(self, depth):
        """At most 30 lines of at most 8 bytes, so that a compressed branch reaches past them."""
        while len(lines := self.steps(self._random.randrange(4), depth + 1)) > 30:
            pass
        return lines

    def _branch(self, depth):
        end, a, b = next(self._labels), self._source(), self._source()
        forms = [f"{name} x{a}, x{b}" for name in ("beq", "bne", "blt", "bge", "bltu", "bgeu")]
        forms += [f"c.{name} x{self._source(_SHORT)}" for name in ("beqz", "bnez")]
        return [f"{self._pick(forms)}, {end}", *self._skipped(depth), f"{end}:"]

    def _jump(self, depth):
        end, base, link = next(self._labels), self._target(_NOT_ZERO), self._target()
        offset, odd = self._between(-2048, 2047), self._pick((0, 1))
        forms = (
            [f"jal x{link}, {end}"],
            [f"c.{self._pick(('j', 'jal'))} {end}"],
            [f"la x{base}, {end} + {odd - offset}", f"jalr x{link}, {offset}(x{base})"],
            [f"la x{base}, {end} + {odd}", f"c.{self._pick(('jr', 'jalr'))} x{base}"],
        )
        return [*self._pick(forms), *self._skipped(depth), f"{end}:"]

    def _loop(self):
        top, counter = next(self._labels), self._pick(range(max(_RA, _SP) + 1, 32))
        self._counter = counter
        body = self.steps(self._random.randint(1, 12), depth=1)
        self._counter = None
        forms = [f"bne x{counter}, x0", f"blt x0, x{counter}", f"bltu x0, x{counter}"]
        if counter in _SHORT and len(body) < 30:
            forms = [f"c.bnez x{counter}"]
        return [
            *(f"li x{counter}, {self._between(1, 20)}", f"{top}:", *body),
            *(f"addi x{counter}, x{counter}, -1", f"{self._pick(forms)}, {top}"),
        ]
