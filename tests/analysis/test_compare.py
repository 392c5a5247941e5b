"""The table, files and plots of `pqvp compare`."""

import json
import re
from xml.etree import ElementTree

import pytest

from pqvp.base import outputs
from pqvp.comparison.plots.time_breakdown import job_cycles

PLOTS = ("time", "traffic", "throughput")
AT_RTL = "*'\"rtl\"'*"


def row(stdout, label):
    """The cells of the first row with this label."""
    lines = (re.split(r" {2,}", line.strip()) for line in stdout.splitlines())
    return next(cells[1:] for cells in lines if cells[0] == label and len(cells) > 1)


def words_in(svg):
    """Matplotlib draws text as outlines, and notes it in a comment."""
    return "\n".join(re.findall(r"<!-- (.*?) -->", svg.read_text()))


def read(folder, name):
    return json.loads((folder / f"{name}.json").read_text())


@pytest.fixture(scope="module")
def compared(pqvp, tmp_path_factory):
    out = tmp_path_factory.mktemp("compare") / "new folder"
    environment = {"MPLBACKEND": "TkAgg", "DISPLAY": None, "WAYLAND_DISPLAY": None}
    done = pqvp("compare", "xnet", "--set", "acc.fidelity=lt", "--out", out, env=environment)
    assert done.returncode == 0, done.stderr
    return done.stdout, out


def test_each_fidelity_runs_whatever_the_accelerators_own_is(compared):
    stdout, _ = compared
    assert row(stdout, "acc ran as") == ["LT", "AT", "RTL"]
    assert row(stdout, "traffic ran as") == ["LT", "AT", "AT"]


def test_the_table_shows_each_results_figures_within_80_columns(compared):
    stdout, out = compared
    results = [read(out, fidelity) for fidelity in ("lt", "at", "rtl")]
    for key in ("busy_cycles", "core_cycles", "stall_cycles", "bytes_read", "bursts_written"):
        expected = [f"{result['devices']['acc'][key]:,}" for result in results]
        assert row(stdout, key.replace("_", " ")) == expected
    assert f"equal at LT, AT and RTL (digest {results[0]['workload']['digest']})" in stdout
    assert max(map(len, stdout.splitlines())) <= 80


def test_errors_and_speed_are_relative_to_rtl(pqvp, sabotaged_simulator, tmp_path):
    """A slower memory for the RTL alone makes errors that are sure not to be zero."""
    slower = 'config=$(echo "$config" | sed \'s/"latency": 2/"latency": 60/\'); real "$@"'
    done = pqvp("compare", "xnet", "--out", tmp_path, env=sabotaged_simulator(slower, AT_RTL))
    lt, rtl = read(tmp_path, "lt"), read(tmp_path, "rtl")
    summary = read(tmp_path, "compare")["fidelities"]["lt"]
    time_error = lt["time_ns"] / rtl["time_ns"] - 1
    busy_error = lt["devices"]["acc"]["busy_cycles"] / rtl["devices"]["acc"]["busy_cycles"] - 1
    assert max(time_error, busy_error) < 0
    assert summary["time_error"] == pytest.approx(time_error)
    assert summary["devices"]["acc"]["busy_error"] == pytest.approx(busy_error)
    speedup = rtl["host"]["simulate_s"] / lt["host"]["simulate_s"]
    assert summary["host"]["speedup"] == pytest.approx(speedup)
    shown = re.findall(r"error against RTL +(\S+)", done.stdout)
    assert shown == [f"{time_error:.2%}", f"{busy_error:.2%}"]


def test_plots_are_written_with_no_display(compared):
    _, out = compared
    for plot in PLOTS:
        assert (out / f"{plot}.png").read_bytes().startswith(b"\x89PNG")
        assert ElementTree.parse(out / f"{plot}.svg").getroot().tag.endswith("svg")
    summary = read(out, "compare")
    assert (summary["format"], summary["status"], summary["verified"]) == (1, "ok", True)


def test_the_parts_of_a_job_add_up_to_its_time(simulate):
    result = simulate("xnet", {"clocks.core": "400MHz", "ram.latency": 50})
    parts = job_cycles(result, "acc")
    assert min(parts.values()) > 0
    assert sum(parts.values()) * 2.5 * 8 == pytest.approx(result["time_ns"])


def test_a_narrow_terminal_cuts_no_figure(pqvp, simulate):
    busy = simulate("xnet", fidelity="lt")["devices"]["acc"]["busy_cycles"]
    done = pqvp("compare", "xnet", "--fidelity", "lt,at", env={"COLUMNS": 20})
    assert row(done.stdout, "busy cycles")[0] == f"{busy:,}"


def test_lt_is_marked_as_untrusted_only_on_a_shared_bus(pqvp, compared, tmp_path):
    options = ["--fidelity", "lt,at", "--set", "traffic.load=0.5", "--out", tmp_path]
    done = pqvp("compare", "xnet", *options)
    assert [cell[0] == "*" for cell in row(done.stdout, "busy cycles")] == [True, False]
    assert "Timing is not valid" in done.stdout
    assert "warning" in done.stderr
    for plot in ("time", "throughput"):
        assert "ignores contention" in words_in(tmp_path / f"{plot}.svg")
    idle_stdout, idle_out = compared
    assert "*" not in idle_stdout + words_in(idle_out / "time.svg")


def test_each_accelerator_gets_its_own_rows_and_panel(pqvp, platform, tmp_path):
    file = platform(
        "extends: xnet\ndevices:\n  second: {type: xnet, base: 0x40010000, irq: 2, beta: 2}\n",
        "[bold] $x^$.yaml",
    )
    done = pqvp("compare", file, "--fidelity", "lt,at", "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    assert row(done.stdout, "second ran as") == ["LT", "AT"]
    assert done.stdout.count("busy cycles") == 2
    for text in (done.stdout, words_in(tmp_path / "time.svg")):
        assert "second: xnet" in text
        assert "[bold] $x^$: " in text


def test_an_accelerator_with_no_jobs_gets_no_figures(pqvp, platform, tmp_path):
    file = platform("extends: xnet\ndevices: {spare: {type: xnet, base: 0x40010000, irq: 2}}\n")
    options = ["--fidelity", "at", "--set", "workload.device=acc", "--out", tmp_path]
    done = pqvp("compare", file, *options)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("busy cycles") == 1
    assert "spare" not in words_in(tmp_path / "time.svg")


def test_without_verilator_lt_and_at_are_still_shown(pqvp, without_verilator, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    outputs.fill_folder(out, {"rtl.json": b"from an earlier comparison"})
    done = pqvp("compare", "xnet", "--out", out, env=without_verilator)
    assert done.returncode == 2
    assert row(done.stdout, "status") == ["ok", "ok", "not run"]
    assert "apt install verilator" in done.stderr
    assert not (out / "rtl.json").exists()
    assert read(out, "compare")["verified"] is False


def test_a_failed_fidelity_is_shown_as_failed_and_never_as_zero(
    pqvp, sabotaged_simulator, tmp_path
):
    environment = sabotaged_simulator("kill -KILL $$", AT_RTL) | {"MPLBACKEND": "no such thing"}
    done = pqvp("compare", "xnet", "--out", tmp_path, env=environment)
    assert done.returncode == 1
    assert row(done.stdout, "busy cycles")[2] == "failed"
    assert "against RTL" not in done.stdout
    assert set(read(tmp_path, "compare")["fidelities"]["rtl"]) == {"status", "message"}
    for plot in PLOTS:
        assert "failed" in words_in(tmp_path / f"{plot}.svg")


def test_a_limit_at_every_fidelity_gives_results_but_no_plots(pqvp, tmp_path):
    done = pqvp("compare", "xnet", "--fidelity", "lt,at", "--max-time", "1us", "--out", tmp_path)
    assert done.returncode == 3
    assert row(done.stdout, "status") == ["failed", "failed"]
    assert sorted(file.stem for file in tmp_path.glob("[!.]*")) == ["at", "compare", "lt"]


def test_products_that_differ_between_fidelities_fail_the_comparison(pqvp, sabotaged_simulator):
    reseeded = 'config=$(echo "$config" | sed \'s/"seed": 1/"seed": 2/\'); real "$@"'
    environment = sabotaged_simulator(reseeded, "*'\"lt\"'*")
    done = pqvp("compare", "xnet", "--fidelity", "lt,at", "--seed", 1, env=environment)
    assert done.returncode == 1
    assert "products DIFFER" in done.stdout


def test_a_platform_that_the_simulator_refuses_gets_one_message(refusal):
    assert "acc" in refusal("compare", "xnet", "--set", "acc.base=0x80000000")


def test_a_platform_with_no_accelerator_is_refused(refusal):
    assert "no accelerator" in refusal("compare", "xnet", "--set", "acc=null")
