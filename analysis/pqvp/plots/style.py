"""The look that all plots share."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from pqvp import captions
from pqvp.comparison import Comparison, Run
from pqvp.units import format_error

# From Okabe and Ito's palette for colour-blind readers.
FIDELITY_COLOURS = {"lt": "#E69F00", "at": "#56B4E9", "rtl": "#009E73"}
FAILURE_COLOUR = "#B22222"
QUIET_COLOUR = "#444444"
UNTRUSTED_HATCH = "///"

WIDTH_INCHES = 9.0
_CAPTION_COLUMNS = 120
_LINE_INCHES = 0.17
_TITLE_INCHES = 0.42
_MARGIN = 0.012

_SETTINGS = {
    "axes.axisbelow": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "grid.color": "#E4E4E4",
    "hatch.color": "white",
    "legend.frameon": False,
    "savefig.dpi": 150,
    "svg.hashsalt": "pqvp",  # The same figure gives the same file.
    "text.parse_math": False,  # A $ in a user's name is text.
}


@contextmanager
def house_style() -> Iterator[None]:
    """Draw and render inside this. It also shuts out the user's matplotlibrc."""
    with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def titled_figure(
    comparison: Comparison, subject: str, *, height: float, notes: Sequence[str] = ()
) -> Figure:
    """A figure that says what was run, with `height` inches left for its axes."""
    figures = comparison.finished[0].figures
    fidelities = captions.listed([run.label for run in comparison.runs])
    caption = (
        f"{comparison.platform}: {captions.workload_caption(figures)}, "
        f"{captions.platform_caption(figures)}"
    )
    return captioned_figure(f"{subject}: {fidelities}", caption, height=height, notes=notes)


def captioned_figure(
    title: str, caption: str, *, height: float, notes: Sequence[str], legend_height: float = 0
) -> Figure:
    """`height` inches are left for the axes, between the caption and any legend over the notes."""
    header = _wrapped(caption)
    footer = [line for note in notes for line in _wrapped(note)]
    above = _TITLE_INCHES + _LINE_INCHES * len(header)
    below = notes_height(notes)
    total = above + height + legend_height + below

    figure = Figure(figsize=(WIDTH_INCHES, total))
    figure.set_layout_engine(
        "constrained",
        rect=(0, (below + legend_height) / total, 1, height / total),
        w_pad=0.12,
        h_pad=0.08,
    )
    figure.text(_MARGIN, 1 - 0.1 / total, title, size=13, weight="bold", va="top")
    for lines, top in ((header, total - _TITLE_INCHES + 0.05), (footer, below)):
        figure.text(_MARGIN, top / total, "\n".join(lines), size=9, color=QUIET_COLOUR, va="top")
    return figure


def notes_height(notes: Sequence[str]) -> float:
    """In inches."""
    return _LINE_INCHES * (sum(len(_wrapped(note)) for note in notes) + 0.5)


def contention_notes(comparison: Comparison) -> list[str]:
    is_needed = any(run.misses_contention for run in comparison.runs)
    return [captions.CONTENTION_NOTE] if is_needed else []


def timing_label(run: Run) -> str:
    return run.label + (captions.CONTENTION_MARK if run.misses_contention else "")


def against_rtl(error: float) -> str:
    return f"{format_error(error)} against RTL" if error else "equal to RTL"


def fidelity_rows(axes: Axes, runs: Sequence[Run], labels: Sequence[str]) -> None:
    """Gives run k the row at y = k, from the top. A failed run gets a word, never a bar of 0."""
    axes.set_yticks(range(len(runs)), labels)
    axes.set_ylim(len(runs) - 0.4, -0.6)
    axes.set_ylabel("fidelity")
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
    for row, run in enumerate(runs):
        if not run.ok:
            across = axes.get_yaxis_transform()
            axes.text(0.01, row, run.outcome, color=FAILURE_COLOUR, va="center", transform=across)


def label_bar_end(axes: Axes, row: float, end: float, text: str) -> None:
    axes.annotate(text, (end, row), (5, 0), textcoords="offset points", va="center", size=9)


def accelerator_title(comparison: Comparison, name: str) -> str:
    caption = captions.accelerator_caption(comparison.finished[0].figures, name)
    return textwrap.fill(f"{name}: {caption}", 100)


def render(figure: Figure, image_format: str) -> bytes:
    image = io.BytesIO()
    undated = {"Date": None} if image_format == "svg" else None
    figure.savefig(image, format=image_format, metadata=undated)
    return image.getvalue()


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, _CAPTION_COLUMNS)
