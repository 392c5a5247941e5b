"""Printing. Reports go to stdout; progress and diagnostics go to stderr."""

import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.segment import Segment, Segments
from rich.table import Table
from rich.text import Text

_UNLIMITED = 10_000


class _Console(Console):
    def on_broken_pipe(self) -> None:
        # Rich would exit with status 1, which for us means a wrong result.
        raise BrokenPipeError


def _console(width: int | None = None) -> Console:
    """Users' names are text, never markup."""
    return _Console(markup=False, highlight=False, emoji=False, width=width)


def _print_trimmed(renderable: RenderableType, console: Console) -> None:
    """Without the spaces with which Rich pads its lines."""
    trimmed: list[Segment] = []
    for line in console.render_lines(renderable, pad=False):
        while line and not line[-1].text.strip():
            line.pop()
        last = [Segment(part.text.rstrip(), part.style) for part in line[-1:]]
        trimmed += [*line[:-1], *last, Segment.line()]
    console.print(Segments(trimmed), crop=False)


def say(text: str = "", *, style: str = "") -> None:
    """A paragraph, wrapped between words."""
    _print_trimmed(Text(text, style), _console())


def say_verbatim(text: str) -> None:
    """Lines that must stay whole to be copied, such as paths and commands."""
    _console().print(text, soft_wrap=True)


def tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        tell(f"warning: {warning}")


def figure_table(*headings: str) -> Table:
    """A column of labels, and columns of figures."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    table.add_column(headings[0], no_wrap=True)
    for heading in headings[1:]:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def print_figures(table: Table) -> None:
    """At its full width, whatever the terminal's, so that no figure is ever cut."""
    _print_trimmed(table, _console(_UNLIMITED))


def print_definitions(heading: str, rows: Iterable[Sequence[str]]) -> None:
    """Names, with prose in the last column that wraps to the terminal."""
    table = Table.grid(padding=(0, 2))
    for row in rows:
        if not table.columns:
            for _ in row[:-1]:
                table.add_column(no_wrap=True)
            table.add_column(overflow="fold")
        table.add_row(*row)
    if table.rows:
        say(heading, style="bold")
        _print_trimmed(Padding(table, (0, 0, 1, 2), expand=False), _console())
