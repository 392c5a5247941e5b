"""A sweep's folder: kills, locks, and what may be reused."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

from pqvp import InputError, load
from pqvp.base import locations

STUDY = "platform: copma\nset: {workload.jobs: 1}\naxes: {acc.v: [8, 16, 32, 64]}\n"


@pytest.fixture
def sweep(pqvp, platform, tmp_path):
    """Gives the line that counts the runs."""

    def run(study=STUDY, out="out", env=None, exit_status=0):
        platform(study, "study.yaml")
        done = pqvp("sweep", "study.yaml", "--out", out, cwd=tmp_path, env=env)
        assert done.returncode == exit_status, done.stdout + done.stderr
        return next((line for line in done.stdout.splitlines() if "Runs" in line), done.stderr)

    return run


@pytest.fixture
def stuck_sweep(platform, sabotaged_simulator, tmp_path):
    """A sweep that has started its last point, which never ends. Also gives its environment."""
    gate = tmp_path / "gate"
    os.mkfifo(gate)
    action = 'if [ -p gate ]; then echo $$ >gate; exec sleep 600; fi; real "$@"'
    env = sabotaged_simulator(action, when="*'\"v\": 64'*")

    @contextmanager
    def start():
        platform(STUDY, "study.yaml")
        with subprocess.Popen(
            [sys.executable, "-m", "pqvp", "sweep", "study.yaml", "--out", "out", "--jobs", "1"],
            cwd=tmp_path,
            env=os.environ | env,
            start_new_session=True,
        ) as process:
            try:
                simulator = int(gate.read_text())
                gate.unlink()
                yield process, simulator, env
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)

    return start


def test_killed_and_resumed_it_gives_the_same_table(stuck_sweep, sweep, tmp_path):
    with stuck_sweep() as (_, _, env):
        pass
    kept = len(list((tmp_path / "out/points").glob("*.json")))
    assert 1 <= kept <= 3
    with pytest.raises(InputError, match="an unfinished sweep"):
        load(tmp_path / "out")
    assert sweep(env=env) == f"Runs: {4 - kept} simulated, {kept} reused"
    sweep(out="fresh", env=env)
    for name in ("results.csv", "sweep.json"):
        assert (tmp_path / "out" / name).read_bytes() == (tmp_path / "fresh" / name).read_bytes()


def test_a_second_sweep_on_the_folder_is_refused(stuck_sweep, refusal):
    with stuck_sweep():
        assert "another sweep is writing here" in refusal("sweep", "study.yaml", "--out", "out")


def test_a_stopped_sweep_leaves_no_simulator(stuck_sweep):
    with stuck_sweep() as (process, simulator, _):
        process.terminate()
        assert process.wait() == 128 + signal.SIGTERM
        with pytest.raises(ProcessLookupError):
            os.kill(simulator, 0)


def test_a_changed_study_reuses_only_the_points_that_it_shares(sweep, tmp_path):
    assert sweep() == "Runs: 4 simulated, 0 reused"
    assert sweep(STUDY.replace("8, 16, 32, 64", "4, 16")) == "Runs: 1 simulated, 1 reused"
    assert list(load(tmp_path / "out")["acc.v"]) == [4, 16]
    assert sweep(STUDY + "seed: 2\n") == "Runs: 4 simulated, 0 reused"


def test_a_changed_platform_or_input_file_is_run_again(sweep, platform, tmp_path):
    def write_operands(first):
        platform(json.dumps([{"small": [first] + [0] * 255, "large": [1] * 256}]), "in.json")

    study = "platform: soc.yaml\nset: {workload.input: in.json}\n"
    platform("extends: copma\n")
    write_operands(1)
    sweep(study)
    before = load(tmp_path / "out")
    write_operands(1)
    assert sweep(study) == "Runs: 0 simulated, 1 reused"
    write_operands(2)
    assert sweep(study) == "Runs: 1 simulated, 0 reused"
    assert load(tmp_path / "out")["workload.digest"][0] != before["workload.digest"][0]
    platform("extends: copma\nbus: {width: 32}\n")
    assert sweep(study) == "Runs: 1 simulated, 0 reused"


@pytest.mark.parametrize(
    "file", ["bin/pqvp-sim", "share/pqvp/firmware/any.elf", "share/pqvp/rtl/shell/any.sv"]
)
def test_a_changed_simulator_reuses_nothing(sweep, platform, tmp_path, file):
    changed = platform("", f"copy/{file}")
    program = platform("", "copy/bin/pqvp-sim")
    shutil.copy(locations.simulator(), program)
    env, study = {"PQVP_SIM": program}, "platform: copma\n"
    sweep(study, env=env)
    assert sweep(study, env=env) == "Runs: 0 simulated, 1 reused"
    with changed.open("ab") as opened:
        opened.write(b"\n")
    assert sweep(study, env=env) == "Runs: 1 simulated, 0 reused"


def test_a_simulator_that_changes_in_mid_sweep_stops_it(sweep, sabotaged_simulator, tmp_path):
    env = sabotaged_simulator('real "$@"; echo >>"$0"')
    assert "changed during the sweep" in sweep(env=env, exit_status=1)
    assert not list((tmp_path / "out/points").iterdir())


def test_a_damaged_result_and_a_failure_are_run_again(sweep, sabotaged_simulator, tmp_path):
    env = sabotaged_simulator('[ -e mended ] && real "$@"', when="*'\"v\": 64'*")
    sweep(env=env, exit_status=1)
    (tmp_path / "mended").touch()
    first = tmp_path / f"out/points/{load(tmp_path / 'out')['point'][0]}.json"
    first.write_bytes(first.read_bytes()[:100])
    assert sweep(env=env) == "Runs: 2 simulated, 2 reused"


def test_numbers_may_stand_close_in_a_list(sweep, tmp_path):
    sweep(STUDY.replace("8, 16, 32, 64", "16,128") + "area: no\n")
    assert list(load(tmp_path / "out")["acc.v"]) == [16, 128]


def test_a_misspelt_column_leaves_the_last_sweep_as_it_was(sweep, tmp_path):
    def files():
        return {file: file.read_bytes() for file in (tmp_path / "out").glob("*.*")}

    sweep()
    before = files()
    wrong = STUDY.replace("8, ", "4, ") + "objectives: {devices.acc.busy_cycle: min}\n"
    assert "did you mean devices.acc.busy_cycles?" in sweep(wrong, exit_status=2)
    assert files() == before
    assert list(load(tmp_path / "out")["acc.v"]) == [8, 16, 32, 64]


def test_a_killed_sweep_keeps_the_last_table_under_another_name(stuck_sweep, sweep, tmp_path):
    sweep()
    table, previous = (tmp_path / "out" / name for name in ("results.csv", "points/previous.csv"))
    before = table.read_bytes()
    with stuck_sweep():
        pass
    assert (table.exists(), previous.read_bytes()) == (False, before)
    sweep()
    assert (table.read_bytes(), previous.exists()) == (before, False)


def test_a_table_saved_by_a_spreadsheet_changes_no_figure_and_is_not_lost(sweep, tmp_path):
    sweep()
    clean, table = load(tmp_path / "out"), tmp_path / "out/results.csv"
    text = table.read_text()
    saves = (
        re.sub(r"(\d)\.(\d)", r"\1,\2", text.replace(",", ";")).replace("True", "WAHR"),
        re.sub(r"(\.\d\d)\d+", r"\1", text),
        "".join(text.splitlines(keepends=True)[:-1]),
    )
    for number, saved in enumerate(saves, start=1):
        table.write_text(saved)
        with pytest.warns(UserWarning, match="was changed after the sweep"):
            assert load(tmp_path / "out").equals(clean)
        sweep()
        assert (tmp_path / f"out/results.edited-{number}.csv").read_text() == saved
        assert table.read_text() == text


def test_a_damaged_copy_of_the_table_is_refused(sweep, tmp_path):
    sweep()
    own = tmp_path / "out/points/table.csv"
    own.write_bytes(b"".join(own.read_bytes().splitlines(keepends=True)[:-1]))
    with pytest.raises(InputError, match=r"table\.csv: is missing or damaged"):
        load(tmp_path / "out")


@pytest.mark.parametrize("name", ["results.csv", "sweep.json", "notes.txt"])
def test_a_folder_of_other_things_is_left_alone(refusal, platform, tmp_path, name):
    platform(STUDY, "study.yaml")
    precious = platform('{"format": 1}', f"out/{name}")
    assert "is not a sweep's folder" in refusal("sweep", "study.yaml", "--out", "out")
    assert list((tmp_path / "out").iterdir()) == [precious]
    assert precious.read_text() == '{"format": 1}'


def test_a_folder_of_a_newer_format_is_refused(refusal, platform):
    platform(STUDY, "study.yaml")
    platform('{"format": 2, "kind": "pqvp sweep"}', "out/sweep.json")
    assert "reads only format 1" in refusal("sweep", "study.yaml", "--out", "out")
