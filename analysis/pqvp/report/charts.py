"""Which plots a report has, and why it lacks the others."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NoReturn

from pqvp.plots import style
from pqvp.report.columns import RATE, TAIL_LATENCY
from pqvp.report.findings import Findings
from pqvp.report.plots import against_axis, front, model_error, roofline, stacks
from pqvp.report.plots.encoding import VARIANT, tied_to
from pqvp.report.plots.frame import AbsentError, Drawing

FORMATS = ("png", "svg")
FILE_NAME = re.compile(
    r"report-(area|front|roofline|time|traffic|load|latency|error|axis-[\w.-]+)\.(png|svg)"
)

_MOST_AXES = 12


@dataclass(frozen=True)
class Chart:
    name: str
    title: str
    images: dict[str, bytes]
    """By format; empty if the plot is absent."""
    reason: str = ""
    """Why it is absent."""

    def file(self, image_format: str) -> str:
        return f"report-{self.name}.{image_format}"


def draw_charts(findings: Findings) -> list[Chart]:
    charts = []
    with style.house_style():
        for name, title, draw in _wanted(findings):
            try:
                if not findings.finished:
                    raise AbsentError("no point ran successfully")
                figure = draw(findings, title)
            except AbsentError as absence:
                charts.append(Chart(name, title, {}, str(absence)))
            else:
                images = {each: style.render(figure, each) for each in FORMATS}
                charts.append(Chart(name, title, images))
    return charts


def _wanted(findings: Findings) -> Iterator[tuple[str, str, Drawing]]:
    axes = [
        key for key in findings.study.axes if any(key in each.choices for each in findings.points)
    ]
    load = next((key for key in axes if key.endswith(".load")), None)
    measure = findings.column(findings.measure).name
    measure = measure if measure == findings.measure else measure[0].upper() + measure[1:]
    yield "area", "Latency against area", front.draw_area
    is_drawn = findings.area in findings.objectives and findings.measure.endswith("_ns")
    if len(findings.objectives) > 1 and not is_drawn:
        yield "front", "The Pareto front", front.draw_objectives
    yield "time", "Where the time goes", stacks.draw_time
    yield "roofline", "Throughput against bandwidth", roofline.draw
    yield "traffic", "Memory traffic by operand", stacks.draw_traffic
    no_load = _absent(
        "the background load does not vary; add an axis `traffic.load: [0, 0.4, 0.8]`"
    )
    yield "load", "Latency under load", partial(against_axis.draw, axis=load) if load else no_load
    if RATE in axes:
        latency = partial(against_axis.draw, axis=RATE, key=TAIL_LATENCY)
        yield "latency", "Latency against offered load", latency
    yield "error", "Model error against RTL", model_error.draw
    others: list[str] = []
    for key in axes:
        # Tied axes would give the same plot twice.
        if key not in (load, RATE) and not {*others} & {*tied_to(key, findings.points)}:
            others.append(key)
    if len({point.name for point in findings.points}) > 1:
        others.insert(0, VARIANT)
    too_many = _absent(f"only the first {_MOST_AXES} axes are plotted")
    for index, key in enumerate(others):
        draw = partial(against_axis.draw, axis=key) if index < _MOST_AXES else too_many
        yield f"axis-{key}", f"{measure} against {key}", draw


def _absent(reason: str) -> Drawing:
    def refuse(*_: object) -> NoReturn:
        raise AbsentError(reason)

    return refuse
