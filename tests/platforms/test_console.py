"""Firmware's input from a file, a pipe and a terminal, and its output by tohost."""

import contextlib
import json
import os
import select
import signal
import subprocess
import sys
import termios
import time
from pathlib import Path

import pytest

CASES = Path(__file__).parents[1] / "cases/firmware"
PATIENCE_S = 60

POLLS = """
    #include <stdio.h>
    int main(void) {
      printf("> ");
      for (int c; (c = getchar()) != EOF && c != '.';) putchar(c ^ 32);
    }
"""
SLEEPS = """
    #include "pqvp.h"
    static volatile int done;
    static void on_byte(char c) { c == '.' ? (void)(done = 1) : pqvp_uart_put(c ^ 32); }
    int main(void) {
      pqvp_uart_print("> ");
      pqvp_interrupts_off();
      pqvp_uart_on_receive(on_byte);
      while (!done) {
        pqvp_wfi();
        pqvp_interrupts_restore(true);
        pqvp_interrupts_off();
      }
    }
"""


@pytest.fixture(scope="module")
def echoes(build_firmware, build_semihosted):
    """Each prompts, and then changes the case of what it receives, up to a full stop."""
    return {
        "polls": build_firmware(POLLS),
        "sleeps": build_firmware(SLEEPS),
        "semihosted": build_semihosted(POLLS),
    }


@contextlib.contextmanager
def running(elf, stdin, *options, command="run"):
    words = [sys.executable, "-m", "pqvp", command, "xnet", "--elf", elf, *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(
        map(str, words),
        stdin=stdin,
        start_new_session=True,
        # A shell's background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    ) as run:
        try:
            yield run
        finally:
            run.kill()


def expect(run, text):
    for byte in text:
        assert select.select([run.stdout], [], [], PATIENCE_S)[0]
        assert run.stdout.read(1) == bytes([byte])


@pytest.fixture
def pipe():
    ends = os.pipe()
    with os.fdopen(ends[0], "rb", 0) as reader, os.fdopen(ends[1], "wb", 0) as writer:
        yield reader, writer


@pytest.fixture
def terminal():
    keyboard, device = os.openpty()
    yield keyboard, device
    os.close(keyboard)
    os.close(device)


@pytest.mark.parametrize("way", ["polls", "sleeps", "semihosted"])
def test_a_slow_pipe_gives_the_same_run_as_a_file(echoes, on_pqvp, pipe, tmp_path, way):
    reader, writer = pipe
    (tmp_path / "typed").write_text("ab.")
    from_file = on_pqvp(echoes[way], "--set", f"workload.stdin={tmp_path / 'typed'}")
    assert (from_file.status, from_file.output) == (0, "> AB")

    with running(echoes[way], reader, "--json", tmp_path / "piped.json") as run:
        for answer, key in ((b"> ", b"a"), (b"A", b"b"), (b"B", b".rest")):
            expect(run, answer)
            time.sleep(0.1)
            writer.write(key)
        assert run.wait(PATIENCE_S) == 0
    piped = json.loads((tmp_path / "piped.json").read_text())
    for key in ("time_ns", "workload", "devices"):
        assert piped[key] == from_file.result[key]
    assert reader.read(9) == b"rest"


def test_a_program_that_only_prints_leaves_its_input_alone(build_firmware, pipe):
    reader, writer = pipe
    elf = build_firmware('#include <stdio.h>\nint main(void) { puts("nothing but output"); }')
    for waiting in (b"", b"kept"):
        writer.write(waiting)
        with running(elf, reader) as run:
            assert run.wait(PATIENCE_S) == 0
    assert reader.read(9) == b"kept"


def test_a_driver_that_hides_its_test_of_the_status_still_receives(build_firmware, pipe):
    reader, writer = pipe
    writer.write(b"\0")
    elf = build_firmware("""
        __attribute__((noipa)) static int get(int at) { return ((volatile char*)0x10000000)[at]; }
        int main(void) { while (!(get(5) & 1)) {} return get(0); }
    """)
    with running(elf, reader, "--max-time", "1ms") as run:
        assert run.wait(PATIENCE_S) == 0


def test_only_run_takes_standard_input(echoes, pipe):
    reader, writer = pipe
    writer.write(b"a.")
    settings = {"workload.elf": str(echoes["polls"])}
    script = f"import pqvp; pqvp.run('xnet', {settings}, workload='firmware')"
    subprocess.run([sys.executable, "-c", script], stdin=reader, check=True, timeout=PATIENCE_S)
    with running(echoes["polls"], reader, "--fidelity", "lt,at", command="compare") as run:
        assert run.wait(PATIENCE_S) == 0, run.stderr.read()
    writer.close()
    assert reader.read(9) == b"a."


def test_the_wall_clock_ends_a_wait_for_a_pipe(echoes, pipe):
    with running(echoes["polls"], pipe[0], "--max-wall-time", "0.2s") as run:
        assert run.wait(PATIENCE_S) == 3
        assert b"waiting for standard input" in run.stderr.read()


@pytest.mark.parametrize(
    ("way", "ending"),
    [("polls", None), ("sleeps", None), ("sleeps", signal.SIGINT), ("polls", signal.SIGKILL)],
)
def test_a_terminal_passes_each_key_and_is_restored(echoes, terminal, way, ending):
    keyboard, device = terminal
    usual = termios.tcgetattr(device)
    with running(echoes[way], device, "--set", "simulation.job_timeout=100000") as run:
        expect(run, b"> ")
        time.sleep(0.1)  # far longer than that timeout
        os.write(keyboard, b"a")
        expect(run, b"A")
        assert termios.tcgetattr(device) != usual
        if ending:
            os.killpg(run.pid, ending)
        else:
            os.write(keyboard, b".")
        run.communicate(timeout=PATIENCE_S)
        assert (run.returncode == 0) == (ending is None)
    assert termios.tcgetattr(device) == usual


def test_input_comes_at_the_line_s_rate_once_that_is_set(build_semihosted, on_pqvp, tmp_path):
    (tmp_path / "typed").write_bytes(bytes(100))
    # 100 bytes take 8.7 ms at 115200 baud, which these polls outlast.
    elf = build_semihosted((CASES / "uart_drain.c").read_text().replace("2000000", "200000"))
    run = on_pqvp(elf, "--set", f"workload.stdin={tmp_path / 'typed'}")
    assert run.output == "dropped as stale 0, received 100\n"


def test_the_end_of_the_input_ends_the_run(
    build_firmware, build_semihosted, echoes, on_pqvp, tmp_path
):
    (tmp_path / "typed").write_text("abc")
    typed = ("--set", f"workload.stdin={tmp_path / 'typed'}")
    assert on_pqvp(build_firmware(CASES / "read_to_end.c"), *typed).output == "3 bytes\n"
    for elf in (build_semihosted((CASES / "read_to_end.c").read_text()), echoes["sleeps"]):
        run = on_pqvp(elf, *typed)
        assert run.result["status"] == "hang"
        assert "input ran out" in run.result["message"]


def test_tohost_prints_a_character_and_then_exits(build_firmware, on_pqvp):
    run = on_pqvp(build_firmware(CASES / "tohost_print.S", bare=True))
    assert (run.output, run.result["firmware"]["exit_code"]) == ("A", 3)


def test_tohost_serves_write_and_a_command_whose_high_word_comes_first(build_firmware, on_pqvp):
    elf = build_firmware("""
        #include <stdint.h>
        volatile uint64_t tohost, fromhost;
        int main(void) {
          static volatile uint64_t call[4];
          call[0] = 64, call[1] = 1, call[2] = (uintptr_t) "write", call[3] = 4;
          tohost = (uintptr_t)call;
          while (fromhost == 0) {}
          ((volatile uint32_t*)&tohost)[1] = 0x01010000;
          ((volatile uint32_t*)&tohost)[0] = 'e';
          while (tohost != 0) {}
          tohost = call[0] << 1 | 1;
          for (;;) {}
        }
    """)
    run = on_pqvp(elf)
    assert (run.output, run.result["firmware"]["exit_code"]) == ("write", 4)
