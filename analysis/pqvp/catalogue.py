"""What the simulator offers, as `pqvp-sim describe` tells it."""

from dataclasses import dataclass
from typing import Any, TypeVar

Json = dict[str, Any]
Value = bool | int | float | str | list[str]

FIDELITIES = ("lt", "at", "rtl")
DOCUMENT_TYPES = ("manifest", "core_manifest", "script")
"""Of parameters that name a YAML file, which the simulator is given in its resolved form."""


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    unit: str
    help: str
    default: Value
    expects: str
    min: float | None = None
    max: float | None = None
    powers_of_two: bool = False
    choices: tuple[str, ...] = ()


@dataclass(frozen=True)
class Statistic:
    name: str
    unit: str
    help: str


@dataclass(frozen=True)
class Model:
    """Anything that has parameters: a device type, a workload, or a section such as `bus`."""

    name: str
    help: str
    parameters: dict[str, Parameter]
    statistics: tuple[Statistic, ...]
    accelerator: bool


@dataclass(frozen=True)
class Ring:
    name: str
    n: int
    q: int
    modulus: str
    small_min: int
    small_max: int


@dataclass(frozen=True)
class Catalogue:
    version: str
    sections: dict[str, Model]
    devices: dict[str, Model]
    workloads: dict[str, Model]
    rings: tuple[Ring, ...]

    @property
    def models(self) -> dict[str, Model]:
        return self.sections | self.devices | self.workloads


def parse_catalogue(description: Json) -> Catalogue:
    sections = {name: {"parameters": listed} for name, listed in description["sections"].items()}
    sections["bus"]["statistics"] = description["bus_statistics"]
    return Catalogue(
        version=description["version"],
        sections=_models(sections),
        devices=_models(description["devices"]),
        workloads=_models(description["workloads"]),
        rings=tuple(_record(Ring, ring) for ring in description["rings"]),
    )


def _models(described: Json) -> dict[str, Model]:
    return {
        name: Model(
            name=name,
            help=model.get("help", ""),
            parameters={each["name"]: _record(Parameter, each) for each in model["parameters"]},
            statistics=tuple(_record(Statistic, each) for each in model.get("statistics", ())),
            accelerator=model.get("accelerator", False),
        )
        for name, model in described.items()
    }


_Record = TypeVar("_Record", Parameter, Statistic, Ring)


def _record(kind: type[_Record], data: Json) -> _Record:
    known: Json = {name: data[name] for name in kind.__match_args__ if name in data}
    if "choices" in known:
        known["choices"] = tuple(known["choices"])
    return kind(**known)
