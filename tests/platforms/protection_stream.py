"""Seeded random programs over PMP, user mode and MPRV, for firmware/observer.S."""

import random

# Beyond the first MiB of memory, which holds the program, and which the last entry opens to all.
_ARENA, _ARENA_BYTES = 0x8010_0000, 256
_FIRST_MIB = (0x8000_0000 + (1 << 19) - 1) >> 2
_TOR, _NA4, _NAPOT, _LOCK = 0x08, 0x10, 0x18, 0x80
_MPP, _MPRV, _TW = 3 << 11, 1 << 17, 1 << 21
# Each word of the arena is a return, and stays one: jalr ignores its offset's lowest bit.
_RETURNS = (0x0000_8067, 0x0010_8067)

_START = f"""
.option norvc
.text
.balign 4
handler:
  csrr t6, mcause; addi t6, t6, -8; bnez t6, 1f
  li t6, {_MPP}; csrs mstatus, t6  /* a call from user mode asks for machine mode */
1:
  j on_trap
.globl subject
subject:
  la t0, handler; csrw mtvec, t0
  li t0, {_ARENA}; li t1, {_ARENA + _ARENA_BYTES}; li t2, {_RETURNS[0]}
1:
  sw t2, (t0); addi t0, t0, 4; bne t0, t1, 1b
  fence.i
"""


def random_protection(seed, rounds):
    """Assembly that defines `subject`. Each round sets PMP anew, and then tries it."""
    chance = random.Random(seed)
    lines = [_START]
    for number in range(rounds):
        lines += _settings(chance, may_lock=number >= rounds // 2)
        for _ in range(24):
            lines += _attempt(chance)
    return "\n".join([*lines, "tail finish"])


def _settings(chance, may_lock):
    lines, configs = [], []
    for entry in range(15):
        # As a TOR, the first entry would cover the program too.
        kind = chance.choice((0, 0, _NA4, _NAPOT, _NAPOT, _TOR if entry else 0))
        address = (_ARENA + chance.randrange(_ARENA_BYTES)) >> 2
        # What is locked outlives its round, so that no range may ever grow out of the arena.
        ones = chance.randrange(4)
        address = address >> ones + 1 << ones + 1 | (1 << ones) - 1
        lock = _LOCK if may_lock and chance.random() < 0.1 else 0
        configs.append(kind | lock | chance.choice((0, 1, 3, 4, 5, 7)))
        lines += [f"li t0, {address}", f"csrw pmpaddr{entry}, t0", f"csrr a0, pmpaddr{entry}"]
        lines += ["add s1, s1, a0"]
    configs.append(_NAPOT | 7)
    lines += [f"li t0, {_FIRST_MIB}", "csrw pmpaddr15, t0"]
    for index in range(4):
        word = int.from_bytes(bytes(configs[4 * index : 4 * index + 4]), "little")
        lines += [f"li t0, {word}", f"csrw pmpcfg{index}, t0", f"csrr s{2 + index}, pmpcfg{index}"]
    return [*lines, f"li t0, {chance.randrange(8)}", "csrw mcounteren, t0"]


def _attempt(chance):
    mode = chance.choice(("machine", "mprv", "user", "user"))
    word = _ARENA + 4 * chance.randrange(_ARENA_BYTES // 4)
    accesses = ("lw a0, (a1)", "lbu a0, 2(a1)", "sw a2, (a1)", "sh a2, (a1)", "lr.w a0, (a1)")
    actions = [*accesses, "jalr a1", "jalr a1"]
    if mode == "user":
        counter = chance.choice(("cycle", "time", "instret", "cycleh", "timeh", "instreth"))
        actions += [f"csrr zero, {counter}", chance.choice(("mret", "wfi", "csrr a0, mscratch"))]
    action = chance.choice(actions)
    status = {"machine": _MPP, "mprv": _MPRV, "user": _TW}[mode]
    # QEMU 7.2 remembers one answer for a whole page, until pmpcfg is written.
    lines = ["csrr t0, pmpcfg3", "csrw pmpcfg3, t0"]
    lines += [f"li a1, {word}", f"li a2, {chance.choice(_RETURNS)}"]
    lines += [f"li t0, {status}", "csrw mstatus, t0"]
    if mode == "user":
        lines += ["la t0, 1f", "csrw mepc, t0", "mret", "1:", action, "ecall"]
    else:
        lines += [action]
    return [*lines, "csrrw a3, mstatus, zero", "add s1, s1, a0"]
