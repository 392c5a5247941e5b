"""The CPU's timing against counts made by hand, and what must not change it."""

import pytest

_EXIT = "li t0, 0x100000\nli t1, 0x5555\nsw t1, 0(t0)"
_PENALTIES = {"taken_branch": 5, "load_use": 7, "multiply": 11, "divide": 13, "memory_wait": 17}

# The code, and its cycles with those penalties.
_PIECES = {
    "addi a0, a0, 1": 1,
    "mul a0, a1, a1\nmulhu a0, a0, a0": 2 * 11,
    "div a0, a1, zero\nremu a0, a1, a1": 2 * 13,
    "bnez zero, 1f\n1:": 1,
    "beqz zero, 1f\n1:": 1 + 5,
    "j 1f\n1:": 1 + 5,
    "sw a0, 0(s0)": 1 + 17,
    "lw a0, 0(s0)\naddi a1, a1, 0": 1 + 17 + 1,
    "lw a0, 0(s0)\naddi a1, a0, 0": 1 + 17 + 7 + 1,
    "lw a0, 0(s0)\nsw a0, 4(s0)": 2 * (1 + 17) + 7,
    "lw zero, 0(s0)\nli a1, 0": 1 + 17 + 1,
    "lh a0, 1(s0)": 1 + 17,
    "lw a0, 2(s0)": 2 * (1 + 17),
    "slti zero, zero, 3\nslti zero, zero, 0": 0,
    # The trap, three instructions and mret.
    "ecall": (1 + 5) + 3 + (1 + 5),
    # To the bus's register, through the bus and back, and the instruction's own cycle.
    "lw a0, 0(s1)": 1 + 2 + 1,
}

# A timer interrupt, a job by interrupt and a polled one, with work in between.
_BUSY_PROGRAM = r"""
#include <stdio.h>
#include "pqvp.h"
static pqvp_accelerator device;
static uint8_t small[256], large[512], product[512];
static volatile uint32_t ticks, sum;
static void tick(void* context) {
  sum = sum * 31 + PQVP_CSR_READ(mepc) + PQVP_CSR_READ(mcycle) + PQVP_CSR_READ(minstret);
  if (++ticks < 40) pqvp_set_alarm(pqvp_after(7), tick, context);
}
int main(void) {
  const pqvp_io io = pqvp_interrupt_io(PQVP_ACC_BASE, PQVP_ACC_IRQ);
  pqvp_open(&device, &io);
  const pqvp_operands at = {(uint32_t)small, (uint32_t)large, 0, (uint32_t)product};
  const pqvp_job job = pqvp_multiply_job(&device, pqvp_ring_by_name("saber"), at, 0);
  const uint32_t before = PQVP_CSR_READ(mcycle);
  if (pqvp_run(&device, &job) != PQVP_OK) return 1;
  const uint32_t latency = PQVP_CSR_READ(mcycle) - before;
  pqvp_set_alarm(pqvp_after(3), tick, NULL);
  pqvp_start(&device, &job);
  uint32_t x = 1;
  while (ticks < 40) x = (x * 5 + (x >> 7)) / 3 ^ 0x9E3779B9;
  if (pqvp_wait(&device) != PQVP_OK) return 2;
  printf("%lu %lx %lx\n", latency, sum, x);
}
"""


def options(settings):
    return [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]


@pytest.fixture(scope="module")
def busy_program(build_firmware):
    return build_firmware(_BUSY_PROGRAM)


@pytest.fixture(scope="module")
def pieces(build_firmware):
    """Each piece is a function of the profile, and is followed by one nop."""
    labelled = (f"piece{i}:\n{code}\nnop" for i, code in enumerate(_PIECES))
    start = "_start:\nla t0, handler\ncsrw mtvec, t0\nli s0, 0x80001000\nli s1, 0x100000"
    handler = "handler:\ncsrr t0, mepc\naddi t0, t0, 4\ncsrw mepc, t0\nmret"
    return build_firmware(
        "\n".join([".globl _start", start, *labelled, "end:", _EXIT, handler]), bare=True
    )


def cycles_by_function(result):
    return {entry["function"]: entry["cycles"] for entry in result["firmware"]["profile"]}


def cycles_by_piece(result):
    spent = cycles_by_function(result)
    return {code: spent[f"piece{i}"] - 1 for i, code in enumerate(_PIECES)}


@pytest.mark.parametrize("more", [{}, {"simulation.quantum": "0ns"}, {"ram.dmi": "false"}])
def test_each_kind_of_instruction_takes_its_stated_cycles(pieces, on_pqvp, more):
    settings = {f"cpu.{name}": value for name, value in _PENALTIES.items()}
    result = on_pqvp(pieces, *options(settings | more | {"ram.latency": 50})).result
    spent = cycles_by_function(result)
    measured = cycles_by_piece(result)
    measured["ecall"] += spent["handler"]
    assert measured == _PIECES
    assert sum(spent.values()) == result["devices"]["cpu"]["cycles"] == result["time_ns"] / 4


@pytest.mark.parametrize(
    ("settings", "cycles"),
    [
        ({"cpu.timing": "ibex-small"}, (3 + 4, 2 * 38, 3, 2, 2, 2 + 1)),
        ({"cpu.timing": "ibex-maxperf"}, (1 + 2, 2 * 38, 2, 2, 1, 1 + 1 + 1)),
        ({"cpu.timing": "ibex-maxperf", "cpu.taken_branch": 2}, (1 + 2, 2 * 38, 3, 2, 1, 3)),
    ],
)
def test_a_named_timing_has_its_manual_s_cycles_unless_overridden(
    pieces, on_pqvp, settings, cycles
):
    spent = cycles_by_piece(on_pqvp(pieces, *options(settings | {"cpu.port": "private"})).result)
    starts = ("mul", "div", "beqz", "j ", "sw", "lw a0, 0(s0)\naddi a1, a0")
    assert tuple(spent[code] for code in _PIECES if code.startswith(starts)) == cycles


def test_ibex_takes_two_cycles_for_a_rotation(build_firmware, on_pqvp):
    # rol, ror and rori, from and to a0.
    source = r"""int main(void) { __asm__(".word 0x60a51533, 0x60a55533, 0x60155513" ::: "a0"); }"""
    elf = build_firmware(source)
    ibex = {"cpu.timing": "ibex-small", "cpu.port": "private"}
    named, quick = (
        on_pqvp(elf, *options(ibex | more)).result["devices"]["cpu"]["cycles"]
        for more in ({}, {"cpu.rotate": 1})
    )
    assert named - quick == 3


@pytest.mark.parametrize("latency", [0, 9])
def test_a_shared_port_takes_the_bus_s_time(pieces, on_pqvp, latency):
    settings = {"cpu.port": "shared", "ram.latency": latency, "simulation.check_protocol": "on"}
    result = on_pqvp(pieces, *options(settings)).result
    spent = cycles_by_piece(result)
    assert spent["sw a0, 0(s0)"] == spent["lh a0, 1(s0)"] == latency + 4
    assert spent["lw a0, 0(s1)"] == 4
    cpu = result["devices"]["cpu"]
    assert (cpu["bytes_written"], cpu["bursts_written"]) == (12, 3)
    assert result["bus"]["read_beats"] == cpu["bursts_read"] == 8


def test_only_a_shared_port_feels_other_masters(busy_program, on_pqvp):
    def printing_cycles(port, load):
        settings = {"cpu.port": port, "traffic.load": load, "simulation.check_protocol": "on"}
        run = on_pqvp(busy_program, *options(settings))
        assert run.status == 0, run.diagnostics
        return cycles_by_function(run.result)["pqvp_open"]

    assert printing_cycles("private", 0.6) == printing_cycles("private", 0)
    assert printing_cycles("shared", 0.6) > 1.2 * printing_cycles("shared", 0)


@pytest.mark.parametrize(
    "base",
    [
        {},
        {"cpu.port": "private"},
        {"cpu.port": "shared", "traffic.load": 0.3},
        {"cpu.port": "private", "cpu.clock": "core", "clocks.core": "333MHz", "acc.clock": "sys"},
        {"cpu.clock": "core", "clocks.core": "333MHz", "cpu.dcache": 512, "cpu.icache": 512},
        {"cpu.write_policy": "through", "ram.standard": "lpddr4-3200", "bus.topology": "crossbar"},
    ],
    ids=["cached", "private", "loaded", "own_clock", "small_caches", "dram"],
)
def test_nothing_depends_on_the_quantum_on_dmi_or_on_the_fidelity(busy_program, on_pqvp, base):
    def outcome(fidelity, settings):
        run = on_pqvp(busy_program, "--fidelity", fidelity, *options(base | settings))
        assert run.status == 0, run.diagnostics
        return (
            run.output,
            run.result["time_ns"],
            run.result["firmware"],
            run.result["devices"]["cpu"],
        )

    expected = outcome("at", {})
    assert expected[3]["interrupts"] >= 41
    for quantum in ("10ns", "1us", "1ms"):
        assert outcome("at", {"simulation.quantum": quantum}) == expected
    assert outcome("at", {"ram.dmi": "false"}) == expected
    assert outcome("rtl", {"simulation.quantum": "1ms"}) == expected
    loose = outcome("lt", {})
    assert loose == expected or base.get("cpu.port") != "private"
    for change in ({"simulation.quantum": "10ns"}, {"ram.dmi": "false"}):
        assert outcome("lt", change) == loose


@pytest.mark.parametrize(
    "base",
    [
        {},
        {"cpu.port": "private"},
        {"cpu.write_policy": "through", "ram.standard": "ddr4-2400", "bus.topology": "crossbar"},
        {"simulation.max_time": "123457ns"},
    ],
    ids=["cached", "private", "dram", "cut_short"],
)
def test_running_ahead_of_traffic_changes_nothing(busy_program, on_pqvp, base):
    def outcome(settings):
        run = on_pqvp(busy_program, *options(base | {"traffic.load": 0.3} | settings))
        assert run.result["devices"]["traffic"]["bursts_read"] > 100
        keys = ("status", "time_ns", "firmware", "devices", "bus")
        return run.output, [run.result[key] for key in keys]

    # Where a burst might fail the CPU stops for each, and with no quantum the bus does too.
    in_step = outcome({"bus.error_at": 0x7000_0000, "simulation.quantum": "0ns"})
    assert outcome({}) == outcome({"simulation.quantum": "1s"}) == in_step


def test_the_stack_s_depth_is_that_of_the_deepest_call(build_firmware, on_pqvp):
    program = f"""
        .globl _start
        _start: la sp, _start + 0x10010
        li a0, 9
        call descend
        li a0, 2
        call descend
        {_EXIT}
        descend: addi sp, sp, -48
        sw ra, 0(sp)
        addi a0, a0, -1
        beqz a0, 1f
        call descend
        1: lw ra, 0(sp)
        addi sp, sp, 48
        ret
    """
    run = on_pqvp(build_firmware(program, bare=True), "--profile")
    assert run.result["firmware"]["stack_bytes"] == 9 * 48
    assert run.result["firmware"]["profile"][0]["function"] == "descend"
    assert "The stack reached 432 bytes" in run.diagnostics
    assert run.output == ""
