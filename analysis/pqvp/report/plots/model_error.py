"""How far the models' times are from RTL's."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from pqvp.base.units import format_error
from pqvp.plots import style
from pqvp.report.columns import JOB_TIME
from pqvp.report.findings import Findings
from pqvp.report.plots import rows, scatter
from pqvp.report.plots.encoding import Panel, encode
from pqvp.report.plots.frame import AbsentError
from pqvp.report.plots.scales import Ruler
from pqvp.report.points import Point

_MOST_ROWS = 20
_LEAST_PERCENT = 1.0
_HEADING = "the model's timing error against RTL (%, both simulated)"


def draw(findings: Findings, title: str) -> Figure:
    errors = findings.errors
    if not errors:
        raise AbsentError(
            "no point ran both as a model and as RTL; "
            "add `confirm: rtl` or `fidelity: [at, rtl]` to a study"
        )
    fractions = {each.point: each.fraction for each in errors}
    exact = sum(not each for each in fractions.values())
    notes = [f"Below 0 the model is too fast. Equal to RTL: {exact:,} of {len(errors):,}."]
    reach = max(_LEAST_PERCENT, *(100 * abs(each) for each in fractions.values()))
    draw_them = _draw_rows if len(errors) <= _MOST_ROWS else _draw_panels
    return draw_them(findings, title, fractions, reach, notes)


def _draw_rows(
    findings: Findings, title: str, fractions: dict[Point, float], reach: float, notes: list[str]
) -> Figure:
    fidelities = {point: point.run.fidelity for point in fractions if point.run}
    colours = {
        name: style.FIDELITY_COLOURS.get(name, style.QUIET_COLOUR) for name in fidelities.values()
    }
    keys = [
        (Line2D([], [], color=colour, marker="o", ls=""), name.upper())
        for name, colour in colours.items()
    ]
    table = rows.arrange(findings, list(fractions), lambda point: point, rows.point_label)
    figure, axes = rows.row_figure(findings, title, table, list(fractions), notes, keys)
    for row, point in table.places.items():
        percent, colour = 100 * fractions[point], colours[fidelities[point]]
        axes.plot(percent, row, "o" if point.is_valid else "x", color=colour, markersize=7)
        style.label_bar_end(axes, row, percent, f" {format_error(fractions[point])}")
    axes.axvline(0, color=style.FIDELITY_COLOURS["rtl"], lw=1, zorder=1)
    axes.set(xlim=(-1.4 * reach, 1.4 * reach), xlabel=_HEADING)
    axes.grid(axis="x")
    return figure


def _draw_panels(
    findings: Findings, title: str, fractions: dict[Point, float], reach: float, notes: list[str]
) -> Figure:
    time = findings.column(JOB_TIME)
    places = {
        point: ((point.figure(JOB_TIME) or 0) / time.scale, 100 * fraction)
        for point, fraction in fractions.items()
    }

    def extras(axes: Axes, _: Panel) -> scatter.Extras:
        axis = [(x, 0.0) for x in axes.get_xlim()]
        return scatter.Extras([scatter.Line(axis, style.FIDELITY_COLOURS["rtl"])])

    rulers = (
        Ruler(time.heading),
        Ruler("timing error (%, both simulated)", lambda _: (-reach, reach)),
    )
    encoding = encode(findings, list(places))
    return scatter.plot(
        findings, title, encoding, places, rulers, extras=extras, notes=notes, has_dashes=False
    )
