"""`import pqvp`, against the command."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pqvp as api


def test_run_gives_the_commands_result_as_one_row(simulate):
    settings = {"acc.v": 16, "clocks.core": "400 MHz", "simulation.check_protocol": True}
    result = simulate("copma", settings, fidelity="lt", seed=3)
    (row,) = api.run("copma", settings, fidelity="lt", seed=3).to_dict("records")
    assert row["verified"]
    assert row["time_ns"] == result["time_ns"]
    assert row["workload.digest"] == result["workload"]["digest"]
    assert row["devices.acc.fidelity"] == "lt"


def test_a_failed_run_is_a_row_without_figures():
    table = api.run("copma", {"simulation.max_time": "1 us"})
    assert list(table["status"]) == ["time_limit"]
    assert table["time_ns"].isna().all()


def test_compare_gives_each_fidelitys_error_against_rtl():
    table = api.compare("lfsr", {"workload.jobs": 1, "acc.architecture": 1})
    assert list(table.index) == list(table["devices.acc.fidelity"]) == ["lt", "at", "rtl"]
    assert table["products_equal"].all()
    expected = table["time_ns"] / table.loc["rtl", "time_ns"] - 1
    assert list(table["time_error"]) == pytest.approx(list(expected))


def test_a_mapping_is_the_same_study_as_a_file(platform):
    file = platform("platform: copma\naxes: {acc.v: [16, 48], seed: {from: 1, to: 2}}\n")
    axes = {"acc.v": np.array([16, 48]), "seed": range(1, 3)}
    given, read = api.sweep({"platform": "copma", "axes": axes}), api.sweep(file)
    assert given.drop(columns="message").equals(read.drop(columns="message"))
    assert list(given["time_ns"].isna()) == [False, False, True, True]
    assert given["pareto"].dtype == given["feasible"].dtype == bool


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: api.run("copma", {"acc.v": 48}), "acc.v is 48, but copma needs"),
        (lambda: api.run("copma", fidelity="rt"), "did you mean rtl"),
        (lambda: api.sweep({"platform": "copma", "axes": {"bus.widht": [1]}}), r"\['axes'\]"),
        (lambda: api.sweep({"platform": "copma"}, jobs=0), "1 or more"),
        (lambda: api.load(Path(__file__).parent), "is not a sweep's folder"),
    ],
)
def test_bad_input_raises(call, message):
    with pytest.raises(api.InputError, match=message):
        call()


def test_the_simulators_warnings_are_pythons():
    with pytest.warns(UserWarning, match="cut its bursts"):
        api.run("copma", {"bus.burst": 64})


def test_the_commands_import_nothing_heavy(platform, tmp_path):
    study = platform("platform: copma\n")
    script = (
        "import sys, pqvp.cli\n"
        f"assert pqvp.cli.main(['sweep', {str(study)!r}, '--out', 'out']) == 0\n"
        "assert not {'pandas', 'numpy', 'matplotlib', 'distributed'} & set(sys.modules)\n"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_the_pages_example_runs(tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs/study/python.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert list(names["table"]["status"]) == ["ok"] * 9
