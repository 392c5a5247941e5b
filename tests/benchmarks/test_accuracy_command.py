"""What `./dev accuracy` draws, and that its judge can fail. AT stands in for the RTL."""

import copy
import csv
import shlex
from dataclasses import replace

import pytest
from tests.benchmarks.accuracy import __main__ as command
from tests.benchmarks.accuracy.builds import DESIGNS, WIDTHS, design_of
from tests.benchmarks.accuracy.draw import ROUND, Scenario, configurations
from tests.benchmarks.accuracy.judge import judge
from tests.benchmarks.accuracy.measure import Measurements, measure, set_against_rtl

from pqvp.comparison import batch
from pqvp.comparison.runs import Run
from pqvp.running.result import Result

DRAWN = configurations(command.SEED, command.COUNT)
AT_IDLE, AT_LOADED, AT_THROUGHPUT, LT_IDLE, TRAFFIC, WAITS, OUTPUTS = range(7)


def test_the_draw_depends_on_the_seed_alone():
    assert configurations(command.SEED, ROUND) == DRAWN[:ROUND]
    assert configurations(2, ROUND) != DRAWN[:ROUND]
    assert len({each.command for each in DRAWN}) == len(DRAWN) >= 300


@pytest.mark.parametrize("design", DESIGNS)
def test_each_design_meets_every_scenario_and_axis(design):
    own = [each for each in DRAWN if design_of(each.builds["acc"]) == design]
    assert {each.scenario for each in own[: ROUND // len(DESIGNS)]} == set(Scenario)
    assert {each.settings["bus.width"] for each in own} == set(WIDTHS)
    axes = (
        *("acc.fifo", "acc.clock", "clocks.sys", "clocks.core", "ram.latency", "ram.banks"),
        *("bus.burst", "bus.outstanding", "bus.crossing", "bus.arbitration", "traffic.load"),
        *("other.type", "workload.name")[: 1 if design == "keccak" else 2],
    )
    for axis in axes:
        assert len({each.settings.get(axis) for each in own}) > 1, axis


def test_a_scenario_has_what_its_name_says():
    for each in DRAWN:
        loaded, dram = (key in each.settings for key in ("traffic.load", "ram.queue"))
        at_once = len(each.builds) == 2 and each.settings["workload.name"] != "kem"
        assert at_once == (each.scenario is Scenario.PAIR)
        if not at_once:
            assert loaded == (each.scenario is Scenario.LOADED)
        if not (at_once or loaded):
            assert dram == (each.scenario is Scenario.DRAM)


@pytest.fixture(scope="module")
def sample():
    """A short configuration of products in each scenario with no firmware, with its runs."""
    short = [
        each
        for each in DRAWN
        if each.settings["workload.name"] == "polymul" and 1 < each.settings["workload.jobs"] <= 12
    ]
    # Two accelerators hardly meet on a memory that answers at once.
    short = [
        each for each in short if each.scenario is not Scenario.PAIR or each.settings["ram.latency"]
    ]
    scenarios = [each for each in Scenario if each is not Scenario.CPU]
    chosen = [next(each for each in short if each.scenario is wanted) for wanted in scenarios]
    runs = {}
    run_all = batch.run_all

    def without_rtl(tasks, ended):
        models = [replace(task, fidelity=task.fidelity.replace("rtl", "at")) for task in tasks]
        for task, run in zip(tasks, run_all(models, ended), strict=True):
            for name in task.config.accelerators:
                run.figures["devices"][name]["fidelity"] = task.fidelity
            runs.setdefault(task.name, {})[task.fidelity] = replace(run, fidelity=task.fidelity)
        return [runs[task.name][task.fidelity] for task in tasks]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batch, "run_all", without_rtl)
        assert not measure(chosen).failures
    return {each.scenario: (each, runs[str(each.number)]) for each in chosen}


def measured(sample, scenario=None, fidelity=None, change=None):
    """With `change` applied to one result."""
    found = Measurements([], [])
    for configuration, runs in sample.values():
        if configuration.scenario is scenario:
            data = copy.deepcopy(runs[fidelity].figures)
            change(data)
            runs = runs | {fidelity: Run.ended(fidelity, Result(data, 0))}
        compared = set_against_rtl(configuration, runs)
        found.rows.extend(compared.rows)
        found.failures.extend(compared.failures)
    return found


def missed(found):
    return {number for number, verdict in enumerate(judge(found)) if not verdict.met}


def scaled(key, factor):
    def change(result):
        *tables, last = key.split(".")
        for table in tables:
            result = result[table]
        result[last] *= factor

    return change


BUSY = "devices.acc.busy_cycles"


@pytest.mark.parametrize(
    ("scenario", "fidelity", "change", "expected"),
    [
        (None, None, None, set()),
        (Scenario.IDLE, "at", scaled(BUSY, 1.0001), {AT_IDLE}),
        (Scenario.DRAM, "at", scaled(BUSY, 0.994), {AT_IDLE}),
        (Scenario.LOADED, "at", scaled(BUSY, 0.981), set()),
        (Scenario.LOADED, "at", scaled(BUSY, 0.979), {AT_LOADED}),
        (Scenario.PAIR, "at", scaled("devices.other.busy_cycles", 1.021), {AT_LOADED}),
        (
            Scenario.PAIR,
            "at",
            scaled("workload.by_device.other.jobs_per_second", 1.021),
            {AT_THROUGHPUT},
        ),
        (Scenario.IDLE, "lt", scaled(BUSY, 1.029), set()),
        (Scenario.IDLE, "lt", scaled(BUSY, 1.031), {LT_IDLE}),
        (Scenario.LOADED, "lt", scaled("devices.acc.bytes_read", 2), {TRAFFIC}),
        (Scenario.IDLE, "at", scaled("devices.acc.operands.small.bursts", 2), {TRAFFIC}),
        (Scenario.LOADED, "at", scaled("devices.acc.grant_wait_cycles", 2), {WAITS}),
        (Scenario.IDLE, "lt", scaled("devices.acc.memory_wait_cycles", 2), {WAITS}),
        (Scenario.DRAM, "lt", scaled("devices.acc.jobs", 2), {OUTPUTS}),
        (Scenario.DRAM, "at", lambda result: result.update(verified=False), {OUTPUTS}),
        (Scenario.DRAM, "at", lambda result: result["workload"].update(digest=""), {OUTPUTS}),
        (Scenario.IDLE, "rtl", lambda result: result.update(status="hang"), {OUTPUTS, LT_IDLE}),
    ],
)
def test_the_judge_finds_a_model_that_is_off(sample, scenario, fidelity, change, expected):
    assert missed(measured(sample, scenario, fidelity, change)) == expected


def test_lt_is_wrong_under_contention_and_says_so(sample):
    rows = [row for row in measured(sample).rows if row.fidelity == "lt"]
    wrong = {row.configuration.scenario for row in rows if row.busy_error}
    assert wrong - {Scenario.DRAM} == {Scenario.LOADED, Scenario.PAIR}
    for row in rows:
        if row.configuration.scenario is not Scenario.DRAM:
            assert row.warned == (row.configuration.scenario in wrong)
        assert row.warned or row.identical


def test_a_miss_fails_the_command_with_a_case_that_runs_and_leaves_the_docs(
    sample, monkeypatch, tmp_path, capsys, pqvp
):
    found = measured(sample, Scenario.LOADED, "at", scaled(BUSY, 1.5))
    monkeypatch.setattr(command, "measure", lambda *_: found)
    monkeypatch.setattr(command, "DOCS", tmp_path / "absent")
    assert command.main(["--out", str(tmp_path)]) == 1

    printed = capsys.readouterr().out.replace("\\\n", "")
    assert "median 0, worst 50% | **missed**" in printed
    case = next(line for line in printed.splitlines() if "pqvp compare" in line)
    assert shlex.split(case)[2:] == sample[Scenario.LOADED][0].arguments
    assert pqvp(*shlex.split(case)[1:], "--fidelity", "lt,at").returncode == 0
    with (tmp_path / "accuracy.csv").open() as file:
        assert len(list(csv.DictReader(file))) == len(found.rows)
