"""Directed tests of the CPU, from the RISC-V unprivileged and privileged specifications."""

import itertools
import operator
from pathlib import Path

import pytest

from .instruction_stream import CORNERS, EVERYTHING

ISA = Path(__file__).resolve().parent / "firmware/isa"
WORD = 0xFFFF_FFFF


def signed(value, bits=32):
    value &= (1 << bits) - 1
    return value - (value >> bits - 1 << bits)


def quotient(a, b):
    """Rounded towards zero."""
    return -1 if b == 0 else abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


ARITHMETIC = {
    "add": operator.add,
    "sub": operator.sub,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "sll": lambda a, b: a << b % 32,
    "srl": lambda a, b: a >> b % 32,
    "sra": lambda a, b: signed(a) >> b % 32,
    "slt": lambda a, b: signed(a) < signed(b),
    "sltu": operator.lt,
    "mul": operator.mul,
    "mulh": lambda a, b: signed(a) * signed(b) >> 32,
    "mulhsu": lambda a, b: signed(a) * b >> 32,
    "mulhu": lambda a, b: a * b >> 32,
    "div": lambda a, b: quotient(signed(a), signed(b)),
    "divu": quotient,
    "rem": lambda a, b: signed(a) - signed(b) * quotient(signed(a), signed(b)),
    "remu": lambda a, b: a - b * quotient(a, b),
}
BRANCHES = {
    "beq": operator.eq,
    "bne": operator.ne,
    "blt": lambda a, b: signed(a) < signed(b),
    "bge": lambda a, b: signed(a) >= signed(b),
    "bltu": operator.lt,
    "bgeu": operator.ge,
}


def registers():
    for name, compute in ARITHMETIC.items():
        for a, b in itertools.product(CORNERS, repeat=2):
            yield f"li a1, {a}; li a2, {b}; {name} a0, a1, a2; EXPECT(a0, {compute(a, b) & WORD})"
        a, b = 0x8765_4321, 0x1357
        for to, first, second in itertools.product(("a0", "a1", "zero"), repeat=3):
            held = {"a0": a, "a1": b, "zero": 0}
            result = 0 if to == "zero" else compute(held[first], held[second]) & WORD
            yield f"li a0, {a}; li a1, {b}; {name} {to}, {first}, {second}; EXPECT({to}, {result})"


def immediates():
    plain, shifts = (0, 1, -1, 0x555, 2047, -2048), (0, 1, 15, 31)
    forms = {f"{name}i": (name, plain) for name in ("add", "and", "or", "xor", "slt")}
    forms |= {f"{name}i": (name, shifts) for name in ("sll", "srl", "sra")}
    forms["sltiu"] = ("sltu", plain)
    for form, (name, values) in forms.items():
        for a, b in itertools.product(CORNERS, values):
            result = ARITHMETIC[name](a, b & WORD) & WORD
            yield f"li a1, {a}; {form} a0, a1, {b}; EXPECT(a0, {result})"
        yield f"{form} zero, a1, 1; mv a0, zero; EXPECT(a0, 0)"
    for upper in (0, 1, 0x7FFFF, 0x80000, 0xFFFFF):
        # li is itself made of lui, so the expected value comes from memory.
        yield f".data; 1: .word {upper << 12}; .text; lw a1, 1b; lui a0, {upper}; SAME(a0, a1)"
        yield f"jal a2, 1f; 1: auipc a0, {upper}; sub a0, a0, a2; SAME(a0, a1)"


def branches():
    for name, holds in BRANCHES.items():
        for a, b in itertools.product(CORNERS[::3], repeat=2):
            operands, taken = f"li a0, 1; li a1, {a}; li a2, {b}", int(holds(a, b))
            yield f"{operands}; {name} a1, a2, 1f; li a0, 0; 1: EXPECT(a0, {taken})"
            back = f"j 2f; 1: j 3f; 2: {name} a1, a2, 1b"
            yield f"{operands}; {back}; li a0, 0; 3: EXPECT(a0, {taken})"


def accesses():
    """Each width at each alignment, across a page boundary. A store changes no other byte."""
    memory, stored = bytes((0x81 + 0x6B * i) % 256 for i in range(16)), 0xC3A5_96F0
    yield f".data; .balign 4096; .skip 4088; bytes: .byte {', '.join(map(str, memory))}; .text"
    for at, offset in itertools.product(range(12), (0, 2047, -2048)):
        base = f"la a1, bytes + {at - offset}"
        for name, size in {"lb": 1, "lbu": 1, "lh": 2, "lhu": 2, "lw": 4}.items():
            value = int.from_bytes(memory[at : at + size], "little", signed="u" not in name)
            yield f"{base}; {name} a1, {offset}(a1); EXPECT(a1, {value & WORD})"
    for at, (name, size) in itertools.product(range(12), {"sb": 1, "sh": 2, "sw": 4}.items()):
        stored = stored * 5 + 1 & WORD
        memory = memory[:at] + stored.to_bytes(4, "little")[:size] + memory[at + size :]
        yield f"la a1, bytes + 100; li a0, {stored}; {name} a0, {at - 100}(a1)"
        for word in range(0, 16, 4):
            value = int.from_bytes(memory[word : word + 4], "little")
            yield f"lw a0, {word - 100}(a1); EXPECT(a0, {value})"


def program(lines):
    return "\n".join(['#include "checks.inc"', "test:", *lines, "j pass"])


@pytest.fixture
def build(build_firmware):
    return lambda source: build_firmware(source, flags=[f"-I{ISA}", EVERYTHING], bare=True)


@pytest.fixture
def passes(build, on_pqvp):
    def check(source, *options):
        run = on_pqvp(build(source), *options)
        lines = (source if isinstance(source, str) else source.read_text()).splitlines()
        line = run.result.get("firmware", {}).get("exit_code")
        assert run.status == 0, f"{run.diagnostics}\nline {line}: {line and lines[line - 1]}"

    return check


@pytest.mark.parametrize("cases", [registers, immediates, branches, accesses])
def test_instructions_compute_what_is_specified(passes, cases):
    passes(program(cases()))


@pytest.mark.parametrize(
    "name", ["csrs", "counters", "exceptions", "interrupts", "fetch", "atomics", "protection"]
)
def test_the_machine_behaves_as_specified(passes, name):
    passes(ISA / f"{name}.S")


@pytest.mark.parametrize("setting", ["ram.dmi=false", "cpu.port=shared"])
@pytest.mark.parametrize("name", ["accesses", "exceptions", "fetch", "atomics"])
def test_the_way_to_memory_makes_no_difference(passes, name, setting):
    passes(program(accesses()) if name == "accesses" else ISA / f"{name}.S", "--set", setting)


def test_without_user_mode_mret_stays_in_machine_mode(passes):
    lines = ["EXPECT_CSR(misa, 0x40001105)", "TRAPS(ILLEGAL, csrr a0, mcounteren)"]
    lines += ["csrw mstatus, zero; la a0, 1f; csrw mepc, a0; mret", "1: TRAPS(ECALL, ecall)"]
    passes(program(lines), "--set", "cpu.user_mode=false")


def test_misaligned_accesses_can_trap(passes):
    passes(ISA / "misaligned_traps.S", "--set", "cpu.misaligned=trap")


@pytest.mark.parametrize(
    "mistake",
    ["li a0, 4; EXPECT(a0, 5)", "TRAPS(ECALL, nop)", "TRAPS(ECALL, ebreak)", "HERE; ecall"],
)
def test_a_check_that_fails_ends_the_run_with_its_line(build, on_pqvp, mistake):
    run = on_pqvp(build(program(["nop"] * 253 + [mistake])))
    assert (run.status, run.result["firmware"]["exit_code"]) == (1, 256)
