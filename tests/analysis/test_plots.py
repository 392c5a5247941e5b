"""A report's plots, read as a person would: by headings, legends, ticks and labels."""

import itertools
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.markers import MarkerStyle
from matplotlib.text import Annotation, Text

from pqvp import api
from pqvp.plots import style
from pqvp.report.columns import JOB_TIME, LUTS
from pqvp.report.files import read_findings
from pqvp.report.findings import Findings
from pqvp.report.plots import against_axis, front, model_error, roofline, stacks
from pqvp.sweeps.contest import LEAVING_OUT, WORK

pytestmark = pytest.mark.filterwarnings("ignore:.*(too few|cut its|different work):UserWarning")

FIVE_AXES = Path(__file__).parents[1] / "cases/studies/five-axes.yaml"
LONG = (
    "a name that goes on and on, far past what fits, %s, and then on for as long again, to its end"
)
MIXED = {
    "fidelity": "at",
    "set": {"workload.jobs": 2},
    "axes": {
        "speed": {"clocks.core": ["200 MHz", "400 MHz"], "ram.latency": [2, 20]},
        "bus.arbitration": ["round_robin", "priority"],
        "bus.width": [32, 64],
    },
    "variants": {
        "x-net": {"platform": "xnet", "axes": {"acc.ring": ["saber", "kyber768"]}},
        "COPMA": {"platform": "copma", "axes": {"acc.v": [16, 48, 64]}},
    },
    "objectives": {"time_ns": "min", "bus.width": "min"},
}


def swept(study, folder):
    api.sweep(study, folder, jobs=1)
    return read_findings(folder)


@pytest.fixture(scope="module")
def five(tmp_path_factory):
    return swept(FIVE_AXES, tmp_path_factory.mktemp("five"))


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Variants with axes of their own, tied and text-valued axes, two rings and failed points."""
    return swept(MIXED, tmp_path_factory.mktemp("mixed"))


def invented(findings, axes, names=("",), cells=lambda _: {}):
    """The first point again for each combination, with seeded figures."""
    first, random, points = findings.points[0], np.random.default_rng(1), []
    for name, *values in itertools.product(names, *axes.values()):
        chosen = dict(zip(axes, values, strict=True))
        figures = {JOB_TIME: random.uniform(1e3, 9e3), LUTS: random.uniform(1e3, 4e3)}
        figures["confirm.time_error"] = random.uniform(-0.01, 0.01)
        points.append(
            replace(
                first,
                number=len(points) + 1,
                name=name,
                choices={axis: str(value) for axis, value in chosen.items()},
                cells=first.cells | chosen | figures | cells(chosen),
            )
        )
    return Findings(replace(findings.study, axes=dict.fromkeys(axes, ""), objectives={}), points)


def drawn(draw, findings):
    with style.house_style():
        figure = draw(findings, "A title")
        FigureCanvasAgg(figure).draw()
    return figure


def along(axis):
    return partial(against_axis.draw, axis=axis)


def numbers_in(text):
    lists = re.findall(r"#[\d-]+(?:,\s[\d-]+)*", text)
    runs = re.findall(r"(\d+)(?:-(\d+))?", " ".join(lists))
    return [number for low, high in runs for number in range(int(low), int(high or low) + 1)]


def labels_of(axes):
    return [each for each in axes.texts if isinstance(each, Annotation)]


def notes_of(figure):
    return " ".join(" ".join(text.get_text() for text in figure.texts).split())


def shape(marker):
    style = MarkerStyle(marker)
    return style.get_path().transformed(style.get_transform()).vertices.tobytes()


def marks_of(figure):
    """Each mark's panel and place, and what its heading and the legends say of it."""
    keys = {}
    for legend in figure.legends:
        for handle, text in zip(legend.legend_handles, legend.get_texts(), strict=True):
            if handle.get_linewidth() > 2:
                assert keys.setdefault(to_hex(handle.get_color()), text) is text
            elif "front" not in text.get_text() and handle.get_marker() != "None":
                assert keys.setdefault(shape(handle.get_marker()), text) is text
    for axes in figure.axes:
        heading = axes.get_title("left").replace("=\n", "=").replace("\n", " ")
        for layer in (each for each in axes.collections if each.get_gid() == "points"):
            for place, colour in zip(layer.get_offsets(), layer.get_facecolors(), strict=True):
                looks = to_hex(colour), layer.get_paths()[0].vertices.tobytes()
                said = [heading, *(keys[each].get_text() for each in looks if each in keys)]
                yield axes, place, set(", ".join(said).split(", "))


def heading_over(axes, row):
    plain = {e.get_position()[1]: e.get_text() for e in axes.texts if e not in labels_of(axes)}
    return plain[max(each for each in plain if each < row)]


def misread(figure, findings, axis=None):
    """The points that a reader cannot find, or for which label and looks disagree."""
    lost = {point.number for point in findings.finished}
    names = {point.name for point in findings.points} - {""}
    rows = {tick.get_position()[1]: tick.get_text() for tick in figure.axes[0].get_yticklabels()}
    for axes, place, said in marks_of(figure):
        rivals = findings.finished
        if axis and rivals[0].figure(axis) is None:
            said |= {f"{axis}={rows[round(place[1])]}", heading_over(axes, place[1])}
        elif axis:
            rivals = [e for e in rivals if e.figure(axis) / findings.column(axis).scale == place[0]]
        for name in said & findings.contests.keys():
            rivals = [each for each in rivals if each in findings.contests[name]]
        stated = {word for word in said if "=" in word or word in names}
        fitting = {each.number for each in rivals if stated <= {*each.label.split(", ")}}
        at = axes.transData.transform(place)
        near = [e for e in labels_of(axes) if np.hypot(*axes.transData.transform(e.xy) - at) < 3]
        if len(fitting) == 1:
            lost -= fitting & {number for each in near for number in numbers_in(each.get_text())}
    return sorted(lost)


def clashes(figure):
    """Texts that overlap or leave the figure, and labels that cover a mark."""
    texts = [*figure.texts, *(text for legend in figure.legends for text in legend.get_texts())]
    for axes in figure.axes:
        texts += [each for each in axes.get_children() if isinstance(each, Text)]
        for axis in (axes.xaxis, axes.yaxis):
            low, high = sorted(axis.get_view_interval())
            ticks = zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=True)
            texts += [axis.label, *(text for at, text in ticks if low <= at <= high)]
    with style.house_style():
        boxes = {text: text.get_window_extent() for text in texts if text.get_text()}
    marks = [
        place
        for axes in figure.axes
        for layer in axes.collections
        if layer.get_gid() == "points"
        for place in axes.transData.transform(layer.get_offsets())
    ]
    return [
        text.get_text()
        for text, box in boxes.items()
        if box.count_overlaps(list(boxes.values())) > 1
        or box.count_contains(marks)
        or figure.bbox.count_contains(box.corners()) < 4
    ]


@pytest.mark.parametrize(
    ("draw", "axis"),
    [
        (front.draw_objectives, "acc.fifo"),
        (roofline.draw, None),
        (along("traffic.load"), "traffic.load"),
        (along("acc.fifo"), "acc.fifo"),
    ],
)
def test_each_point_of_five_axes_can_be_told_from_the_others(five, draw, axis):
    figure = drawn(draw, five)
    assert len(five.finished) == 48
    assert misread(figure, five, axis) == []
    assert clashes(figure) == []


@pytest.mark.parametrize(
    ("draw", "axis"),
    [
        (front.draw_objectives, "bus.width"),
        (roofline.draw, None),
        (along("clocks.core"), "clocks.core"),
        (along("bus.arbitration"), "bus.arbitration"),
    ],
)
def test_so_can_each_of_a_study_with_variants_and_tied_and_text_axes(mixed, draw, axis):
    figure = drawn(draw, mixed)
    assert len(mixed.finished) == 32
    assert misread(figure, mixed, axis) == []
    assert clashes(figure) == []


def test_the_checks_find_a_wrong_legend_a_wrong_number_and_an_overlap(five):
    findings = invented(five, {"a": [1, 2], "b": [1, 2]})
    figure = drawn(along("a"), findings)
    assert (misread(figure, findings, "a"), clashes(figure)) == ([], [])
    first, second = sorted(labels_of(figure.axes[0]), key=Text.get_text)[:2]
    first.set_text("#4")
    assert misread(figure, findings, "a") == [1]
    figure.legends[0].get_texts()[1].set_text("b=1")
    assert misread(figure, findings, "a") == [1, 2, 4]
    first.xy, first.xyann = second.xy, second.xyann
    assert sorted(clashes(figure)) == ["#2", "#4"]


def test_points_that_coincide_share_a_label(five):
    same = {JOB_TIME: 1000, LUTS: 100}
    findings = invented(five, {"a": [1, 2, 3], "b": [1, 2]}, cells=lambda _: same)
    figure = drawn(front.draw_area, findings)
    assert [each.get_text() for each in labels_of(figure.axes[0])] == ["#1-6"]
    assert misread(figure, findings) == []


def test_a_point_beside_the_front_does_not_pass_for_one_on_it(five):
    times = {1: 1001, 2: 1000, 3: 9000}
    findings = invented(five, {"a": times}, cells=lambda at: {JOB_TIME: times[at["a"]], LUTS: 100})
    labels = labels_of(drawn(front.draw_area, findings).axes[0])
    assert [each.get_text() for each in labels] == ["#2 (front), #1", "#3"]


def test_a_failed_point_is_named_in_its_panel_and_gets_no_figure(mixed):
    figure = drawn(along("acc.v"), mixed)
    failed = {point.number for point in mixed.points if point.choices.get("acc.v") == "48"}
    labels = [each for axes in figure.axes for each in labels_of(axes) if round(each.xy[0]) == 48]
    assert {number for each in labels for number in numbers_in(each.get_text())} == failed
    assert {place[0] for _, place, _ in marks_of(figure)} == {16, 64}
    assert f"failed or cannot be built: {len(failed)} points, #{min(failed)}" in notes_of(figure)


def lines_of(axes):
    layers = (each for each in axes.collections if each.get_gid() == "lines")
    return [{*map(tuple, line)} for each in layers for line in each.get_segments()]


def test_contests_share_no_panel_and_no_front(mixed):
    figure = drawn(front.draw_objectives, mixed)
    time = mixed.column("time_ns")
    assert len(mixed.fronts) == 2
    for axes in figure.axes:
        [name] = [name for name in mixed.fronts if axes.get_title("left").startswith(name)]
        numbers = {number for each in labels_of(axes) for number in numbers_in(each.get_text())}
        assert numbers <= {point.number for point in mixed.contests[name]}
        [line] = lines_of(axes)
        times = {point.figure("time_ns") / time.scale for point in mixed.fronts[name]}
        assert {y for _, y in line} == times


def test_no_line_joins_different_work_along_an_axis(five):
    findings = invented(
        five,
        {"terms": [1, 2], "ring": ["p", "q"]},
        cells=lambda chosen: {WORK: f"{chosen['ring']} in sums of {chosen['terms']}"},
    )
    figure = drawn(along("terms"), findings)
    assert [lines_of(axes) for axes in figure.axes] == [[], []]
    assert "ranked separately" in notes_of(figure)
    assert misread(figure, findings, "terms") == []


@pytest.mark.parametrize("draw", [stacks.draw_time, stacks.draw_traffic])
def test_bars_are_numbered_and_stand_under_their_contest(mixed, draw):
    figure = drawn(draw, mixed)
    axes = figure.axes[0]
    assert axes.get_yticklabels()
    for tick in axes.get_yticklabels():
        name = heading_over(axes, tick.get_position()[1])
        assert {*numbers_in(tick.get_text())} <= {point.number for point in mixed.contests[name]}
    assert clashes(figure) == []


@pytest.mark.parametrize("draw", [along("a"), along("variant"), stacks.draw_time, model_error.draw])
def test_long_names_that_differ_only_in_their_middle_stay_apart(five, draw):
    axes = {"a": [1, 2], "b": [1, 2, 3], "file": [f"/{'folder/' * 20}{n}.elf" for n in "xy"]}
    figure = drawn(draw, invented(five, axes, [LONG % "one", LONG % "two"]))
    assert clashes(figure) == []
    for texts in [figure.axes[0].get_yticklabels(), *(each.get_texts() for each in figure.legends)]:
        assert len({text.get_text() for text in texts}) == len(texts)
    assert len({axes.get_title("left") for axes in figure.axes}) == len(figure.axes)


def test_thousands_of_points_are_all_drawn_and_the_plot_says_what_it_cannot_show(five):
    axes = {"a": range(1, 4), "b": range(20), "c": range(7), "d": range(3), "e": range(2)}
    findings = invented(five, axes)
    figure = drawn(front.draw_area, findings)
    assert len(list(marks_of(figure))) == len(findings.points) == 2520
    assert len(figure.axes) <= 16
    labels = [each.get_text() for axes in figure.axes for each in labels_of(axes)]
    assert findings.front[0].number in {number for text in labels for number in numbers_in(text)}
    assert f"{len(labels)} of 2,520 points are labelled" in notes_of(figure)
    assert "points that differ only in e look alike" in notes_of(figure)
    assert "some of the 20 ordered shades" in notes_of(figure)
    assert clashes(figure) == []


def test_a_fidelity_keeps_its_colour(five):
    figure = drawn(along("a"), invented(five, {"a": [1, 2], "acc.fidelity": ["at", "rtl"]}))
    colours = [to_hex(handle.get_color()).upper() for handle in figure.legends[0].legend_handles]
    assert colours == [style.FIDELITY_COLOURS[name] for name in ("at", "rtl")]


@pytest.mark.parametrize("draw", [front.draw_area, along("variant"), stacks.draw_time])
def test_a_long_heading_is_wrapped_and_not_cut(five, draw):
    works = {n: f"{LONG % n}, {LONG % 'again'}, and a little more" for n in (1, 2)}
    findings = invented(five, {"a": works}, ["p", "q"], lambda at: {WORK: works[at["a"]]})
    figure = drawn(draw, findings)
    said = [" ".join(each.get_text().split()) for each in figure.findobj(Text)]
    for work in works.values():
        assert any(work in text for text in said)
    assert clashes(figure) == []


def test_headings_say_what_the_energy_leaves_out_only_where_that_differs(five):
    def leaving_out(*parts):
        works = [f"{work}{LEAVING_OUT}{part}" for work, part in zip("pq", parts, strict=True)]
        return works, invented(five, {"a": [0, 1]}, cells=lambda at: {WORK: works[at["a"]]})

    _, same = leaving_out("cpu", "cpu")
    assert (list(same.contests), same.energy_left_out) == (["p", "q"], "cpu")
    works, different = leaving_out("cpu", "cpu, ram")
    assert (list(different.contests), different.energy_left_out) == (works, "")
