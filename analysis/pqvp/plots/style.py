"""The look that all plots share."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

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


def label_bar_end(axes: Axes, row: float, end: float, text: str) -> None:
    axes.annotate(text, (end, row), (5, 0), textcoords="offset points", va="center", size=9)


def render(figure: Figure, image_format: str) -> bytes:
    image = io.BytesIO()
    undated = {"Date": None} if image_format == "svg" else None
    figure.savefig(image, format=image_format, metadata=undated)
    return image.getvalue()


def _wrapped(text: str) -> list[str]:
    return textwrap.wrap(text, _CAPTION_COLUMNS)
