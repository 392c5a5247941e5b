"""`pqvp report`: its answer, its bottlenecks, its commands and its files."""

import csv
import json
import shlex
import shutil
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from pqvp import api
from pqvp.base import outputs
from pqvp.plots import style
from pqvp.report.answer import answers, cautions
from pqvp.report.columns import JOB_TIME, LUTS
from pqvp.report.examine import examine
from pqvp.report.files import read_findings
from pqvp.report.findings import Findings
from pqvp.report.parts import time_parts
from pqvp.report.plots import against_axis, front, model_error, roofline, stacks
from pqvp.sweeps.stored import Limit

pytestmark = pytest.mark.filterwarnings("ignore:.*(too few|no effect until):UserWarning")

ODD_NAMES = ["_hidden $x^2$", "<script>alert(1)</script> & $\\nothing$"]
DECAPS = {"workload.name": "kem", "workload.operation": "decaps", "workload.jobs": 1}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]
        self.text += " "

    def handle_data(self, data):
        self.text += data


def findings_of(folder, **study):
    api.sweep({"platform": "xnet", **study}, folder, jobs=1)
    return read_findings(folder)


def texts_of(figure):
    legends = [text for legend in figure.legends for text in legend.get_texts()]
    labels = [*figure.texts, *figure.axes[0].texts, *figure.axes[0].get_yticklabels()]
    return [text.get_text() for text in legends + labels]


def xs_of(axes):
    return {
        x for each in axes.collections if each.get_gid() == "points" for x, _ in each.get_offsets()
    }


@pytest.fixture(scope="module")
def reported(pqvp, tmp_path_factory):
    """A sweep with odd names, impossible points, and points that are not valid."""
    folder = tmp_path_factory.mktemp("report")
    study = {
        "format": 1,
        "title": "<b>Widths</b> at $5",
        "platform": "copma",
        "set": {"traffic.load": 0.3},
        "axes": {"acc.v": [16, 48, 64, 128]},
        "variants": {ODD_NAMES[0]: {"fidelity": "at"}, ODD_NAMES[1]: {"fidelity": "lt"}},
        "constraints": ["acc.v <= 64"],
        "objectives": {"time_ns": "min"},
    }
    (folder / "study.yaml").write_text(json.dumps(study))
    assert pqvp("sweep", "study.yaml", "--out", "out", "--jobs", 1, cwd=folder).returncode == 0
    for name in ("report-area.png", "report-axis-bus.width.svg"):
        outputs.write_in_folder(folder / "out" / name, b"old")
    (folder / "out/report-axis-mine.png").write_text("old")
    done = pqvp("report", "out", cwd=folder, env={"MPLBACKEND": "TkAgg", "DISPLAY": None})
    assert done.returncode == 0, done.stderr
    assert "Warning" not in done.stderr
    return folder / "out"


def test_the_page_leads_with_the_best_point_that_is_valid_and_feasible(reported):
    with (reported / "results.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["variant"] for row in rows if row["pareto"] == "True"] == ODD_NAMES[:1]
    text = Page(reported / "report.html").text
    best = f"Best feasible point #3 {ODD_NAMES[0]}, acc.v=64, with total time"
    assert f"{best} {float(rows[2]['time_ns']) / 1000:.2f} µs (simulated)" in text
    assert "With no constraint, the best is #4" in text
    assert text.index(best) < text.index("Plots")
    assert text.count("not valid an LT master shares the bus") == 3
    assert "synthesis has not checked that the designs reach them" in text


def test_an_impossible_point_has_its_reason_and_no_figure(reported):
    text = Page(reported / "report.html").text
    assert f"2 {ODD_NAMES[0]}, acc.v=48 impossible: study.yaml:1: acc.v is 48, but copma" in text
    with style.house_style():
        figure = against_axis.draw(read_findings(reported), "", axis="acc.v")
    axes = figure.axes[0]
    assert xs_of(axes) == {16, 64, 128}
    assert any("cannot be built: 2 points" in text for text in texts_of(figure))


def test_the_page_needs_no_other_file_and_names_stay_text(reported):
    page = Page(reported / "report.html")
    assert all(link.startswith(("data:image/png;", "#")) for link in page.links)
    assert not page.tags & {"script", "link", "iframe"}
    assert all(name in page.text for name in [*ODD_NAMES, "<b>Widths</b> at $5"])
    with style.house_style():
        figure = against_axis.draw(read_findings(reported), "", axis="acc.v")
    assert [text.get_text() for text in figure.legends[0].get_texts()] == ODD_NAMES
    assert not any(text.get_parse_math() for text in figure.legends[0].get_texts())


def test_plots_are_written_or_explained_and_stale_ones_go(reported):
    plots = ["time", "roofline", "traffic", "axis-variant", "axis-acc.v"]
    expected = {f"report-{name}.{kind}" for name in plots for kind in ("png", "svg")}
    assert {path.name for path in reported.glob("report-*")} == expected | {"report-axis-mine.png"}
    for name in plots:
        assert (reported / f"report-{name}.png").read_bytes().startswith(b"\x89PNG")
        assert ElementTree.parse(reported / f"report-{name}.svg").getroot().tag.endswith("svg")
    text = Page(reported / "report.html").text
    for title in ("Latency against area", "Latency under load", "Model error against RTL"):
        assert f"{title} is not drawn: " in text


def test_only_the_leading_point_is_examined_and_its_relief_works_by_hand(pqvp, reported):
    text = Page(reported / "report.html").text
    assert "The bottleneck is the cores: doubling the core clock gains" in text
    assert text.count("not examined") == 5
    findings = read_findings(reported)
    examine(findings)
    ((point, explanation),) = findings.explanations.items()
    assert point.number == 3
    assert f"gains {explanation.trials[0].gain:.1%}" in text
    assert "core: doubling the core clock --set clocks.core=500MHz" in text
    done = pqvp(*shlex.split(point.command)[1:], "--set", "clocks.core=500MHz", "--json", "-")
    rate = json.loads(done.stdout)["workload"]["jobs_per_second"]
    assert rate * point.figure(JOB_TIME) / 1e9 - 1 == pytest.approx(explanation.trials[0].gain)


def test_a_point_that_cannot_be_rerun_to_its_figures_is_not_examined(
    pqvp, build_firmware, tmp_path
):
    def program(turns):
        return build_firmware(f"int main(void) {{ for (volatile int i = 0; i < {turns}; ++i); }}")

    def verdict():
        done = pqvp("report", tmp_path / "out")
        assert done.returncode == 0, done.stderr
        return " ".join(done.stdout.split())

    elf = shutil.copy(program(999), tmp_path / "loop.elf")
    findings_of(tmp_path / "out", set={"workload.name": "firmware", "workload.elf": str(elf)})
    assert "The bottleneck is the CPU" in verdict()
    shutil.copy(program(1999), elf)
    assert "not examined: its results differ now" in verdict()
    elf.unlink()
    assert "not examined: it no longer runs" in verdict()


def test_a_schemes_time_is_split_by_activity(simulate):
    result = simulate("copma", DECAPS)
    decaps = result["workload"]["operations"]["decaps"]
    assert time_parts(result)["hashing"] == decaps["split"]["hashing"] / decaps["cycles"]


def test_a_memory_that_the_cpu_does_not_feel_is_pointed_out(tmp_path):
    settings = {"workload.name": "kem", "workload.jobs": 1, "workload.baseline": False}
    settings["cpu.port"] = "private"
    findings = findings_of(tmp_path, set=settings, axes={"ram.latency": [2, 40]})
    assert any("private port ignores it" in text for text in cautions(findings))


def test_a_users_program_is_one_unchecked_job(build_firmware, tmp_path):
    elf = build_firmware("int main(void) { for (volatile int i = 0; i < 9999; ++i) {} }")
    findings = findings_of(tmp_path, set={"workload.name": "firmware", "workload.elf": str(elf)})
    (point,) = findings.points
    assert cautions(findings) == ["pqvp did not check the outputs of 1 point."]
    assert point.run.roof is None


def test_a_command_gives_its_point_again_without_the_platform_file(pqvp, platform, tmp_path):
    own = platform(
        "clocks: {fast: 333.333333 MHz}\nbus: {clock: fast}\nworkload: {name: polymul, jobs: 2}\n"
        "devices:\n  mul: {type: small, u: 8}\n  noise: {type: traffic, load: 0.123456789}\n"
        "  ram: {type: memory, size: 1 MiB}\n"
    )
    variants = {
        "file": {"platform": str(own)},
        "rings": {"set": {"acc.unified": True, "workload.rings": "saber,kyber768"}},
        "hashing": {"set": {**DECAPS, "keccak.enabled": True}},
        "software": {"set": {**DECAPS, "workload.offload": False}},
        "retyped": {"set": {"acc.type": "copma", "traffic.fidelity": "lt"}, "seed": 7},
    }
    points = findings_of(tmp_path / "out", variants=variants).points
    own.unlink()
    for point in points:
        done = pqvp(*shlex.split(point.command)[1:], "--json", "-")
        assert done.returncode == 0, f"{point.command}\n{done.stderr}"
        first = json.loads((tmp_path / f"out/points/{point.cells['point']}.json").read_text())
        again = json.loads(done.stdout)
        assert list(again["config"]["devices"]) == list(first["config"]["devices"])
        assert again | {"host": None} == first | {"host": None}, point.command


def test_no_point_is_above_its_roof_and_a_slow_core_is_near_it(tmp_path):
    axes = {"bus.width": [32, 128], "clocks.core": ["10 MHz", "2 GHz"]}
    points = findings_of(tmp_path, platform="copma", axes=axes).points
    for point in points:
        roof = point.run.roof
        assert (roof.bytes_a_job, roof.bandwidth) == (768, point.cells["bus.width"] / 8 * 250e6)
        assert roof.core_rate == pytest.approx(point.cells["clocks.core"] / (256 + 1024 + 4))
        assert 1e9 / point.figure(JOB_TIME) < min(roof.core_rate, roof.bandwidth / 768)
    assert 1e9 / points[2].figure(JOB_TIME) > 0.9 * points[2].run.roof.core_rate


@pytest.mark.parametrize(
    ("preset", "rate"), [("xnet", 2 * 250e6 / 578), ("copma-coprocessor", None)]
)
def test_under_soc_the_roofs_follow_from_the_cores_and_the_bus_alone(tmp_path, preset, rate):
    second = {"b.type": preset, "b.base": 0x4000_2000, "b.irq": 3, "b.clock": "core"}
    axes = {"ram.latency": [2, 60], "workload.jobs": [3, 10]}
    findings = findings_of(tmp_path, platform=preset, workload="soc", set=second, axes=axes)
    (roof,) = {point.run.roof for point in findings.points}
    assert roof.core_rate == pytest.approx(rate or roof.core_rate)
    assert all(1e9 / point.figure(JOB_TIME) < roof.core_rate for point in findings.points)


def test_points_that_do_different_work_get_an_answer_each(tmp_path):
    axes = {"acc.ring": ["saber", "sntrup761"], "acc.beta": [1, 2]}
    unasked = findings_of(tmp_path, axes=axes)
    assert [answer.point.number for answer in answers(unasked)] == [2, 4]
    asked = findings_of(tmp_path, axes=axes, objectives={"time_ns": "min"})
    assert [answer.point.number for answer in answers(asked)] == [2, 4]


def with_cells(findings, cells, **changes):
    """The first point, again for each set of cells. This stands in for Yosys and RTL."""
    first = findings.points[0]
    points = [
        replace(first, number=number, cells=first.cells | each, choices={"n": str(number)})
        for number, each in enumerate(cells, 1)
    ]
    return Findings(replace(findings.study, **changes), points)


def test_the_front_is_marked_and_unknown_area_is_left_out(reported):
    missed = {"unmet": f"{LUTS} <= 500"}
    cells = [{LUTS: 100, "time_ns": 9000}, {LUTS: 300, "time_ns": 4000}]
    cells += [{LUTS: 400, "time_ns": 5000}, {LUTS: 900, "time_ns": 2000} | missed, missed]
    findings = with_cells(
        read_findings(reported),
        cells,
        objectives={"time_ns": "min", LUTS: "min"},
        constraints=[Limit(LUTS, "<=", 500, missed["unmet"])],
    )
    assert [point.number for point in findings.front] == [2, 1]
    with style.house_style():
        figure = front.draw_area(findings, "")
    axes = figure.axes[0]
    rings = next(line for line in axes.lines if line.get_gid() == "rings")
    assert rings.get_xydata().tolist() == [[100, 9], [300, 4]]
    assert xs_of(axes) == {100, 300, 400, 900}
    assert [500, 500] in [list(line.get_xdata()) for line in axes.lines]
    assert "LUTs, synthesised" in axes.get_xlabel()
    assert "simulated" in axes.get_ylabel()
    assert any("a figure is unknown: 1 point" in text for text in texts_of(figure))


def test_a_front_that_rtl_refutes_is_said_to_be(reported):
    cells = [{"confirm.status": "wrong_result", "confirm.message": "its outputs differ"}]
    findings = with_cells(read_findings(reported), cells)
    assert "RTL does not confirm 1 point of the front." in cautions(findings)
    assert "At RTL: wrong_result: its outputs differ." in answers(findings)[0].reasons


@pytest.mark.parametrize("count", [1, 10_000])
def test_labels_stay_few_and_apart(reported, count):
    cells = [
        {LUTS: 100 + n, JOB_TIME: 1e6 / (n + 1), "confirm.time_error": n / 1e5}
        for n in range(count)
    ]
    findings = with_cells(read_findings(reported), cells, objectives={}, constraints=[])
    for draw in (front.draw_area, roofline.draw, stacks.draw_time, model_error.draw):
        with style.house_style():
            figure = draw(findings, "A title")
            figure.draw_without_rendering()
        boxes = [text.get_window_extent() for text in figure.axes[0].texts]
        assert len(boxes) <= 20
        assert all(box.count_overlaps(boxes) == 1 for box in boxes)
        assert figure.get_figheight() < 9


def test_plain_results_are_reported_by_what_differs(simulate, tmp_path):
    result = simulate("xnet", fidelity="at")
    as_rtl = json.loads(json.dumps(result).replace('"at"', '"rtl"'))
    files = {
        "at": result,
        "rtl": as_rtl | {"time_ns": result["time_ns"] * 1.25},
        "wide": simulate("xnet", {"acc.beta": 2}),
        "late": simulate("xnet", {"simulation.max_time": "1 us"}, exit_status=3),
        "notes": {"about": "something else"},
    }
    for name, data in files.items():
        (tmp_path / f"{name}.json").write_text(json.dumps(data))
    findings = read_findings(tmp_path)
    assert [point.name for point in findings.points] == ["at", "late", "rtl", "wide"]
    assert "acc.beta" in findings.study.axes
    assert answers(findings)[0].point.name == "wide"
    assert findings.points[1].figure(JOB_TIME) is None
    assert [(each.point.name, each.fraction) for each in findings.errors] == [
        ("at", pytest.approx(-0.2))
    ]


def test_a_comparison_is_reported_with_the_fidelity_that_could_not_run(
    pqvp, tmp_path, without_verilator
):
    pqvp("compare", "lfsr", "--out", tmp_path / "out", env=without_verilator)
    points = read_findings(tmp_path / "out").points
    statuses = {point.name: point.cells["status"] for point in points}
    assert statuses == {"lt": "ok", "at": "ok", "rtl": "bad_input"}


def test_a_sweep_in_which_nothing_ran_right_has_a_page(pqvp, tmp_path):
    findings_of(tmp_path / "out", set={"simulation.max_time": "1 us"})
    assert pqvp("report", tmp_path / "out", "--out", tmp_path / "page").returncode == 0
    assert [path.name for path in (tmp_path / "page").glob("[!.]*")] == ["report.html"]
    text = Page(tmp_path / "page/report.html").text
    assert "No point ran successfully." in text
    assert "time_limit" in text


@pytest.mark.parametrize(
    ("change", "message"),
    [({"format": 2}, "reads only format 1"), ({"complete": False}, "an unfinished sweep")],
)
def test_a_newer_or_unfinished_sweep_is_refused(refusal, reported, tmp_path, change, message):
    summary = shutil.copytree(reported, tmp_path / "out") / "sweep.json"
    summary.write_text(json.dumps(json.loads(summary.read_text()) | change))
    assert message in refusal("report", "out")


def test_a_folder_with_nothing_to_report_is_refused(refusal, tmp_path):
    assert "pqvp sweep STUDY --out DIR" in refusal("report", ".")
    assert "cannot be read as a folder" in refusal("report", "absent")
    assert not list(tmp_path.iterdir())
