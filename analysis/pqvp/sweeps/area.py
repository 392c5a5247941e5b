"""The area columns of a sweep."""

from collections.abc import Callable, Iterable

from pqvp.config import Config
from pqvp.sweeps.goals import Row

PARTS = ("core", "total")
FIGURES = ("luts", "flip_flops", "dsps", "rams", "depth")


def area_columns(devices: Iterable[str]) -> list[str]:
    owners = ("area", *(f"area.{device}" for device in devices))
    return [f"{owner}.{part}.{name}" for owner in owners for part in PARTS for name in FIGURES]


class Areas:
    def __init__(self, warn: Callable[[Iterable[str]], None]) -> None:
        self._warn = warn

    def of(self, config: Config) -> Row:
        self._warn(["area is unknown, since this pqvp cannot synthesise"])
        return dict.fromkeys(area_columns(config.accelerators))
