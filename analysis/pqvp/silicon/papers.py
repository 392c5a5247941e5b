"""The areas that the designs' authors published."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from pqvp import published
from pqvp.silicon.area import FAMILY

UNITS = {
    "lut": "LUTs",
    "ff": "flip-flops",
    "slice": "slices",
    "clb": "CLBs",
    "alm": "ALMs",
    "gates": "NAND2 gates",
    "logic_um2": "µm² of logic",
    "ram_um2": "µm² of RAM",
}
_ASICS = Path(published.__file__).parent / "areas"


@dataclass(frozen=True)
class PublishedArea:
    """Of the authors' core, with no shell."""

    design: str
    table: str
    device: str
    """The FPGA family or the process."""
    figures: Mapping[str, float]
    """By a key of UNITS. What the paper does not give is absent."""


def published_area(device: Mapping[str, object]) -> list[PublishedArea]:
    """Every table's row for a design point, with UltraScale+ first. Empty if there is none.

    `device` is its type and all its parameters, as under `config.devices` in a result.
    """
    design = str(device["type"])
    found: list[PublishedArea] = []
    for settings, row in _rows(design):
        if row.figures and _is_point(device, settings) and row not in found:
            found.append(row)
    return sorted(found, key=lambda row: (row.device != FAMILY, "lut" not in row.figures))


def _is_point(device: Mapping[str, object], settings: published.Settings) -> bool:
    """A unified x-net is the same hardware for every ring, and never a dedicated one."""
    if device.get("core_rtl") or bool(device.get("unified")) != bool(settings.get("unified")):
        return False
    ignored = ("ring",) if device.get("unified") else ()
    return all(
        device[name] == value
        for name, value in settings.items()
        if name in device and name not in ignored
    )


def _rows(design: str) -> Iterator[tuple[published.Settings, PublishedArea]]:
    if design in published.designs():
        for series in published.load_paper(design).series:
            for point in series.points:
                figures = {unit: point.figures[unit] for unit in UNITS if unit in point.figures}
                yield point.settings, PublishedArea(design, series.table, series.device, figures)
    if (file := _ASICS / f"{design}.toml").is_file():
        data = tomllib.loads(file.read_text(encoding="utf-8"))
        yield (
            data["settings"],
            PublishedArea(design, data["table"], data["device"], data["figures"]),
        )
