"""`cpu.isa`, atomics beside a DMA, and what pqvp says of an instruction or an access it denies."""

from pathlib import Path

import pytest

FIRMWARE = Path(__file__).resolve().parent / "firmware"
CASES = Path(__file__).resolve().parents[1] / "cases/firmware"
_USER = "csrw mstatus, zero; la t0, 1f; csrw mepc, t0; mret; 1:"


@pytest.fixture(scope="module")
def bare(build_firmware):
    def build(text, march="rv32i"):
        return build_firmware(
            f".globl _start\n_start:\n{text}", bare=True, flags=[f"-march={march}"]
        )

    return build


def test_a_c11_atomic_runs(build_firmware, on_pqvp):
    run = on_pqvp(build_firmware(CASES / "atomic.c", flags=["-march=rv32imac"]))
    assert (run.status, run.output) == (0, "before\nn = 1\n")


def test_an_rtos_finds_the_cpu_that_it_finds_on_qemu(build_firmware, on_pqvp, on_qemu):
    elf = build_firmware(CASES / "rtos_probe.c")
    probes = ("pmpaddr0", "mstatus.MPRV", "satp", "mcounteren", "amoadd.w")
    ours, theirs = (
        [line for line in run(elf).output.splitlines() if line.startswith(probes)]
        for run in (on_pqvp, on_qemu)
    )
    assert len(ours) == len(probes)
    assert ours == theirs


@pytest.fixture(scope="module")
def reservation(build_firmware):
    return build_firmware(FIRMWARE / "reservation.c", flags=["-march=rv32imac"])


@pytest.mark.parametrize(
    ("setting", "fidelity"),
    [
        ("port=private", "lt"),
        ("port=shared", "at"),
        ("port=cached", "lt"),
        ("coherent=false", "at"),
    ],
)
def test_only_a_dma_s_write_to_the_word_breaks_a_reservation(
    reservation, on_pqvp, setting, fidelity
):
    options = ("--set", "keccak.enabled=true", "--set", f"cpu.{setting}", "--fidelity", fidelity)
    run = on_pqvp(reservation, "--strict", *options)
    assert run.status == 0, run.diagnostics


@pytest.mark.parametrize(
    ("isa", "code", "said"),
    [
        ("RV32IMC", ".word 0x00b5252f", "cpu.isa is rv32imc, and this needs rv32imac)"),
        ("rv32i_zbkb", ".word 0x60051513", "needs rv32i_zbb_zbkb)"),  # clz
        ("rv32i_zmmul", ".word 0x02b50533, 0x02b54533", "mtval 0x2b54533"),  # mul and div
        ("rv32im", ".half 1, 1", "needs rv32imc)"),
        ("rv32i", "bnez zero, . + 6; j . + 6", "misaligned jump at pc 0x80000004"),
        ("rv32i", f"{_USER} nop", "no PMP entry covers 0x80000014, so user mode may not execute"),
        (
            "rv32i",
            "li a0, 0x200401ff; csrw pmpaddr2, a0; li a1, 0x990000; csrw pmpcfg0, a1\n"
            "slli a0, a0, 2; sw a0, (a0)",
            "PMP entry 2, for 0x80100000 to 0x80100fff, is locked and does not let machine mode",
        ),
    ],
)
def test_a_trap_says_what_denied_it(bare, on_pqvp, isa, code, said):
    assert said in on_pqvp(bare(code), "--set", f"cpu.isa={isa}").diagnostics


@pytest.mark.parametrize(
    ("isa", "misa"), [("rv32i2p1_Zicsr_zifencei_zicbom", 0x100), ("rv32icam_zbs_zba", 0x1105)]
)
def test_misa_follows_the_isa(bare, on_pqvp, isa, misa):
    code = "csrr a0, misa; slli a0, a0, 16; li t0, 0x3333; or a0, a0, t0; li t0, 0x100000"
    run = on_pqvp(bare(f"{code}; sw a0, (t0)"), "--set", f"cpu.isa={isa}")
    assert run.result["firmware"]["exit_code"] == misa


@pytest.mark.parametrize(
    ("isa", "march", "said"),
    [
        ("rv32imc_zbs", "rv32ia_zbb", "set cpu.isa=rv32imac_zbb_zbs, or"),
        ("rv32imc", "rv32if_zbc", "no value of cpu.isa gives the CPU (f, zbc)"),
        ("rv32imfc", "rv32i", "cpu.isa is rv32imfc, but the CPU has no f; choose from rv32imac"),
        ("rv64i", "rv32i", "cpu.isa is rv64i, but must begin with rv32i"),
    ],
)
def test_an_isa_that_cannot_run_the_program_is_refused(bare, pqvp, isa, march, said):
    done = pqvp("run", "xnet", "--elf", bare("nop", march), "--set", f"cpu.isa={isa}")
    assert done.returncode == 2
    assert said in " ".join(done.stderr.split())
