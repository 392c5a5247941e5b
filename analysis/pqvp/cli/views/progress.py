"""How far a batch of runs has come, on stderr."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from pqvp.cli.views import terminal
from pqvp.comparison.batch import Task
from pqvp.comparison.runs import Run
from pqvp.running import captions


@contextmanager
def batch_progress(tasks: Sequence[Task]) -> Iterator[Callable[[Task, Run], None]]:
    """Gives the function to call as each run ends. A terminal gets bars, and a log gets lines."""
    totals = Counter(task.fidelity for task in tasks)
    counts = captions.listed([f"{total} at {name.upper()}" for name, total in totals.items()])
    terminal.tell(f"Running {counts}; RTL is built on first use")
    if not sys.stderr.isatty():
        yield _lines(totals)
        return
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as progress:
        bars = {
            name: progress.add_task(name.upper(), total=total) for name, total in totals.items()
        }
        yield lambda task, _: progress.advance(bars[task.fidelity])


def _lines(totals: Counter[str]) -> Callable[[Task, Run], None]:
    """Only RTL is slow enough to deserve a line for each run."""
    done: Counter[str] = Counter()

    def ended(task: Task, run: Run) -> None:
        done[task.fidelity] += 1
        count = f"{run.label} {done[task.fidelity]}/{totals[task.fidelity]}"
        if task.fidelity == "rtl":
            terminal.tell(f"{count}: {task.name}" + ("" if run.ok else f" ({run.outcome})"))
        elif done[task.fidelity] == totals[task.fidelity]:
            terminal.tell(count)

    return ended
