"""What `pqvp run` prints and writes, and how it ends."""

import json
import os
import re
import signal
import subprocess
import sys

import pytest

from pqvp.base import outputs
from pqvp.base.errors import PqvpError

PQVP = [sys.executable, "-m", "pqvp"]


def test_the_summary_shows_the_results_figures(pqvp, tmp_path):
    done = pqvp("run", "xnet", "--json", "r.json", cwd=tmp_path)
    acc = json.loads((tmp_path / "r.json").read_text())["devices"]["acc"]
    assert (done.returncode, done.stderr) == (0, "")
    assert "8 polymul jobs, every product checked and correct" in done.stdout
    for key in ("busy_cycles", "compute_cycles", "stall_cycles", "bytes_read", "bursts_written"):
        assert re.search(rf"{key.replace('_', ' ')} +{acc[key]:,} ", done.stdout), key


def test_json_on_stdout_is_all_that_stdout_holds(pqvp, tmp_path):
    done = pqvp("run", "xnet", "--json", "-", cwd=tmp_path)
    assert json.loads(done.stdout)["status"] == "ok"
    assert not list(tmp_path.iterdir())


def test_a_run_that_passes_its_time_limit_still_writes_its_result(pqvp, tmp_path):
    done = pqvp("run", "xnet", "--max-time", "1us", "--json", "r.json", cwd=tmp_path)
    result = json.loads((tmp_path / "r.json").read_text())
    assert (done.returncode, result["status"]) == (3, "time_limit")
    assert result["message"] in done.stderr
    assert "checked" not in done.stdout


def test_bad_input_leaves_an_old_result_alone(refusal, tmp_path):
    (tmp_path / "r.json").write_text("old")
    refusal("run", "xnet", "--set", "acc.base=0x80000000", "--json", "r.json")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    file = tmp_path / "r.json"
    file.write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(PqvpError, match="No space left"):
        outputs.write_json(file, {"status": "ok"})
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_a_link_or_a_pipe_is_written_through_and_not_replaced(pqvp, tmp_path):
    link, pipe = tmp_path / "latest.json", tmp_path / "pipe"
    link.symlink_to("r.json")
    pqvp("run", "xnet", "--json", link)
    assert link.is_symlink()
    assert json.loads((tmp_path / "r.json").read_text())["status"] == "ok"

    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)) as reader:
        pqvp("run", "xnet", "--json", pipe)
        assert json.load(reader)["status"] == "ok"
    assert pipe.is_fifo()


@pytest.mark.parametrize(
    ("command", "option", "argument", "phrase"),
    [
        ("run", "--json", "absent/r.json", "there is no folder"),
        ("run", "--json", ".", "is a folder"),
        ("run", "--json", "soc.yaml", "is an input of this run"),
        ("run", "--json", "base.yaml", "is an input of this run"),
        ("run", "--json", "lt.json", "is an input of this run"),
        ("run", "--json", "products.json", "is also written by soc.yaml:2"),
        ("run", "--set", "workload.output=lt.json", "is an input of this run"),
        ("run", "--trace", "soc.yaml", "is a file"),
        ("compare", "--out", "soc.yaml/plots", "cannot be written"),
        ("compare", "--out", ".", "is an input of this run"),
    ],
)
def test_a_bad_place_for_output_is_refused_before_simulating(
    refusal, platform, sabotaged_simulator, tmp_path, command, option, argument, phrase
):
    platform("extends: xnet\n", "base.yaml")
    platform("[]", "lt.json")
    platform("extends: base.yaml\nworkload: {input: lt.json, output: products.json}\n")
    environment = sabotaged_simulator("touch simulated")
    message = refusal(command, "soc.yaml", option, argument, env=environment)
    assert message.startswith(f"{option} {argument}: ")
    assert phrase in message
    assert not (tmp_path / "simulated").exists()


@pytest.mark.parametrize(
    ("action", "phrase"),
    [
        ("kill -KILL $$", "killed by SIGKILL"),
        ("ulimit -c 0; kill -SEGV $$", "killed by SIGSEGV"),
        ('printf \'{"sta\' >"$2"', "left no result"),
        ('real "$@"; exit 23', "exited with status 23"),
    ],
)
def test_a_simulator_that_dies_gets_a_message_and_no_result(
    pqvp, sabotaged_simulator, tmp_path, action, phrase
):
    done = pqvp("run", "xnet", "--json", "r.json", cwd=tmp_path, env=sabotaged_simulator(action))
    [message] = done.stderr.splitlines()
    assert done.returncode == 1
    assert phrase in message
    assert not (tmp_path / "r.json").exists()


def test_a_failed_run_never_exits_with_0(pqvp, sabotaged_simulator):
    done = pqvp("run", "xnet", "--max-time", "1us", env=sabotaged_simulator('real "$@"; exit 0'))
    assert done.returncode == 1
    assert "time_limit" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_stops_the_simulator_and_leaves_nothing(sabotaged_simulator, tmp_path, number):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with subprocess.Popen(
        [*PQVP, "run", "xnet", "--json", scratch / "r.json"],
        env=os.environ | sabotaged_simulator("echo $$; exec sleep 600") | {"TMPDIR": scratch},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        simulator = int(process.stdout.readline())
        process.send_signal(number)
        _, errors = process.communicate()
    assert process.returncode == 128 + number
    assert "Traceback" not in errors
    assert not list(scratch.iterdir())
    with pytest.raises(ProcessLookupError):
        os.kill(simulator, 0)


@pytest.mark.parametrize("arguments", ["list", "run xnet", "run xnet --json -", "--help"])
def test_a_closed_pipe_ends_the_command_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as closed:
        done = subprocess.run([*PQVP, *arguments.split()], stdout=closed, stderr=subprocess.PIPE)
    assert done.stderr == b""
    assert done.returncode in (0, 128 + signal.SIGPIPE)


def test_a_terminal_that_has_only_ascii_gets_the_summary(pqvp):
    done = pqvp("run", "xnet", env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0
    assert re.search(r"simulated time[ |]+[\d.]+ us", done.stdout)


def test_a_run_loads_no_plotting_library(pqvp):
    imports = pqvp("run", "xnet", env={"PYTHONPROFILEIMPORTTIME": 1}).stderr
    assert "ruamel.yaml" in imports
    assert "matplotlib" not in imports
    assert "numpy" not in imports
    assert "pqvp.published" not in imports
