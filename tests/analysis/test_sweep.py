"""What a sweep's table holds, against single runs and plain sums."""

import csv
import itertools
import json
import os
import pty
import random
import subprocess
import sys

import pytest

from pqvp import load
from pqvp.sweeps.goals import Front

SHORT = "format: 1\nplatform: copma\nset: {workload.jobs: 1}\n"


@pytest.fixture
def sweep(pqvp, platform, tmp_path):
    """Gives the rows of results.csv as texts, and the finished command."""

    def run(study, *, exit_status=0, env=None):
        platform(study, "study.yaml")
        done = pqvp("sweep", "study.yaml", "--out", "out", cwd=tmp_path, env=env)
        assert done.returncode == exit_status, done.stdout + done.stderr
        with (tmp_path / "out/results.csv").open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file)), done

    return run


def cells(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def test_a_row_holds_what_a_single_run_gives(sweep, simulate, tmp_path):
    rows, _ = sweep(SHORT + "axes: {acc.v: [16, 32], bus.width: [32, 64], fidelity: [lt]}\nseed: 9")
    assert cells(rows, "acc.v", "bus.width", "fidelity", "status", "verified") == [
        (v, width, "lt", "ok", "True") for v in ("16", "32") for width in ("32", "64")
    ]
    settings = {"workload.jobs": 1, "acc.v": 32, "bus.width": 32}
    alone = simulate("copma", settings, fidelity="lt", seed=9)
    assert float(rows[2]["time_ns"]) == alone["time_ns"]
    assert int(rows[2]["devices.acc.busy_cycles"]) == alone["devices"]["acc"]["busy_cycles"]
    stored = json.loads((tmp_path / f"out/points/{rows[2]['point']}.json").read_text())
    assert stored | {"host": None} == alone | {"host": None}
    assert not [name for name in rows[0] if name.startswith(("host", "warnings"))]


@pytest.mark.parametrize(
    ("axis", "column", "values"),
    [
        ("ram.latency: {from: 2, to: 9, step: 3}", "devices.ram.latency", [2, 5, 8]),
        ("seed: {from: 3, to: 4}", "simulation.seed", [3, 4]),
        ("traffic.load: {from: 0.1, to: 30%, step: 0.1}", "devices.traffic.load", [0.1, 0.2, 0.3]),
        ("clocks.core: {from: 250MHz, to: 1 GHz, factor: 2}", "clocks.core", [25e7, 5e8, 1e9]),
        ("ram.size: {from: 1 MiB, to: 2 MiB, step: 1 MiB}", "devices.ram.size", [2**20, 2**21]),
        ("acc.v: [016, 0x20]", "devices.acc.v", [16, 32]),
    ],
)
def test_an_axis_reaches_the_simulator_in_base_units(sweep, axis, column, values):
    rows, _ = sweep(f"{SHORT}axes:\n  {axis}\n")
    assert [float(row[axis.partition(":")[0]]) for row in rows] == values
    assert [float(row[f"config.{column}"]) for row in rows] == values


def test_tied_keys_move_together(sweep):
    rows, _ = sweep(
        SHORT + "axes:\n  pair: {bus.width: [32, 32, 64], ram.latency: {from: 1, to: 3}}\n"
    )
    expected = [("32", "1"), ("32", "2"), ("64", "3")]
    assert cells(rows, "bus.width", "ram.latency") == expected
    assert cells(rows, "config.bus.width", "config.devices.ram.latency") == expected


def test_an_axis_keeps_its_column_from_a_figure_of_the_same_name(sweep):
    rows, _ = sweep("platform: copma\naxes: {workload.jobs: [1, 2]}\n")
    assert cells(rows, "workload.jobs", "result.workload.jobs") == [("1", "1"), ("2", "2")]


def test_a_variant_adds_axes_and_replaces_the_studys(sweep, platform):
    platform("extends: small\ndevices: {ram: {latency: 5}}\n", "mine.yaml")
    rows, _ = sweep(
        SHORT + "axes: {acc.v: [16, 32]}\nvariants:\n  plain:\n  pinned: {set: {acc.v: 8}}\n"
        "  other: {platform: mine.yaml, set: {acc.v: null}, axes: {ram.latency: [3, 4]}}\n"
    )
    assert cells(rows, "variant", "devices.acc.type", "acc.v", "ram.latency") == [
        ("plain", "copma", "16", "2"),
        ("plain", "copma", "32", "2"),
        ("pinned", "copma", "8", "2"),
        ("other", "small", "", "3"),
        ("other", "small", "", "4"),
    ]


def test_a_model_is_chosen_before_its_parameters(sweep):
    rows, _ = sweep(SHORT + "axes: {acc.u: [2], acc.type: [small]}\n")
    assert cells(rows, "status", "config.devices.acc.u") == [("ok", "2")]


def test_impossible_points_stay_with_their_reason_and_no_figures(sweep):
    rows, _ = sweep("axes:\n  platform: [copma, small]\n  acc.v: [16, 48]\n")
    assert [row["status"] for row in rows] == ["ok", *["impossible"] * 3]
    assert rows[1]["message"].startswith("study.yaml:3: acc.v is 48, but copma needs")
    assert "is not a parameter of small" in rows[2]["message"]
    assert cells(rows[1:], "time_ns", "devices.acc.jobs", "feasible") == [("", "", "False")] * 3


def test_what_only_the_simulator_refuses_is_impossible_too(sweep):
    rows, _ = sweep(SHORT + "axes: {acc.base: [0x4000_0000, 0x8000_0000]}\n")
    assert [row["status"] for row in rows] == ["ok", "impossible"]
    assert "ram" in rows[1]["message"]


def test_a_point_that_reaches_a_limit_has_no_figures(sweep):
    rows, _ = sweep(SHORT + "axes: {simulation.max_time: [1 us, 1 ms]}\n", exit_status=3)
    assert cells(rows, "status", "verified") == [("time_limit", "False"), ("ok", "True")]
    assert rows[0]["time_ns"] == rows[0]["bus.cycles"] == ""


@pytest.mark.parametrize(
    ("action", "status", "reason"),
    [
        ("kill -SEGV $$", "internal_error", "SIGSEGV"),
        (
            'real "$@"; sed -i \'s/"verified": *true/"verified": false/\' "$2"',
            "unverified",
            "not checked",
        ),
    ],
)
def test_one_bad_run_spoils_only_its_row(sweep, sabotaged_simulator, action, status, reason):
    env = sabotaged_simulator(action, when="*'\"v\": 16'*")
    rows, _ = sweep(SHORT + "axes: {acc.v: [16, 32]}\n", env=env, exit_status=1)
    assert [row["status"] for row in rows] == [status, "ok"]
    assert reason in rows[0]["message"]
    assert rows[0]["time_ns"] == ""


def test_a_simulator_that_never_ends_is_stopped(sweep, sabotaged_simulator):
    env = sabotaged_simulator("exec sleep 600")
    (row,), _ = sweep(SHORT + "timeout: 100 ms\n", env=env, exit_status=3)
    assert row["status"] == "time_limit"
    assert "more than 0.1 s of real time" in row["message"]


def test_the_front_is_of_the_feasible_points_of_each_seed(sweep):
    rows, _ = sweep(
        SHORT + "axes: {seed: [1, 2], acc.v: [8, 16, 32], ram.latency: [2, 30]}\n"
        "constraints: [time_ns <= 30 us]\nobjectives: {time_ns: min, acc.v: minimise}\n"
    )
    for row in rows:
        assert row["feasible"] == str(float(row["time_ns"]) <= 30_000) == str(row["acc.v"] != "8")
        assert row["unmet"] == ("" if row["feasible"] == "True" else "time_ns <= 30 us")
    front = cells([row for row in rows if row["pareto"] == "True"], "seed", "acc.v", "ram.latency")
    assert front == [(seed, v, "2") for seed in "12" for v in ("16", "32")]


def test_pareto_per_gives_each_value_its_own_front(sweep):
    study = SHORT + "axes: {acc.v: [16, 32], bus.width: [32, 64]}\n"
    study += "objectives: {workload.jobs_per_second: max}\n"
    assert [row["pareto"][0] for row in sweep(study)[0]] == list("FFFT")
    assert [row["pareto"][0] for row in sweep(study + "pareto_per: acc.v")[0]] == list("FTFT")


@pytest.mark.parametrize("seed", range(20))
def test_the_front_equals_that_of_comparing_every_pair(seed):
    generator = random.Random(seed)
    costs = [tuple(generator.choices(range(6), k=1 + seed % 3)) for _ in range(60)]
    front = Front()
    for cost in costs:
        front.add(cost)
    beaten = {
        loser
        for winner, loser in itertools.permutations(set(costs), 2)
        if all(a <= b for a, b in zip(winner, loser, strict=True))
    }
    assert {cost for cost in costs if cost in front} == set(costs) - beaten


def test_an_unknown_figure_meets_no_constraint(sweep):
    rows, _ = sweep("platform: [copma, small]\nconstraints: [config.devices.acc.v != 1]\n")
    assert cells(rows, "feasible", "unmet") == [
        ("True", ""),
        ("False", "config.devices.acc.v is unknown"),
    ]


CONFIRMED = (
    "platform: lfsr\nset: {workload.jobs: 1, acc.architecture: 1}\nfidelity: lt\n"
    "axes: {ram.latency: [2, 30]}\nobjectives: {time_ns: min}\nconfirm: rtl\n"
)


def test_only_the_front_is_confirmed_at_rtl(sweep, simulate):
    (best, other), done = sweep(CONFIRMED)
    rtl = simulate("lfsr", {"workload.jobs": 1, "acc.architecture": 1}, fidelity="rtl")
    assert (best["confirm.status"], other["confirm.status"]) == ("ok", "")
    assert float(best["confirm.time_ns"]) == rtl["time_ns"]
    error = float(best["time_ns"]) / rtl["time_ns"] - 1
    assert float(best["confirm.time_error"]) == pytest.approx(error)
    assert best["confirm.point"] != best["point"]
    assert "The front at RTL: 1 ok" in done.stdout


def test_wrong_rtl_fails_the_confirmation(sweep, rtl_that_subtracts_c):
    (best, _), _ = sweep(CONFIRMED, env=rtl_that_subtracts_c, exit_status=1)
    assert cells([best], "status", "confirm.status") == [("ok", "wrong_result")]
    assert not best.get("confirm.time_error")


def test_few_new_rtl_designs_are_built_at_once(pqvp, platform, sabotaged_simulator, tmp_path):
    env = sabotaged_simulator("echo 1 >>steps; sleep 0.3; echo -1 >>steps")
    platform(SHORT + "fidelity: rtl\naxes: {acc.v: [4, 8, 16, 32]}\n", "study.yaml")
    pqvp("sweep", "study.yaml", "--out", "out", "--jobs", 4, cwd=tmp_path, env=env)
    at_once = list(itertools.accumulate(map(int, (tmp_path / "steps").read_text().split())))
    assert len(at_once) == 8
    assert max(at_once) <= 2


def test_a_missing_verilator_is_no_impossible_point(sweep, without_verilator):
    rows, _ = sweep(SHORT + "fidelity: [at, rtl]\n", env=without_verilator, exit_status=2)
    assert [row["status"] for row in rows] == ["ok", "bad_input"]


def test_names_stay_text(sweep, tmp_path):
    names = ["=1+1", "@SUM(A1)", "-2", "+x", "'quoted", 'a,"b"\nc', "NA", "1e3", "[bold]é"]
    variants = "".join(f"  {json.dumps(name)}: {{}}\n" for name in names)
    rows, done = sweep(f"{SHORT}objectives: {{time_ns: min}}\nvariants:\n{variants}")
    assert [row["variant"] for row in rows] == [f"'{name}" for name in names[:5]] + names[5:]
    assert list(load(tmp_path / "out")["variant"]) == names
    assert "[bold]é" in done.stdout


def test_a_terminal_gets_a_bar_and_a_log_gets_lines(sweep, tmp_path):
    _, done = sweep(SHORT + "axes: {acc.v: [16, 32]}\n")
    assert done.stderr == "Simulating: 2 points\nWrote out/results.csv\n"
    screen, device = pty.openpty()
    subprocess.run(
        [sys.executable, "-m", "pqvp", "sweep", "study.yaml", "--out", "out"],
        cwd=tmp_path,
        env=os.environ | {"TERM": "xterm"},
        stdout=subprocess.DEVNULL,
        stderr=device,
        check=True,
    )
    shown = os.read(screen, 1 << 16).decode()
    os.close(device)
    os.close(screen)
    assert "2/2" in shown


def test_the_page_can_be_followed(follow_tutorial):
    assert (follow_tutorial("study/sweep.md") / "out/results.csv").is_file()
