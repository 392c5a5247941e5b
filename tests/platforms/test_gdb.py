"""Stock gdb-multiarch against `pqvp run --gdb`."""

import contextlib
import hashlib
import json
import os
import re
import select
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("gdb-multiarch"), reason="needs gdb-multiarch")

SOURCES = Path(__file__).parent / "gdb"
EXAMPLES = Path(__file__).parents[2] / "platforms/firmware/examples"
CASES = Path(__file__).parents[1] / "cases/firmware"
DEBUG = ("-O0", "-g")
PATIENCE_S = 60


class Child:
    """A process whose output, stdout and stderr together, is read as it comes."""

    def __init__(self, *command):
        self.process = subprocess.Popen(
            [str(word) for word in command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            start_new_session=True,
        )
        self._unread = ""

    def _read(self):
        assert select.select([self.process.stdout], [], [], PATIENCE_S)[0], self._unread
        more = self.process.stdout.read(65536)
        self._unread += more.decode(errors="replace")
        return bool(more)

    def until(self, pattern):
        """Gives the match, which begins with all the output before it."""
        while not (match := re.match(rf"(?s)(.*?){pattern}", self._unread)):
            assert self._read(), f"it ended without {pattern!r}:\n{self._unread}"
        self._unread = self._unread[match.end() :]
        return match

    def finish(self):
        """Gives the exit status and the rest of the output."""
        while self._read():
            pass
        return self.process.wait(PATIENCE_S), self._unread

    def close(self):
        with self.process:
            if self.process.poll() is None:
                os.killpg(self.process.pid, signal.SIGKILL)


class Gdb(Child):
    """`gdb("break main", "continue")` gives what those commands print."""

    def __init__(self, *files):
        settings = ("confirm off", "width 0", "height 0", "prompt", f"remotetimeout {PATIENCE_S}")
        super().__init__("gdb-multiarch", "-nx", "-q", *(f"-iex=set {s}" for s in settings), *files)

    def begin(self, *commands):
        self.process.stdin.write("\n".join([*commands, r"echo <done>\n", ""]).encode())

    def end(self):
        return self.until("<done>\n")[1]

    def __call__(self, *commands):
        self.begin(*commands)
        return self.end()

    def value(self, expression):
        return int(self(f"output/u {expression}"))

    def line(self):
        """The source line at pc."""
        return self("frame").splitlines()[-1]


def figures(file):
    result = json.loads(file.read_text())
    return {key: result[key] for key in ("time_ns", "devices", "firmware")}


@pytest.fixture(scope="module")
def program(build_firmware):
    return build_firmware(SOURCES / "program.c", flags=DEBUG)


@pytest.fixture(scope="module")
def interrupts(build_firmware):
    return build_firmware(SOURCES / "interrupts.c", flags=DEBUG)


@pytest.fixture(scope="module")
def scenes(build_firmware):
    return build_firmware(SOURCES / "scenes.c", flags=DEBUG)


@pytest.fixture(scope="module")
def product(build_firmware):
    return build_firmware(EXAMPLES / "product_interrupt.c", EXAMPLES / "product.c")


@pytest.fixture
def debug():
    """`debug(elf, *options)` gives a GDB that has attached at the entry point, and the run."""
    with contextlib.ExitStack() as children:

        def start(elf, *options, symbols=True):
            command = (sys.executable, "-m", "pqvp", "run", "xnet", "--elf", elf, "--gdb", 0)
            run = children.enter_context(contextlib.closing(Child(*command, *options)))
            gdb = children.enter_context(contextlib.closing(Gdb(*([elf] if symbols else []))))
            port = run.until(r"Waiting for GDB on 127\.0\.0\.1:(\d+)\n")[2]
            greeting = gdb(f"target remote 127.0.0.1:{port}")
            assert not symbols or "warning" not in greeting
            return gdb, run

        yield start


@pytest.fixture
def stage(debug, scenes):
    """As `debug`, halted in `main` of scenes.c, which is about to call the named function."""

    def start(scene):
        gdb, run = debug(scenes)
        gdb("tbreak main", "continue", f"set var scene = {scene}")
        return gdb, run

    return start


def test_attaching_with_no_file_finds_rv32_and_the_csrs(debug, program):
    gdb, _ = debug(program, symbols=False)
    assert "riscv:rv32" in gdb("show architecture")
    assert gdb.value("$pc") == 0x8000_0000
    assert [gdb.value(csr) for csr in ("$mcause", "$mepc", "$mip")] == [0, 0, 0]
    assert re.search(r"RV32ACIMU", gdb("info registers misa"))
    listing = gdb("info registers csr")
    assert all(name in listing for name in ("minstret", "mcounteren", "pmpcfg3", "pmpaddr15"))
    assert "Machine" in gdb("info registers priv")
    assert "User" in gdb("set $priv = 0", "maintenance flush register-cache", "info registers priv")
    assert "Could not" not in listing


def test_break_step_next_and_finish(debug, program):
    gdb, run = debug(program)
    assert "Breakpoint 1, main" in gdb("break main", "continue")
    assert "/* loop */" in gdb("next")
    assert "scale (value=1)" in gdb("step")
    assert "scale's last" in gdb("next")
    assert re.search(r"#1 .* main", gdb("backtrace"))
    assert "Value returned is $1 = 3" in gdb("finish")
    assert "scale (value=3)" in gdb("hbreak scale if value == 3", "continue")
    retired = gdb.value("$minstret")
    gdb("stepi 3", "delete")
    assert gdb.value("$minstret") == retired + 3
    assert gdb.value("scale(14)") == 42
    assert "exited normally" in gdb("continue")
    status, output = run.finish()
    assert (status, "total 118\n" in output) == (0, True)


def test_writes_reach_the_program_and_its_exit_code_reaches_gdb(debug, program):
    gdb, run = debug(program)
    gdb("break scale", "continue", "delete", "set var status = 7", "finish", "set $a0 = 1000")
    assert "exited with code 07" in gdb("continue")
    status, output = run.finish()
    assert (status, "total 1115\n" in output) == (1, True)


def test_csrs_take_what_is_legal(debug, program):
    gdb, _ = debug(program)
    gdb("set $mscratch = 0xdeadbeef", "set $mepc = 0x80000003", "stepi")
    assert gdb.value("$mscratch") == 0xDEADBEEF
    assert gdb.value("$mepc") == 0x8000_0002
    assert "Could not write" in gdb("set $mhartid = 1")


def test_load_moves_every_byte_value_and_changed_code_runs(debug, program, build_firmware):
    changed = build_firmware(SOURCES / "program.c", flags=(*DEBUG, "-DFACTOR=4"))
    gdb, run = debug(program)
    # The old `scale` has run by now, so the CPU has it decoded.
    gdb("break scale", "continue", "finish", "delete", "set var *(char*)&every_byte[125] = 0")
    assert "MIS-MATCHED" in gdb("compare-sections -r")
    for elf in (program, changed):
        compared = gdb(f'file "{elf}"', "load", "compare-sections")
        assert "matched" in compared
        assert "MIS-MATCHED" not in compared
        shown = gdb("set print elements 256", "output/u every_byte")
        assert [int(n) for n in re.findall(r"\d+", shown)] == list(range(256))
    assert "exited normally" in gdb("continue")
    assert "total 124\n" in run.finish()[1]


def test_watching_a_large_array_stops_once_with_both_values(debug, program):
    gdb, _ = debug(program, "--set", "ram.dmi=true")
    assert "Hardware watchpoint" in gdb("break main", "continue", "watch array")
    stop = gdb("set print elements 512", "continue")
    assert "Old value = '\\000' <repeats 511 times>" in stop
    assert "New value = '\\000' <repeats 300 times>, \"*\"" in stop
    assert "/* loop */" in gdb.line()
    assert "exited normally" in gdb("continue")


def test_read_and_access_watchpoints(debug, program):
    gdb, _ = debug(program)
    assert "Value = 42" in gdb("break main", "continue", "rwatch every_byte[42]", "continue")
    assert "Value = 100" in gdb("delete", "awatch total", "continue")
    assert "Old value = 100\nNew value = 103" in gdb("continue")


def test_examining_devices_changes_neither_them_nor_time(stage):
    gdb, run = stage("leave_an_interrupt_pending")
    gdb("break ready", "continue")
    cycle = gdb.value("$mcycle")
    # The accelerator's first registers with its status, UART IIR, the PLIC's claim, mtime, a hole.
    looks = ("8wx 0x40000000", "bx 0x10000002", "wx 0x0c200004", "gx 0x0200bff8", "wx 0x50000000")
    first, second = ([gdb(f"x/{look}") for look in looks] for _ in range(2))
    assert first == second
    assert ["Cannot access memory" in seen for seen in first] == [False] * 4 + [True]
    assert int(first[1].split()[-1], 16) & 0xF == 2
    assert int(first[2].split()[-1], 16) == 10
    gdb("maintenance flush register-cache")
    assert gdb.value("$mcycle") == cycle
    gdb("continue")
    assert "claimed 10\n" in run.finish()[1]


@pytest.mark.parametrize("scene", ["sleep_for_ever", "sleep_for_a_day", "count_for_ever"])
def test_ctrl_c_stops_within_a_second(stage, scene):
    gdb, run = stage(scene)
    gdb.begin("continue")
    run.until("waiting\n")
    if scene == "sleep_for_ever":
        run.until("press Ctrl-C in GDB")
    asked = time.monotonic()
    gdb.process.send_signal(signal.SIGINT)
    assert "SIGINT" in gdb.end()
    assert time.monotonic() - asked < 1
    assert scene in gdb("backtrace")


def test_stepi_follows_a_trap_and_its_return(stage):
    gdb, _ = stage("trap_and_return")
    gdb("break *call_site", "continue", "stepi")
    assert gdb.value("$pc") == gdb.value("&skipping_handler")
    assert gdb.value("$mcause") == 11
    gdb("stepi 4")
    assert gdb.value("$pc") == gdb.value("&after_call")


def test_ebreak_stops_and_the_program_can_go_on(stage):
    gdb, run = stage("break_twice")
    assert "SIGTRAP" in gdb("continue")
    first = gdb.value("$pc")
    assert "SIGTRAP" in gdb("continue")
    assert gdb.value("$pc") == first + 2
    gdb("stepi")
    assert gdb.value("$pc") == first + 6
    assert "exited normally" in gdb("continue")
    assert "went on\n" in run.finish()[1]


def test_a_trap_loop_halts_with_its_cause(stage):
    gdb, run = stage("fault_in_the_handler")
    stop = gdb("continue")
    assert re.search(r"trap loop after .*fault_in_the_handler", stop)
    assert "SIGILL" in stop
    assert gdb.value("$pc") == gdb.value("&bad_handler")
    gdb("detach")
    assert run.finish()[0] == 3


def test_reset_starts_the_program_anew_and_keeps_breakpoints(debug, program):
    gdb, run = debug(program)
    gdb("break scale", "continue", "continue", "set var *(char*)&every_byte[42] = 0")
    assert "monitor reset" in gdb("monitor help")
    assert "pc is 0x80000000" in gdb("monitor reset")
    assert "scale (value=1)" in gdb("continue")
    assert (gdb.value("total"), gdb.value("array[300]")) == (100, 42)
    gdb("monitor reset", "maintenance flush register-cache")
    assert gdb.value("$pc") == gdb.value("&_start")
    gdb("delete", "continue")
    assert run.finish()[1].count("total 118\n") == 1


@pytest.mark.parametrize("leave", ["detach", "disconnect", "quit", "crash"])
def test_the_program_runs_on_when_gdb_leaves(debug, program, leave):
    gdb, run = debug(program)
    gdb("set breakpoint always-inserted on", "break scale", "continue", "watch total")
    if leave == "crash":
        gdb.close()
    else:
        gdb.begin(leave)
    status, output = run.finish()
    assert (status, "total 118\n" in output) == (0, True)


def test_kill_ends_the_run_as_a_failure(debug, program):
    gdb, run = debug(program)
    assert "killed" in gdb("break scale", "continue", "kill")
    status, output = run.finish()
    assert (status, "total 118" in output) == (1, False)


def test_a_port_in_use_is_refused(pqvp, program):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = pqvp("run", "xnet", "--elf", program, "--gdb", taken.getsockname()[1])
    assert done.returncode == 2
    assert "0 for any free one" in " ".join(done.stderr.split())


def test_time_stands_still_under_the_debugger(debug, pqvp, interrupts, tmp_path):
    plain = pqvp("run", "xnet", "--elf", interrupts, "--json", tmp_path / "plain.json")
    assert plain.returncode == 0, plain.stderr

    gdb, run = debug(interrupts, "--json", tmp_path / "debugged.json")
    gdb("break work", "continue", "stepi 700")
    assert gdb.value("ticks") > 0, "no interrupt has met a step"
    assert "work ()" in gdb("frame")
    assert "work ()" in gdb("tbreak tick", "continue", "backtrace")
    assert "New value" in gdb("watch rounds", "continue 20", "continue", "delete")
    gdb("watch ticks", "continue", "next 3", "delete", "tbreak pqvp_sleep", "continue", "step 30")
    assert "exited normally" in gdb("continue")

    assert re.search(r"\d+ rounds, trace \w+\n", plain.stdout)[0] in run.finish()[1]
    assert figures(tmp_path / "debugged.json") == figures(tmp_path / "plain.json")


@pytest.mark.parametrize("fidelity", ["lt", "at", "rtl"])
def test_an_accelerator_stands_still_too(debug, pqvp, product, fidelity, tmp_path):
    options = ("--fidelity", fidelity, "--json")
    plain = pqvp("run", "xnet", "--elf", product, *options, tmp_path / "plain.json")
    assert plain.returncode == 0, plain.stderr

    gdb, run = debug(product, *options, tmp_path / "debugged.json")
    assert "pqvp_idle_until (" in gdb("break pqvp_idle_until", "continue")
    gdb("x/16wx 0x40000000", "stepi 5", "delete")
    assert "pqvp_plic_serve (" in gdb("break pqvp_plic_serve", "continue")
    assert "exited normally" in gdb("delete", "continue")
    assert run.finish()[0] == 0
    assert figures(tmp_path / "debugged.json") == figures(tmp_path / "plain.json")


def test_strict_misuse_halts_and_still_fails_the_run(debug, build_firmware):
    source = "int main(void) { *(volatile int*)0x40000000 = 1; return 0; }"
    gdb, run = debug(build_firmware(source), "--strict")
    stop = gdb("continue")
    assert "read-only" in stop
    assert "SIGABRT" in stop
    assert "exited with code 01" in gdb("continue")
    assert run.finish()[0] == 1


@pytest.mark.parametrize(
    ("fidelity", "port"), [("lt", "cached"), ("lt", "private"), ("at", "shared"), ("rtl", "cached")]
)
def test_a_watchpoint_names_the_dma_that_writes(debug, build_firmware, fidelity, port):
    settings = ("keccak.enabled=true", f"keccak.fidelity={fidelity}", f"cpu.port={port}")
    elf = build_firmware(Path(__file__).parent / "firmware/drivers/bad_driver.c", flags=DEBUG)
    gdb, _ = debug(elf, *(f"--set={setting}" for setting in settings))
    gdb("tbreak main", "continue", "watch out.canary")
    stop = gdb("continue")
    assert "The DMA of keccak writes" in stop
    assert f"Old value = {0xC0FFEE}" in stop
    spilt = int.from_bytes(hashlib.shake_256(b"abc").digest(36)[32:], "little")
    assert f"New value = {spilt}" in stop
    assert "shake (" in gdb("backtrace 1")


def test_a_stack_overflow_halts_and_still_fails_the_run(debug, build_firmware):
    gdb, run = debug(build_firmware(CASES / "deep_stack.c", flags=["-Wl,--defsym=__ram_size=144K"]))
    assert "stack overflow" in gdb("continue")
    assert re.search(r"(?s)work \(.*main \(", gdb("backtrace"))
    assert "exited with code 01" in gdb("continue")
    assert run.finish()[0] == 1


def test_a_breakpoint_on_a_semihosting_call_loses_nothing(debug, build_semihosted):
    gdb, run = debug(build_semihosted('#include <stdio.h>\nint main(void) { puts("hello"); }'))
    gdb("break *sys_semihost+4")
    for _ in range(2):
        assert "Breakpoint 1" in gdb("continue")
    assert "exited normally" in gdb("ignore 1 100", "continue")
    assert "hello\n" in run.finish()[1]


def test_openocd_s_usual_commands_work(debug, program):
    gdb, _ = debug(program)
    entry = gdb.value("$pc")
    gdb("tbreak main", "continue")
    assert not gdb("monitor halt").strip()
    assert "error" not in gdb("monitor reset init", "maintenance flush register-cache").lower()
    assert gdb.value("$pc") == entry
