"""The shipped studies, and the conclusions that their pages draw."""

import json
import math
import re
import shlex
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from pqvp import api
from pqvp.base import locations
from pqvp.report.columns import JOB_TIME
from pqvp.report.files import read_findings
from pqvp.running import simulator
from pqvp.sweeps.columns import check_columns
from pqvp.sweeps.plan import Plan
from pqvp.sweeps.study import read_study

PAGES = Path(__file__).parents[2] / "docs/study/examples"

pytestmark = pytest.mark.filterwarnings("ignore:several masters|.*traffic:UserWarning")


def without_tools(name):
    """The study, less what needs Yosys or Verilator."""
    study = YAML(typ="safe").load(locations.studies()[name])
    return {key: study[key] for key in study if key not in ("constraints", "objectives", "confirm")}


@pytest.fixture
def measure(tmp_path):
    """Gives a function that finds the one point of a study with that variant and those cells."""

    def run(name):
        api.sweep(without_tools(name), tmp_path, jobs=1)
        points = read_findings(tmp_path).points

        def find(variant, **cells):
            wanted = {key.replace("_", "."): value for key, value in cells.items()}
            (point,) = [
                p for p in points if p.cells.items() >= {"variant": variant, **wanted}.items()
            ]
            return point

        return points, find

    return run


@pytest.fixture
def best_relief(pqvp):
    def explain(point):
        done = pqvp("explain", *shlex.split(point.command)[2:], "--json", "-")
        return json.loads(done.stdout)["reliefs"][0]

    return explain


def time(point):
    return point.figure(JOB_TIME) / 1000


def assert_the_page_has(name, points):
    """Each point's time, to the digits that the page gives."""
    text = (PAGES / f"{name}.md").read_text(encoding="utf-8")
    stated = [float(each) for each in re.findall(r"\d+\.\d{2,4}\b", text)]
    for point in points:
        assert any(each == pytest.approx(time(point), rel=6e-4) for each in stated), point.label


@pytest.mark.parametrize("name", locations.studies())
def test_a_study_expands_to_possible_points_and_has_a_page(name):
    catalogue = simulator.describe()
    plan = Plan(read_study(locations.studies()[name]), catalogue)
    check_columns(plan, catalogue)
    configs = [plan.configure(point) for point in plan.points()]
    assert 1 < len(configs) <= 100
    page = (PAGES / f"{name}.md").read_text(encoding="utf-8")
    assert f"pqvp sweep {name} " in page
    assert all((PAGES / image).is_file() for image in re.findall(r"!\[.*\]\((.*)\)", page))


def test_a_study_is_found_by_name_unless_a_file_has_it(pqvp, refusal, tmp_path):
    assert "When a faster core stops helping" in pqvp("list").stdout
    assert "did you mean multipliers?" in refusal("sweep", "multiplier", "--out", "out")
    done = pqvp("sweep", "multipliers", "--out", "multipliers", "--jobs", 1, cwd=tmp_path)
    assert "11 ok" in done.stdout
    (tmp_path / "contention").write_text("platform: lfsr\n")
    assert "1 ok" in pqvp("sweep", "contention", "--out", "out", cwd=tmp_path).stdout


def test_without_yosys_the_saber_study_has_times_and_no_answer(pqvp, tmp_path):
    study = YAML(typ="safe").load(locations.studies()["saber-10k-luts"])
    study |= {"axes": {"bus.width": [32]}, "variants": {"SMALL": study["variants"]["SMALL"]}}
    YAML().dump(study, tmp_path / "study.yaml")
    no_yosys = {"PQVP_YOSYS": tmp_path / "absent"}
    assert pqvp("sweep", "study.yaml", "--out", "out", cwd=tmp_path, env=no_yosys).returncode == 0
    done = pqvp("report", "out", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    said = " ".join(done.stdout.split())
    assert "No point meets the constraints: area.total.luts is unknown (2 points)" in said
    assert "With no constraint, the best is #2 acc.u=8" in said
    assert "hashing" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert not (tmp_path / "out/report-area.png").exists()


@pytest.mark.full
def test_hashing_limits_saber_with_any_multiplier(measure, best_relief):
    points, find = measure("saber-10k-luts")
    best = find("SMALL", acc_u=8, bus_width=32, ram_latency=2)
    assert time(best) == pytest.approx(2255, rel=0.03)
    assert best.run.parts["hashing"] == pytest.approx(0.78, abs=0.02)
    assert {best_relief(p)["kind"] for p in points if p.cells["ram.latency"] == 2} == {"cpu"}
    assert time(find("SMALL", acc_u=8, bus_width=64, ram_latency=2)) > 0.99 * time(best)
    assert time(find("SMALL", acc_u=8, bus_width=32, ram_latency=40)) < 1.09 * time(best)
    assert time(find("x-net", ram_latency=2)) > 0.94 * time(best)
    assert time(find("Keccak alone", bus_width=32, ram_latency=2)) == pytest.approx(1548, rel=0.03)
    both = find("SMALL + Keccak", acc_u=4, bus_width=64, ram_latency=2)
    assert time(both) == pytest.approx(662, rel=0.01)


@pytest.mark.full
@pytest.mark.filterwarnings("ignore:overload|the (CPU|mean|points)|in \\d+ of")
def test_seven_wide_coprocessors_with_a_queue_hold_the_rate(measure):
    _, find = measure("request-rate")

    def tail(count, queue):
        point = find("v = 128", acc_count=count, acc_queue=queue)
        return (point.figure("workload.latency_p99_ns") or math.inf) / 1000

    assert tail(7, 4) == pytest.approx(75, abs=3)
    assert tail(5, 4) == math.inf
    assert min(tail(6, 4), tail(7, 1), tail(8, 1)) > 100 > tail(9, 1)


@pytest.mark.full
def test_multipliers_with_equally_many_lanes_are_equally_fast(measure, best_relief):
    points, find = measure("multipliers")
    assert_the_page_has("multipliers", points)
    for u in (4, 8):
        small, copma = find("SMALL", acc_ring="saber", acc_u=u), find("COPMA", acc_v=u * u)
        assert 1 < time(copma) / time(small) < 1.03
    assert {best_relief(point)["kind"] for point in points} == {"core"}


@pytest.mark.full
def test_the_bus_and_the_memory_end_a_faster_cores_gain(measure, best_relief):
    points, find = measure("faster-core")
    assert_the_page_has("faster-core", points)
    text = (PAGES / "faster-core.md").read_text(encoding="utf-8")
    for point in (each for each in points if each.cells["acc.beta"] == 8):
        relief = best_relief(point)
        assert f"{time(point):.4g} | {relief['what']}, {relief['gain']:.0%} |" in text
    narrow = [time(find("xnet", acc_beta=beta, bus_width=32, ram_latency=2)) for beta in (4, 8)]
    assert narrow[1] > 0.99 * narrow[0]


@pytest.mark.full
def test_priority_protects_only_among_short_bursts(measure):
    points, find = measure("contention")
    assert_the_page_has("contention", points)
    idle = time(find("in turn", traffic_load=0))
    assert time(find("priority", traffic_load=0.8)) < 1.05 * idle
    assert time(find("priority, long background bursts", traffic_load=0.8)) > 1.4 * idle
    assert not find("LT", traffic_load=0.8).is_valid


@pytest.mark.full
def test_a_scratchpad_and_a_crossbar_pay_only_beside_small_caches(measure):
    points, _ = measure("memory-system")
    text = (PAGES / "memory-system.md").read_text(encoding="utf-8")
    for point in points:
        assert f" {time(point) / 1000:.3f} |" in text, point.label


@pytest.mark.full
def test_each_placement_gains_what_its_page_says(measure, best_relief):
    points, _ = measure("kem-placement")
    text = (PAGES / "kem-placement.md").read_text(encoding="utf-8")
    rows = re.findall(r"\| ([\d,.]+) \| ([\d,.]+) \| .* \| (\w+), (\d+)% \|$", text, re.MULTILINE)
    software = {point.cells["work"]: time(point) for point in points if "software" in point.name}
    for point, (stated, speedup, kind, percent) in zip(points, rows, strict=True):
        assert time(point) == pytest.approx(float(stated.replace(",", "")), rel=0.03)
        gain = software[point.cells["work"]] / time(point)
        assert gain == pytest.approx(float(speedup.replace(",", "")), rel=0.05)
        relief = best_relief(point)
        assert (relief["kind"], 100 * relief["gain"]) == (kind, pytest.approx(int(percent), abs=2))
