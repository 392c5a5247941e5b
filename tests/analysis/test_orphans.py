"""However pqvp ends, its simulators and their tools end too."""

import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

from pqvp.base import locations

PQVP = [sys.executable, "-m", "pqvp"]
BLOCK = Path(__file__).parents[1] / "released/rtl/platform.yaml"
PATIENCE_S = 60
# Each runs for hours, and prints nothing that a closed pipe could stop.
LONG = {"workload.jobs": 1_000_000, "ram.latency": 1000, "traffic.load": 0.9}
WRAPPERS = {
    "shell": '#!/bin/sh\n(cat | timeout 600 "$REAL_SIM" "$@")\nexit $?\n',
    "closes descriptors": f"#!{sys.executable}\nimport os, subprocess, sys\n"
    "sys.exit(subprocess.call([os.environ['REAL_SIM'], *sys.argv[1:]]))\n",
}
STUCK_TOOL = "#!/bin/sh\ntrap '' TERM HUP INT\n(sleep 600; exit)\n"


def descendants(pid):
    for task in Path(f"/proc/{pid}/task").glob("*"):
        for child in (task / "children").read_text().split():
            yield int(child)
            yield from descendants(child)


def command_line(pid):
    return Path(f"/proc/{pid}/cmdline").read_text().replace("\0", " ")


class Family:
    """A process, and a descriptor for each that it starts, since an id may be used again."""

    def __init__(self, command, env, cwd):
        variables = os.environ | {"TMPDIR": cwd} | env
        self.process = subprocess.Popen(command, env=variables, cwd=cwd, stdin=subprocess.DEVNULL)
        self._members = {}

    def wait_for(self, words, count=1):
        """Until so many processes have these words in their command lines. Gives one of them."""
        deadline = time.monotonic() + PATIENCE_S
        while True:
            assert self.process.poll() is None
            assert time.monotonic() < deadline
            with suppress(OSError):
                pids = list(descendants(self.process.pid))
                for pid in set(pids) - set(self._members):
                    self._members[pid] = os.pidfd_open(pid)
                if len(found := [pid for pid in pids if words in command_line(pid)]) >= count:
                    return found[-1]
            time.sleep(0.02)

    def survivors(self):
        self.process.wait(PATIENCE_S)
        deadline = time.monotonic() + PATIENCE_S / 4
        return [
            command_line(pid)
            for pid, member in self._members.items()
            if not select.select([member], [], [], max(0, deadline - time.monotonic()))[0]
        ]

    def close(self):
        self.process.kill()
        self.process.wait()
        for member in self._members.values():
            with suppress(ProcessLookupError):
                signal.pidfd_send_signal(member, signal.SIGKILL)
            os.close(member)


@pytest.fixture
def start(tmp_path):
    families = []

    def begin(*command, env=None):
        families.append(Family(command, env or {}, tmp_path))
        return families[-1]

    yield begin
    for family in families:
        family.close()


@pytest.fixture
def script(platform):
    def write(text, name):
        path = platform(text, f"bin/{name}")
        path.chmod(0o755)
        return path

    return write


@pytest.fixture
def stuck_verilator(script, tmp_path):
    folder = script(STUCK_TOOL, "verilator").parent
    return {"PATH": f"{folder}:{os.environ['PATH']}", "PQVP_CACHE": tmp_path / "cache"}


@pytest.fixture(scope="module")
def endless(build_firmware):
    return build_firmware(".globl _start\n_start: addi a0, a0, 1\nj _start", bare=True)


def simulating():
    return f"{locations.simulator()} run"


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGHUP], ids=lambda each: each.name)
def test_endless_firmware_ends_with_the_command(start, endless, number):
    family = start("env", "--default-signal=HUP", *PQVP, "run", "xnet", "--elf", endless)
    family.wait_for(simulating())
    family.process.send_signal(number)
    assert family.survivors() == []


def test_a_hangup_that_the_user_ignores_ends_nothing(start, endless):
    family = start("env", "--ignore-signal=HUP", *PQVP, "run", "xnet", "--elf", endless)
    family.wait_for(simulating())
    family.process.send_signal(signal.SIGHUP)
    family.process.terminate()
    assert family.process.wait() == 128 + signal.SIGTERM


def test_the_simulator_shares_the_commands_terminal(start, endless):
    family = start(*PQVP, "run", "xnet", "--elf", endless)
    assert os.getpgid(family.wait_for(simulating())) == os.getpgid(family.process.pid)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM], ids=lambda each: each.name)
@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_a_simulator_behind_a_wrapper_ends(start, script, endless, tmp_path, wrapper, number):
    env = {"PQVP_SIM": script(WRAPPERS[wrapper], "sim"), "REAL_SIM": locations.simulator()}
    family = start(*PQVP, "run", "xnet", "--elf", endless, "--gdb", "0", "--trace", ".", env=env)
    while not (tmp_path / "timeline.pftrace").exists():  # Until it has read its configuration.
        family.wait_for(simulating())
    family.wait_for(simulating())
    family.process.send_signal(number)
    assert family.survivors() == []


def test_the_simulators_of_a_sweeps_threads_end_with_the_python_that_called(start):
    study = {"platform": "xnet", "set": LONG, "axes": {"acc.beta": [1, 2]}}
    family = start(sys.executable, "-c", f"import pqvp; pqvp.sweep({study}, jobs=2)")
    family.wait_for(simulating(), count=2)
    family.process.kill()
    assert family.survivors() == []


def test_a_build_ends_with_the_command(start, stuck_verilator):
    family = start(*PQVP, "run", BLOCK, env=stuck_verilator)
    family.wait_for("sleep 600")
    family.process.kill()
    assert family.survivors() == []


def test_a_build_ends_with_its_points_timeout(start, stuck_verilator, platform):
    study = platform(f"platform: {BLOCK}\ntimeout: 2 s\n", "study.yaml")
    family = start(*PQVP, "sweep", study, "--out", "out", env=stuck_verilator)
    family.wait_for("sleep 600")
    assert family.survivors() == []
    assert family.process.returncode == 3


def test_the_compiler_ends_with_a_killed_simulator_and_leaves_no_scratch(start, tmp_path):
    family = start(*PQVP, "run", BLOCK, env={"PQVP_CACHE": tmp_path / "cache"})
    family.wait_for("cc1plus")
    os.kill(family.wait_for(simulating()), signal.SIGKILL)
    assert family.survivors() == []
    assert not list(tmp_path.glob("cache/work/*/verilated.o"))
    assert [each.name for each in tmp_path.iterdir()] == ["cache"]


def test_what_yosys_starts_ends_with_the_command(start, script, tmp_path):
    answer = '#!/bin/sh\ncase "$*" in *help*) echo "Yosys 0.69 --top"; exit;; esac\n'
    env = {"PQVP_YOSYS": script(answer + STUCK_TOOL, "yosys"), "PQVP_CACHE": tmp_path / "cache"}
    family = start(*PQVP, "synth", "lfsr", env=env)
    family.wait_for("sleep 600")
    family.process.kill()
    assert family.survivors() == []
