"""The result of one run."""

from dataclasses import dataclass, fields
from pathlib import Path

from pqvp.base.catalogue import Json


def follows_script(result: Json) -> bool:
    """Such a workload has steps and checks, where others have jobs and products."""
    return "steps" in result["workload"]


def runs_own_program(result: Json) -> bool:
    """Of a result or a resolved configuration. Only that program knows what is right."""
    return bool(result.get("config", result)["workload"]["name"] == "firmware")


def ring_of(result: Json, name: str) -> str | None:
    """Of a device that multiplies. The first release's results have it only among the settings."""
    device = result["devices"][name]
    ring: str | None = (device if "offers" in device else result["config"]["devices"][name]).get(
        "ring"
    )
    return ring


def count_of(result: Json, name: str) -> int:
    """How many devices a pool has, of which its counts are the sums. Also of a configuration."""
    return int(result.get("config", result)["devices"][name].get("count", 1))


def assumed_devices(result: Json) -> list[str]:
    """Those whose figures were given, and follow from no design."""
    return [name for name, each in result["devices"].items() if each.get("assumed")]


def cpu_name(result: Json) -> str:
    """Of a result in which firmware ran."""
    return str(next(name for name, each in result["devices"].items() if each["type"] == "cpu"))


@dataclass(frozen=True)
class Mismatch:
    """A run's first coefficient that differs from the reference product's. Both count from 0."""

    device: str
    job: int
    coefficient: int
    expected: int
    got: int


@dataclass(frozen=True)
class Departure:
    """Where a user's core first did something other than its model. Numbers count from 0."""

    device: str
    job: int
    cycle: int
    word: int
    stream: str
    what: str
    expected: str
    got: str


@dataclass(frozen=True)
class Result:
    data: Json
    """As docs/reference/results.md describes it. A run that failed may lack any of its figures."""
    exit_status: int

    @property
    def status(self) -> str:
        return str(self.data["status"])

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    @property
    def message(self) -> str:
        return str(self.data.get("message", ""))

    @property
    def warnings(self) -> list[str]:
        return list(self.data.get("warnings", ()))

    @property
    def inputs(self) -> list[Path]:
        """The files that RTL or its tools read, beyond those that a manifest lists."""
        return [Path(name) for name in self.data.get("provenance", {}).get("inputs", ())]

    @property
    def mismatch(self) -> Mismatch | None:
        found = self.data.get("workload", {}).get("mismatch")
        return Mismatch(*(found[field.name] for field in fields(Mismatch))) if found else None

    @property
    def departure(self) -> Departure | None:
        for name, device in self.devices.items():
            if found := device.get("departure"):
                return Departure(name, *(found[field.name] for field in fields(Departure)[1:]))
        return None

    @property
    def devices(self) -> dict[str, Json]:
        return dict(self.data.get("devices", {}))
