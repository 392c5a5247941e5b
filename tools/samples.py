"""The sample configurations that each design registers, for the project's own checks."""

import functools
from dataclasses import dataclass, field
from functools import cached_property

from pqvp.base import locations
from pqvp.base.catalogue import Json
from pqvp.inputs.config import resolve
from pqvp.inputs.overrides import apply_overrides, parse_override
from pqvp.inputs.platforms import load_platform
from pqvp.running import simulator

USES = ("tested", "measured", "corners")

catalogue = functools.cache(simulator.describe)


@dataclass(frozen=True)
class Sample:
    """All that one build of a design's RTL depends on."""

    type: str
    width: int = 64
    parameters: dict[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        return " ".join([self.type, *(f"{k}={v}" for k, v in self.settings("acc").items())])

    def settings(self, device: str) -> dict[str, object]:
        own = {f"{device}.{name}": value for name, value in self.parameters.items()}
        return {**own, "bus.width": self.width}

    @property
    def platform(self) -> tuple[str, dict[str, object]]:
        """A preset, and the settings that make its `acc` this sample."""
        presets = [name for name in designs() if name in locations.presets()]
        if self.type in presets:
            return self.type, self.settings("acc")
        # All presets have the same devices around `acc`.
        return presets[0], {"acc.type": self.type, **self.settings("acc")}

    @cached_property
    def core(self) -> Json:
        """Its RTL's sources, its number in the ID register, and what it offers."""
        preset, settings = self.platform
        overrides = [parse_override(f"{key}={value}") for key, value in settings.items()]
        config = resolve(apply_overrides(load_platform(preset, catalogue()), overrides))
        return simulator.rtl_sources(config)["acc"]


def designs() -> list[str]:
    """Those that have RTL, by their numbers."""
    cores = {name: each.core for name, each in catalogue().devices.items() if each.accelerator}
    return sorted((n for n in cores if cores[n]["has_rtl"]), key=lambda n: cores[n]["design"])


@functools.cache
def samples(use: str) -> list[Sample]:
    found = []
    for name in designs():
        for text in catalogue().devices[name].samples[use]:
            parameters = dict(word.split("=") for word in text.split())
            found.append(Sample(name, int(parameters.pop("bus.width", 64)), parameters))
    return found
