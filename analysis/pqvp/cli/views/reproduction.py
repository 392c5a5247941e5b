"""The tables that `pqvp reproduce` prints."""

from collections.abc import Sequence

from rich.text import Text

from pqvp.base.catalogue import FIDELITIES
from pqvp.base.units import format_difference
from pqvp.cli.views import terminal
from pqvp.reproduce.reproduction import Design, Failure, Reproduction, Row
from pqvp.running import captions

_ABSENT = "-"
_HEADINGS = ("", "paper", *map(str.upper, FIDELITIES), "residual", "MHz*", "µs*")
_LEGEND = (
    "Cycles are core cycles per job, without bus stalls. The residual is our count minus the "
    "paper's, and is shown when all the fidelities that ran agree.",
    "* MHz is the paper's Fmax on that device; we have not shown that our RTL reaches it. "
    "µs is our cycle count for the listed phases, at that clock.",
)


def print_reproduction(reproduction: Reproduction) -> None:
    for design in reproduction.designs:
        _print_design(design)
    terminal.say()
    for paragraph in _LEGEND:
        terminal.say(paragraph)
    terminal.say()
    _print_summary(reproduction)


def tell_failures(failures: Sequence[Failure]) -> None:
    """A message that many runs share, as when a tool is missing, is given once."""
    subjects: dict[str, list[str]] = {}
    for failure in failures:
        subjects.setdefault(failure.message, []).append(failure.subject)
    for message, (first, *others) in subjects.items():
        more = f" (and {len(others)} more)" if others else ""
        terminal.tell(f"pqvp: {first}{more}: {message}")


def _print_design(design: Design) -> None:
    paper = design.paper
    terminal.say()
    terminal.say(f"{paper.name} ({paper.design})", style="bold")
    terminal.say(captions.citation(paper.title, paper.authors))
    terminal.say(paper.explanation)
    columns = zip(map(Text, _HEADINGS), *map(_cells, design.rows), strict=True)
    widths = [max(cell.cell_len for cell in column) for column in columns]
    for series in paper.series:
        terminal.say()
        phases = captions.listed(series.phases)
        terminal.say(f"{series.table}, {series.device}: {phases} cycles", style="bold")
        for line in filter(None, (captions.parameters(series.fixed), series.note)):
            terminal.say(line)
        table = terminal.figure_table(*_HEADINGS)
        table.padding = (0, 1, 0, 0)  # A narrower gap, to fit 80 columns.
        for column, width in zip(table.columns, widths, strict=True):
            column.min_width = width
        for row in design.rows_of(series):
            table.add_row(*_cells(row))
        terminal.print_figures(table)


def _cells(row: Row) -> list[Text]:
    style = "" if row.measurement.sound else "red"

    def cycles(fidelity: str) -> Text:
        if (count := row.cycles(fidelity)) is not None:
            return Text(f"{count:,.0f}", style)
        return Text(row.measurement.outcome(fidelity), style or "dim")

    time = row.time_us_at_paper_fmax
    return [
        Text(row.point.label),
        Text(_ABSENT if row.point.cycles is None else f"{row.point.cycles:,}"),
        *map(cycles, FIDELITIES),
        Text(_ABSENT if row.residual is None else format_difference(row.residual), style),
        Text(f"{row.point.figures['fmax_mhz']:g}"),
        Text(_ABSENT if time is None else f"{time:,.3f}"),
    ]


def _print_summary(reproduction: Reproduction) -> None:
    headings = ("configurations", "passed at RTL", "failed", "residual")
    table = terminal.figure_table("design", *headings)
    for design in reproduction.designs:
        measurements = design.measurements.values()
        table.add_row(
            design.paper.design,
            str(len(measurements)),
            str(sum("rtl" in each.finished for each in measurements)),
            str(sum(not each.sound for each in measurements)),
            _range([row.residual for row in design.rows if row.residual is not None]),
        )
    terminal.print_figures(table)
    terminal.say()
    if failed := sum(not each.sound for each in reproduction.measurements):
        counted = captions.counted(failed, "configuration")
        terminal.say(f"FAILED: no residual or time is given for {counted}.", style="bold red")
    else:
        terminal.say(
            "Every result was correct, and the fidelities that ran agree.",
            style="green",
        )
    if not reproduction.full:
        terminal.say("Only a sample is run as RTL; --full runs every configuration.")


def _range(residuals: Sequence[float]) -> str:
    ends = dict.fromkeys((min(residuals), max(residuals))) if residuals else ()
    return " to ".join(map(format_difference, ends)) or _ABSENT
