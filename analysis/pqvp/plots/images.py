"""A plot as files. Matplotlib is loaded only when one is drawn."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_IMAGE_FORMATS = ("png", "svg")


def image_files(folder: Path, plot: str) -> list[Path]:
    return [folder / f"{plot}.{suffix}" for suffix in _IMAGE_FORMATS]


def images(plot: str, draw: Callable[[], "Figure"]) -> dict[str, bytes]:
    """The plot in each format, by its file's name."""
    from pqvp.plots import style

    with style.house_style():
        figure = draw()
        return {f"{plot}.{suffix}": style.render(figure, suffix) for suffix in _IMAGE_FORMATS}
