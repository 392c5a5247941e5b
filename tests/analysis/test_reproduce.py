"""The tables, files and plots of `pqvp reproduce`."""

import contextlib
import csv
import json
import os
import pty
import re
import signal
import subprocess
import sys
from collections import Counter
from xml.etree import ElementTree

import pytest

from pqvp import published
from pqvp.base import outputs
from pqvp.reproduce.reproduction import plan

REPRODUCE = [sys.executable, "-m", "pqvp", "reproduce"]
ARCHITECTURE_2_AT_LT = "*'\"architecture\": 2'*'\"lt\"'*"
# The command, with a mean over 5 seeds in place of Scloud+'s 100, which take two minutes.
WITH_FEW_SEEDS = """
from dataclasses import replace
from pqvp import cli, published

load = published.load_paper
published.load_paper = lambda design: replace(load(design), seeds=load(design).seeds and 5)
raise SystemExit(cli.main())
"""
FULL = os.environ.get("PQVP_FULL_TESTS") == "1"


def lines_of(stdout, label):
    """The cells of each row with this label: paper, LT, AT, RTL, residual, MHz and µs."""
    lines = (re.split(r" {2,}", line.strip()) for line in stdout.splitlines())
    return [cells[1:] for cells in lines if cells[0] == label and len(cells) > 1]


def points_in(folder, design):
    return json.loads((folder / "reproduce.json").read_text())["designs"][design]["points"]


def words_in(svg):
    return re.findall(r"<!-- (.*?) -->", svg.read_text())


@pytest.fixture(scope="module")
def lfsr(pqvp, tmp_path_factory):
    out = tmp_path_factory.mktemp("reproduce")
    outputs.fill_folder(out, {"reproduce-copma.png": b"from an earlier run"})
    done = pqvp("reproduce", "lfsr", "--out", out, env={"MPLBACKEND": "no such thing"})
    assert done.returncode == 0, done.stderr
    return done.stdout, out


@pytest.fixture(scope="module")
def models_only(tmp_path_factory):
    """Every design, on a machine that has no Verilator."""
    out = tmp_path_factory.mktemp("models")
    environment = os.environ | {"PATH": out, "PQVP_CACHE": out / "cache", "COLUMNS": "80"}
    for name in ("VERILATOR_ROOT", "FORCE_COLOR"):
        environment.pop(name, None)
    command = REPRODUCE if FULL else [sys.executable, "-c", WITH_FEW_SEEDS, "reproduce"]
    done = subprocess.run(
        [*command, "--out", out], env=environment, capture_output=True, text=True, check=False
    )
    return done, out


def test_a_residual_is_reported_and_is_no_failure(lfsr):
    """The paper's 256 and 288 cycles at 400 MHz; ours adds the cycle that initialises W."""
    compute, with_load, *_ = lines_of(lfsr[0], "brlwe256 arch 1")
    assert compute == ["256", "256", "256", "256", "0", "400", "0.640"]
    assert with_load[:6] == ["288", "289", "289", "289", "+1", "400"]
    assert float(with_load[6]) == pytest.approx(289 / 400, abs=0.001)
    assert "µs*" in lfsr[0]
    assert "* MHz is the paper's Fmax" in lfsr[0]


def test_a_point_outside_the_sample_has_no_rtl_figure_anywhere(lfsr):
    stdout, out = lfsr
    assert {cells[3] for cells in lines_of(stdout, "brlwe512 arch 2")} == {"not run"}
    for point in points_in(out, "lfsr"):
        rtl = point["fidelities"]["rtl"]
        if point["settings"]["ring"] == "brlwe512":
            assert rtl == {"status": "not_run", "cycles": None}
        else:
            assert rtl["provenance"]["rtl"]["acc"]
    with (out / "reproduce.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["status"] == "not_run"]
    assert {(row["acc.ring"], row["fidelity"]) for row in rows} == {("brlwe512", "rtl")}
    for key in ("cycles", "residual_cycles", "time_us_at_paper_fmax"):
        assert {row[key] for row in rows} == {""}
    assert words_in(out / "reproduce-lfsr.svg").count("RTL not run") == 4


def test_the_csv_has_the_jsons_figures_a_fidelity_to_a_line(lfsr):
    _, out = lfsr
    with (out / "reproduce.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["fidelity"] == "at"]
    for row, point in zip(rows, points_in(out, "lfsr"), strict=True):
        assert int(row["cycles"]) == point["fidelities"]["at"]["cycles"]
        assert int(row["cycles"]) - int(row["paper_cycles"]) == point["residual_cycles"]
        assert int(row["residual_cycles"]) == point["residual_cycles"]


def test_the_folder_holds_only_this_runs_files(lfsr):
    _, out = lfsr
    names = ["reproduce-lfsr.png", "reproduce-lfsr.svg", "reproduce.csv", "reproduce.json"]
    assert sorted(file.name for file in out.glob("[!.]*")) == names
    assert (out / names[0]).read_bytes().startswith(b"\x89PNG")
    assert ElementTree.parse(out / names[1]).getroot().tag.endswith("svg")
    summary = json.loads((out / "reproduce.json").read_text())
    assert (summary["format"], summary["status"], summary["failures"]) == (1, "ok", [])


def test_without_verilator_the_models_are_shown_with_what_to_install(models_only):
    done, _ = models_only
    assert done.returncode == 2
    assert lines_of(done.stdout, "v 64")[0][:5] == ["1,024", "1,024", "1,024", "not run", "0"]
    assert done.stderr.count("apt install verilator") == 1


def test_every_table_fits_80_columns(models_only):
    stdout = models_only[0].stdout
    assert max(map(len, stdout.splitlines())) <= 80
    assert lines_of(stdout, "u 1")[-1][:3] == ["262,144"] * 3


def test_the_cores_for_whole_kems_keep_within_their_limits(models_only):
    for point in points_in(models_only[1], "copma-coprocessor"):
        assert -0.1 < point["residual_cycles"] / point["paper"]["cycles"] < 0
    points = points_in(models_only[1], "scloud")
    assert [point["jobs"] for point in points] == [100 if FULL else 5] * 18
    decryptions = [each for each in points if each["settings"]["operation"] == "pke_decrypt"]
    for point, formula in zip(decryptions, (382, 419, 1176), strict=True):
        assert point["cycles"] == pytest.approx(formula, rel=0.03)
    for point in (each for each in points if each not in decryptions):
        assert point["cycles"] == pytest.approx(point["paper"]["cycles"], rel=0.01)
    assert "the 479 in its table is unexplained" in " ".join(models_only[0].stdout.split())


def documented_residual(design, point):
    settings = point["settings"]
    if design == "lfsr":
        return int(settings["architecture"] == 1 and "load" in point["phases"])
    if design != "xnet":
        return 0
    if point["table"] == "Table 3":
        return {"each_cycle": 2 - 7, "readout": 5 - 9}[settings["reduction"]]
    return None if point["table"] == "Table 5" else int(settings["ring"] != "ntruhps4096821")


@pytest.mark.parametrize(
    ("design", "count"), [("xnet", 74 + 4 + 2), ("copma", 11), ("small", 20), ("lfsr", 2 * 10)]
)
def test_every_published_point_has_its_documented_residual(models_only, design, count):
    points = points_in(models_only[1], design)
    assert len(points) == count
    for point in points:
        assert [point["fidelities"][name]["verified"] for name in ("lt", "at")] == [True, True]
        assert point["residual_cycles"] == documented_residual(design, point), point


def test_xnets_published_latencies_agree_with_its_cycles_and_clocks():
    """This would catch a slip in copying the table. The paper rounds its clocks to a megahertz."""
    table = [each for each in published.load_paper("xnet").series if each.table == "Table 3"]
    points = [point for series in table for point in series.points]
    assert len(points) == 74
    for point in points:
        figures = point.figures
        for operation in ("encaps", "decaps"):
            time = figures[f"{operation}_products"] * point.cycles / figures["fmax_mhz"]
            assert time == pytest.approx(figures[f"{operation}_us"], rel=0.005), point


@pytest.mark.parametrize(
    ("design", "configurations"), [("xnet", 76), ("copma", 6), ("small", 12), ("lfsr", 4)]
)
def test_each_configuration_runs_once_and_only_full_runs_all_as_rtl(design, configurations):
    papers = [published.load_paper(design)]
    quick, full = (Counter(t.fidelity for t in plan(papers, full=each)) for each in (False, True))
    assert full == dict.fromkeys(("lt", "at", "rtl"), configurations)
    assert (quick["lt"], quick["at"]) == (configurations, configurations)
    assert quick["rtl"] in (1, 2)


def test_wrong_rtl_fails_and_its_point_gets_no_residual(pqvp, rtl_that_subtracts_c, tmp_path):
    done = pqvp("reproduce", "lfsr", "--out", tmp_path, env=rtl_that_subtracts_c)
    assert done.returncode == 1
    assert lines_of(done.stdout, "brlwe256 arch 1")[0][3:] == ["failed", "-", "400", "-"]
    assert lines_of(done.stdout, "brlwe512 arch 1")[0][4] == "0"
    assert re.search(r"architecture=1 .* at RTL: acc, job 0: coefficient \d+ is", done.stderr)
    assert json.loads((tmp_path / "reproduce.json").read_text())["status"] == "wrong_result"
    assert "RTL failed" in words_in(tmp_path / "reproduce-lfsr.svg")


def edited(expression):
    return f"""real "$@"; sed -i -E '{expression}' "$2" """


@pytest.mark.parametrize(
    ("action", "when", "status"),
    [
        # The paper counts no output, yet the fidelities must agree on it.
        (edited('s/("output_cycles": *)/\\11/'), ARCHITECTURE_2_AT_LT, "disagreement"),
        (edited('s/("digest": *")/\\1f/'), ARCHITECTURE_2_AT_LT, "disagreement"),
        (edited('s/("verified": *)true/\\1false/'), ARCHITECTURE_2_AT_LT, "unverified"),
        (edited('s/("load_cycles": *[0-9]+)/\\11/'), "*'\"architecture\": 2'*", "uneven_cycles"),
        ("kill -KILL $$", ARCHITECTURE_2_AT_LT, "internal_error"),
    ],
)
def test_runs_that_cannot_be_believed_fail_and_give_no_figure(
    pqvp, sabotaged_simulator, tmp_path, action, when, status
):
    done = pqvp("reproduce", "lfsr", "--out", tmp_path, env=sabotaged_simulator(action, when))
    assert done.returncode == 1, done.stderr
    assert "FAILED: no residual or time is given for 2 configurations" in done.stdout
    assert json.loads((tmp_path / "reproduce.json").read_text())["status"] == status
    for point in points_in(tmp_path, "lfsr"):
        spoilt = point["settings"]["architecture"] == 2
        assert point["verified"] is not spoilt
        for key in ("cycles", "residual_cycles", "time_us_at_paper_fmax"):
            assert (point[key] is None) is spoilt


@pytest.mark.parametrize("design", ["kyber", "", "../published/xnet"])
def test_an_unknown_design_is_refused_with_the_choices(refusal, design):
    assert refusal("reproduce", design).endswith(
        "the designs are copma, copma-coprocessor, lfsr, scloud, small, xnet"
    )


def test_a_bad_folder_is_refused_before_simulating(refusal, sabotaged_simulator, tmp_path):
    (tmp_path / "reproduce.csv").mkdir()
    environment = sabotaged_simulator("touch simulated")
    assert "is a folder" in refusal("reproduce", "lfsr", "--out", ".", env=environment)
    assert not (tmp_path / "simulated").exists()


def test_a_signal_stops_every_simulator_and_leaves_nothing(sabotaged_simulator, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with subprocess.Popen(
        [*REPRODUCE, "lfsr", "--out", scratch],
        env=os.environ | sabotaged_simulator("echo $$; exec sleep 600") | {"TMPDIR": scratch},
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        simulators = [process.stdout.readline(), process.stdout.readline()]
        process.terminate()
        simulators += process.stdout.readlines()
    assert process.returncode == 128 + signal.SIGTERM
    assert not list(scratch.iterdir())
    for number in simulators:
        with pytest.raises(ProcessLookupError):
            os.kill(int(number), 0)


def test_a_terminal_gets_progress_bars_and_stdout_stays_plain(lfsr):
    screen, line = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "80"}
    environment.pop("FORCE_COLOR", None)
    with subprocess.Popen(
        [*REPRODUCE, "lfsr"], env=environment, stdout=subprocess.PIPE, stderr=line, text=True
    ) as process:
        os.close(line)
        shown = b""
        # Linux ends a terminal's output with an error.
        with os.fdopen(screen, "rb", buffering=0) as file, contextlib.suppress(OSError):
            while part := file.read(4096):
                shown += part
        assert process.stdout.read() == lfsr[0]
    assert re.search(r"RTL .*━.*2/2", shown.decode())


@pytest.mark.full
@pytest.mark.parametrize("arguments", ["xnet", "copma --full", "small --full", "lfsr --full"])
def test_rtl_has_the_documented_residuals(pqvp, tmp_path, arguments):
    design, *options = arguments.split()
    done = pqvp("reproduce", design, *options, "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    points = points_in(tmp_path, design)
    as_rtl = [point for point in points if point["fidelities"]["rtl"]["status"] == "ok"]
    assert len(as_rtl) == (len(points) if options else 2)
    for point in as_rtl:
        residual = point["fidelities"]["rtl"]["cycles"] - point["paper"]["cycles"]
        assert residual == documented_residual(design, point)
