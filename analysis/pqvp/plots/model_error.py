"""How far the models' times are from RTL's."""

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from pqvp.plots import marks, style
from pqvp.report.columns import JOB_TIME
from pqvp.report.findings import Findings
from pqvp.units import format_error

_MOST_ROWS = 20
_LEAST_PERCENT = 1.0
_HEADING = "error of the model's time against RTL's (%, both simulated)"


def draw(findings: Findings, title: str) -> Figure:
    errors = findings.errors
    if not errors:
        raise marks.AbsentError(
            "no point ran both as a model and as RTL; "
            "add `confirm: rtl` or `fidelity: [at, rtl]` to a study"
        )
    fidelities = [each.point.run.fidelity if each.point.run else "" for each in errors]
    colours = {name: style.FIDELITY_COLOURS.get(name, style.QUIET_COLOUR) for name in fidelities}
    keys = [
        (Line2D([], [], color=colour, marker="o", ls=""), name.upper())
        for name, colour in colours.items()
    ]
    exact = sum(not each.fraction for each in errors)
    notes = [f"Below 0 the model is too fast. Equal to RTL: {exact:,} of {len(errors):,}."]
    in_rows = len(errors) <= _MOST_ROWS
    height = marks.rows_height(len(errors)) if in_rows else 4.0
    drawn = [each.point for each in errors]
    figure, axes = marks.frame(findings, title, drawn, notes=notes, keys=keys, height=height)
    time = findings.column(JOB_TIME)
    percents = [100 * each.fraction for each in errors]
    others = [
        row if in_rows else (point.figure(JOB_TIME) or 0) / time.scale
        for row, point in enumerate(drawn)
    ]
    kinds = [(name, point.is_valid) for name, point in zip(fidelities, drawn, strict=True)]
    for kind in dict.fromkeys(kinds):
        chosen = [index for index, each in enumerate(kinds) if each == kind]
        pair = [percents[index] for index in chosen], [others[index] for index in chosen]
        axes.plot(
            *(pair if in_rows else pair[::-1]),
            "o" if kind[1] else "x",
            color=colours[kind[0]],
            markersize=7 if in_rows else 4,
        )
    reach = max(_LEAST_PERCENT, *map(abs, percents))
    if in_rows:
        for row, each in enumerate(errors):
            style.label_bar_end(axes, row, percents[row], f" {format_error(each.fraction)}")
        marks.label_rows(axes, [f"#{point.number} {point.label}" for point in drawn])
        axes.axvline(0, color=style.FIDELITY_COLOURS["rtl"], lw=1, zorder=1)
        axes.set(xlim=(-1.4 * reach, 1.4 * reach), xlabel=_HEADING)
    else:
        axes.axhline(0, color=style.FIDELITY_COLOURS["rtl"], lw=1, zorder=1)
        marks.scale_axis(axes, "x", time.heading, others)
        axes.set(ylim=(-1.1 * reach, 1.1 * reach), ylabel="error of the time (%, both simulated)")
    axes.grid(axis="x" if in_rows else "y")
    return figure
