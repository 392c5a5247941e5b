"""A sweep's progress on stderr, and what it found on stdout."""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from pqvp.base import units
from pqvp.cli.views import terminal
from pqvp.sweeps.goals import Cell
from pqvp.sweeps.study import Study
from pqvp.sweeps.sweep import Tally

_SECONDS_BETWEEN_LINES = 10
_MOST_ROWS = 20
_QUANTITIES: dict[str, Callable[[int], str]] = {
    "Hz": units.format_frequency,
    "ns": units.format_duration,
    "B": units.format_size,
}


@contextmanager
def stage_progress(stage: str, size: int) -> Iterator[Callable[[], None]]:
    """A terminal gets a bar, and a log a line now and then."""
    if not sys.stderr.isatty():
        terminal.tell(f"{stage}: {_points(size)}")
        yield _lines(stage, size)
        return
    columns = (stage, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        bar = progress.add_task(stage, total=size)
        yield lambda: progress.advance(bar)


def print_sweep(study: Study, tally: Tally) -> None:
    terminal.say(study.title, style="bold")
    terminal.say(f"{_points(tally.statuses.total())}: {_counts(tally.statuses)}")
    terminal.say(f"Runs: {tally.simulated:,} simulated, {tally.reused:,} reused")
    if study.constraints or tally.technologies:
        terminal.say(f"Feasible: {tally.feasible:,}")
    if study.objectives:
        terminal.say(f"On the Pareto front: {len(tally.front):,}")
    if tally.confirmations:
        terminal.say(f"The front at RTL: {_counts(tally.confirmations)}")
    if tally.front:
        terminal.say()
        _print_front(study, tally)
    for caption in tally.technologies:
        terminal.say(caption)
    for status, message in tally.examples.items():
        if status != "ok":
            terminal.tell(f"first {status}: {message}")
    terminal.warn(tally.warnings)


def _print_front(study: Study, tally: Tally) -> None:
    first, direction = next(iter(tally.objectives.items()))
    rows = sorted(tally.front, key=lambda row: float(row[first] or 0), reverse=direction == "max")
    names = [name for name in rows[0] if not name.startswith("confirm.")]
    table = terminal.figure_table(*names, *(["error against RTL"] if study.confirm else []))
    for row in rows[:_MOST_ROWS]:
        cells = [_shown(row[name], tally.axes.get(name, "")) for name in names]
        if study.confirm:
            error = row.get("confirm.time_error")
            status = str(row["confirm.status"])
            cells.append(units.format_error(error) if isinstance(error, float) else status)
        table.add_row(*cells)
    terminal.print_figures(table)
    if len(rows) > _MOST_ROWS:
        terminal.say(f"and {len(rows) - _MOST_ROWS:,} more")


def _shown(cell: Cell, unit: str) -> str:
    if cell is None:
        return ""
    if isinstance(cell, str | bool):
        return str(cell)
    if isinstance(cell, int) and unit in _QUANTITIES:
        return _QUANTITIES[unit](cell)
    return units.format_number(cell) + (f" {unit}" if unit in ("pJ", "mW") else "")


def _points(count: int) -> str:
    return f"{count:,} point{'' if count == 1 else 's'}"


def _counts(statuses: Counter[str]) -> str:
    return ", ".join(f"{count:,} {status}" for status, count in statuses.most_common())


def _lines(stage: str, size: int) -> Callable[[], None]:
    done, told_at = 0, time.monotonic()

    def advance() -> None:
        nonlocal done, told_at
        done += 1
        if time.monotonic() - told_at >= _SECONDS_BETWEEN_LINES:
            told_at = time.monotonic()
            terminal.tell(f"{stage}: {done:,} of {size:,}")

    return advance
