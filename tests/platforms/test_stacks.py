"""A stack that grows into other data ends the run, and no other stack does."""

from pathlib import Path

import pytest

DEEP_STACK = Path(__file__).parents[1] / "cases/firmware/deep_stack.c"
SMALL_RAM = ("-Wl,--defsym=__ram_size=144K",)

# Two tasks take turns, each with frames of DEPTH times 100 bytes or so in a stack of 2 KiB.
TASKS = r"""
    #include <stdint.h>
    #include <stdlib.h>
    typedef struct { uintptr_t registers[14]; } context;
    void swap(context* from, const context* to);
    __asm__("swap: .set at, 0\n"
            ".irp each, ra, sp, s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, s10, s11\n"
            "sw \\each, at(a0)\n lw \\each, at(a1)\n .set at, at + 4\n .endr\n ret");
    static context scheduler, tasks[2], *running;
    static _Alignas(16) char first[2048], second[2048];
    __attribute__((noipa)) static int descend(int depth) {
      volatile char frame[80] = {1};
      swap(running, &scheduler);
      return depth == 0 ? 0 : descend(depth - 1) + frame[0];
    }
    static void task(void) { for (;;) descend(DEPTH); }
    int main(void) {
      _Alignas(16) char own[2][2048];
      char* const stacks[] = {STACKS};
      for (int i = 0; i < 2; ++i)
        tasks[i] = (context){{(uintptr_t)task, (uintptr_t)stacks[i] + 2048}};
      for (int turn = 0; turn < 200; ++turn) swap(&scheduler, running = &tasks[turn % 2]);
    }
"""


def test_a_stack_that_reaches_the_heap_names_the_function(build_firmware, on_pqvp):
    elf = build_firmware(DEEP_STACK, flags=SMALL_RAM)
    run = on_pqvp(elf)
    assert (run.status, run.result["status"], run.output) == (1, "firmware_failure", "")
    assert run.result["firmware"]["symbol"].startswith("work")
    for said in ("stack overflow", "(work", "the heap", "(main+"):
        assert said in run.result["message"]
    unchecked = on_pqvp(elf, "--set", "workload.check_stack=false")
    assert (unchecked.status, unchecked.output.startswith("sum 51200")) == (0, False)


def test_the_limit_follows_the_heap_as_it_grows(build_firmware, on_pqvp):
    source = DEEP_STACK.read_text().replace(
        "int main(void) {", 'int main(void) { work(); puts("fits");'
    )
    run = on_pqvp(build_firmware(source, flags=SMALL_RAM))
    assert run.output == "fits\n"
    assert "stack overflow" in run.result["message"]


def test_a_stack_may_outgrow_its_share_where_nothing_lies(build_firmware, on_pqvp):
    run = on_pqvp(build_firmware(DEEP_STACK))
    assert (run.status, run.output) == (0, "sum 51200, should be 51200\n")


@pytest.mark.parametrize("stacks", ["first,second", "malloc(2048),malloc(2048)", "own[0],own[1]"])
def test_many_stacks_raise_no_alarm(build_firmware, on_pqvp, stacks):
    run = on_pqvp(build_firmware(TASKS, flags=(f"-DSTACKS={stacks}", "-DDEPTH=15")))
    assert run.status == 0, run.diagnostics


@pytest.mark.parametrize(("frame", "offset"), [(16, 0), (32, 0), (32, 16)])
def test_a_frame_that_ends_on_the_limit_does_not_hide_the_next(
    build_firmware, on_pqvp, frame, offset
):
    source = f"""
        _Alignas(32) char neighbour[64], own[256];
        int main(void) {{
          char* const top = (own > neighbour ? own : neighbour) + 64 - {offset};
          __asm__ volatile("mv t1, sp; mv sp, %0; .rept 6; addi sp, sp, -{frame}; .endr; mv sp, t1"
                           : : "r"(top) : "t1");
        }}"""
    assert "stack overflow" in on_pqvp(build_firmware(source)).result["message"]


@pytest.mark.parametrize(
    "carve",
    [
        "sub sp, sp, %0",
        "sub t0, sp, %0; mv sp, t0",
        "neg t0, %0; add t0, t0, sp; mv sp, t0",
        "mv t0, sp; sub t0, t0, %0; nop; andi t2, t0, -64; mv sp, t2",
    ],
    ids=["gcc", "clang", "clang_constant", "clang_aligned"],
)
def test_alloca_counts_and_can_overflow_however_it_is_compiled(build_firmware, on_pqvp, carve):
    def run(size):
        source = f"""int main(void) {{
            __asm__ volatile("mv t1, sp; {carve}; mv sp, t1" : : "r"({size}) : "t0", "t1", "t2");
        }}"""
        return on_pqvp(build_firmware(source, flags=SMALL_RAM)).result

    assert 20_000 <= run(20_000)["firmware"]["stack_bytes"] < 20_200
    assert "stack overflow" in run(144 << 10)["message"]


def test_a_task_that_outgrows_its_array_is_found(build_firmware, on_pqvp):
    run = on_pqvp(build_firmware(TASKS, flags=("-DSTACKS=first,second", "-DDEPTH=30")))
    assert "stack overflow" in run.result["message"]
    assert run.result["firmware"]["symbol"].startswith("descend")
