"""The CPU against QEMU: the same ELF must end in the same traps, registers and memory."""

from pathlib import Path

import pytest

from .instruction_stream import EVERYTHING, random_program
from .protection_stream import random_protection

CHECKOUT = Path(__file__).resolve().parents[2]
FIRMWARE = Path(__file__).resolve().parent / "firmware"


def seeds(quick, full):
    return [*range(quick), *(pytest.param(n, marks=pytest.mark.full) for n in range(quick, full))]


@pytest.fixture
def agree(on_pqvp, on_qemu):
    """Gives the lines that observer.S prints, once they are the same on both."""

    def run(elf, *options):
        theirs, ours = on_qemu(elf), on_pqvp(elf, *options)
        assert theirs.status == 0, theirs.diagnostics
        lines = theirs.output.splitlines()
        for number, (our, their) in enumerate(zip(ours.output.splitlines(), lines, strict=False)):
            assert our == their, f"{elf}, after {lines[number - 1] if number else 'the start'}"
        assert (ours.status, ours.output) == (0, theirs.output), ours.diagnostics
        return lines

    return run


def causes(lines):
    return {int(line.split()[1], 16) for line in lines if line.startswith("t")}


def test_qemu_is_the_cpu_that_we_ask_for(build_firmware, agree):
    subject = ".globl subject\nsubject: csrr x5, misa; ret"
    lines = agree(build_firmware(FIRMWARE / "observer.S", subject, bare=True))
    assert "x 00000005 40101105" in lines


@pytest.mark.parametrize("seed", seeds(quick=4, full=150))
def test_a_random_stream_ends_as_on_qemu(build_firmware, agree, seed):
    # The ways to reach memory, and the points at which the CPU yields, must make no difference.
    setting = ("ram.dmi=true", "ram.dmi=false", "cpu.port=shared", "simulation.quantum=10ns")
    program = random_program(seed, 4000)
    elf = build_firmware(FIRMWARE / "observer.S", program, flags=[EVERYTHING], bare=True)
    assert causes(agree(elf, "--set", setting[seed % len(setting)])) == {1, 2, 3, 5, 7, 11}


@pytest.mark.parametrize("seed", seeds(quick=2, full=60))
def test_random_pmp_settings_deny_what_they_deny_on_qemu(build_firmware, agree, seed):
    program = random_protection(seed, rounds=16)
    elf = build_firmware(FIRMWARE / "observer.S", program, flags=[EVERYTHING], bare=True)
    port = ("cached", "private", "shared")[seed % 3]
    assert causes(agree(elf, "--set", f"cpu.port={port}")) == {1, 2, 5, 7, 8}


@pytest.mark.parametrize("seed", seeds(quick=1, full=8))
@pytest.mark.parametrize("level", ["-O0", "-O2", "-Os", "-O3 -mno-strict-align -mtune=size"])
def test_compiled_c_ends_as_on_qemu(build_firmware, agree, level, seed):
    elf = build_firmware(
        FIRMWARE / "observer.S",
        FIRMWARE / "workout.c",
        CHECKOUT / "models/crypto/schoolbook.c",
        CHECKOUT / "platforms/firmware/kit/pqvp_memory.c",
        flags=[*level.split(), f"-DSEED={seed + 1}"],
        bare=True,
    )
    assert not [line for line in agree(elf) if line.startswith("t")]


def bits(encoding, high, low):
    return encoding >> low & (1 << high - low + 1) - 1


def is_legal_compressed(encoding):
    """From the opcode map of the C extension. Hints are legal, and what is reserved is not."""
    top, rd, rs2 = bits(encoding, 12, 12), bits(encoding, 11, 7), bits(encoding, 6, 2)
    match bits(encoding, 1, 0), bits(encoding, 15, 13):
        case 0, 0:
            return bits(encoding, 12, 5) != 0
        case 0, function:
            return function in (2, 6)
        case 1, 3:
            return (top, rs2) != (0, 0)
        case 1, 4:
            return not top or bits(encoding, 11, 10) == 2
        case 1, _:
            return True
        case 2, 0:
            return not top
        case 2, 2:
            return rd != 0
        case 2, 4:
            return (top, rd, rs2) != (0, 0, 0)
        case _, function:
            return function == 6


def is_legal(encoding):
    """For the rs2 of `full_size_encodings`, which no operation with one operand has."""
    if encoding % 4 != 3:
        return is_legal_compressed(encoding)
    funct3, funct7 = bits(encoding, 14, 12), bits(encoding, 31, 25)
    shifts = {1: (0, 0x14, 0x24, 0x34), 5: (0, 0x20, 0x24, 0x30)}
    with_registers = {0x04: (4, 7), 0x05: (4, 5, 6, 7), 0x10: (2, 4, 6), 0x14: (1,), 0x34: (1,)}
    with_registers |= {0x20: (0, 4, 5, 6, 7), 0x24: (1, 5), 0x30: (1, 5)}
    return {
        0x03: funct3 in (0, 1, 2, 4, 5),
        0x0F: funct3 in (0, 1),
        0x13: funct7 in shifts.get(funct3, (funct7,)),
        0x17: True,
        0x23: funct3 in (0, 1, 2),
        0x2F: funct3 == 2 and funct7 >> 2 in (0, 1, 3, 4, 8, 12, 16, 20, 24, 28),
        0x33: funct7 in (0, 1) or funct3 in with_registers.get(funct7, ()),
        0x37: True,
        0x63: funct3 not in (2, 3),
        0x67: funct3 == 0,
        0x73: encoding in (0x73, 0x10_0073),
    }.get(bits(encoding, 6, 0), False)


def compressed_encodings():
    """All but the jumps and branches to themselves."""
    endless = {0x2001, 0xA001, *(0xC001 | kind << 13 | r << 7 for kind in (0, 1) for r in range(8))}
    return [each for each in range(1 << 16) if each % 4 != 3 and each not in endless]


def full_size_encodings():
    """Every opcode, funct3 and funct7, and every system instruction without operands.

    Left to other tests are jal, the CSRs, wfi, mret, and sfence.vma, which QEMU always has.
    """
    registers = 8 << 7 | 9 << 15 | 12 << 20
    encodings = [
        funct7 << 25 | funct3 << 12 | opcode | registers
        for opcode in range(3, 128, 4)
        for funct3 in range(8)
        for funct7 in range(128)
        if opcode != 0x6F and (opcode != 0x73 or funct3 in (0, 4))
    ]
    encodings += [code << 20 | 0x73 for code in range(4096) if code not in (0x105, 0x302)]
    return [each for each in encodings if each & 0xFE00_7FFF != 0x1200_0073]


def illegal_among(encodings, output):
    masks = [int(line.split()[0], 16) for line in output.splitlines()]
    return {each for i, each in enumerate(encodings) if masks[i // 32] >> i % 32 & 1}


@pytest.mark.parametrize("listed", [compressed_encodings, full_size_encodings])
def test_each_encoding_is_legal_as_specified_and_does_what_it_does_on_qemu(
    build_firmware, on_pqvp, on_qemu, listed
):
    encodings = listed()
    table = ".section .rodata\n.balign 4\n.globl encodings, encoding_count\n"
    table += f"encoding_count: .word {len(encodings)}\nencodings:\n"
    table += "\n".join(f".word {each}" for each in encodings)
    sources = (FIRMWARE / "encodings.c", FIRMWARE / "one_instruction.S", table)
    elf = build_firmware(*sources, libc=False)
    ours, theirs = on_pqvp(elf), on_qemu(elf)
    assert (ours.status, theirs.status) == (0, 0), ours.diagnostics + theirs.diagnostics

    illegal = {each for each in encodings if not is_legal(each)}
    assert [hex(each) for each in sorted(illegal_among(encodings, ours.output) ^ illegal)] == []
    groups = zip(ours.output.splitlines(), theirs.output.splitlines(), strict=True)
    for first, (our, their) in zip(range(0, len(encodings), 32), groups, strict=True):
        assert our == their, f"among {[hex(each) for each in encodings[first : first + 32]]}"
