"""What the report keeps of each point."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pqvp.catalogue import FIDELITIES, Catalogue, Json
from pqvp.report import bottleneck as rule
from pqvp.report.columns import JOB_TIME, setting
from pqvp.report.rerun import Commands, written
from pqvp.report.sources import Records, Study
from pqvp.sweeps.goals import Cell, Row, number

_WORK = ("name", "scheme", "operation", "rings", "elf", "script")


@dataclass(frozen=True)
class Roof:
    """What bounds the jobs a second."""

    bandwidth: float
    """Bytes a second on each of the bus's two channels."""
    bytes_a_job: float
    """Of the accelerators, on the channel that they use more."""
    core_rate: float
    """Jobs a second if the busiest core never stood still."""


@dataclass(frozen=True)
class Run:
    """The figures of a point that ran right."""

    is_valid: bool
    """False if an LT master shared the bus."""
    is_verified: bool
    is_parallel: bool
    """Several accelerators served jobs side by side, so the time a job is no latency."""
    fidelity: str
    work: str
    """Points that differ in this solve different problems."""
    bottleneck: rule.Bottleneck
    parts: dict[str, float]
    traffic: dict[str, float]
    """Bytes a job, by operand."""
    roof: Roof | None
    warnings: list[str]


@dataclass(frozen=True, eq=False)
class Point:
    number: int
    """From 1, in the order of the table."""
    name: str
    """Of its variant or file, if that tells it from others."""
    choices: dict[str, str]
    """By axis, as text."""
    cells: Row
    """Only the known ones."""
    run: Run | None
    settings: dict[str, str] = field(default_factory=dict)
    command: str = ""

    @property
    def label(self) -> str:
        return describe([self])

    @property
    def is_valid(self) -> bool:
        return bool(self.run and self.run.is_valid)

    @property
    def is_feasible(self) -> bool:
        return self.is_valid and "unmet" not in self.cells

    def figure(self, column: str) -> float | None:
        return number(self.cells.get(column))


def describe(points: Sequence[Point]) -> str:
    """What the points have in common."""
    first = points[0]
    words = [first.name] if all(each.name == first.name for each in points) else []
    for axis, text in first.choices.items():
        if all(each.choices.get(axis) == text for each in points):
            words.append(f"{axis}={text}")
    return ", ".join(filter(None, words))


def read_points(study: Study, records: Records, catalogue: Catalogue) -> list[Point]:
    commands = Commands(catalogue)
    points: list[Point] = []
    for row, result in records:
        run, settings, command = None, {}, ""
        if config := result.get("config"):
            texts = written(config, catalogue).items()
            settings = {sys.intern(key): sys.intern(text) for key, text in texts}
            command = commands.of(config, settings, str(row.get("platform")))
        if row["status"] == "ok":
            run = _run(result)
            row[JOB_TIME] = _job_time(result)
        choices = {
            axis: setting(row[axis], unit) for axis, unit in study.axes.items() if axis in row
        }
        name = str(row.get("file", row.get("variant", "")))
        points.append(Point(len(points) + 1, name, choices, row, run, settings, command))
    return _without_constants(points)


def _without_constants(points: list[Point]) -> list[Point]:
    """A label keeps the axes that its variant sweeps, and those on which all variants compare."""
    values: dict[str, dict[Cell, set[str]]] = {}
    for point in points:
        for axis, text in point.choices.items():
            values.setdefault(axis, {}).setdefault(point.cells.get("variant"), set()).add(text)
    variants = {point.cells.get("variant") for point in points}
    shared = {
        axis
        for axis, by_variant in values.items()
        if by_variant.keys() == variants and len(set().union(*by_variant.values())) > 1
    }
    has_names = len({point.name for point in points}) > 1
    trimmed = []
    for point in points:
        choices = {
            axis: text
            for axis, text in point.choices.items()
            if axis in shared or len(values[axis][point.cells.get("variant")]) > 1
        }
        name = point.name if has_names or not choices else ""
        trimmed.append(replace(point, name=name, choices=choices))
    return trimmed


def _jobs(result: Json) -> int:
    """A user's program or script counts as one."""
    return int(result["workload"].get("jobs") or 1)


def _job_time(result: Json) -> float:
    """A scheme's operations leave out the firmware's start-up."""
    operations = result["workload"].get("operations", {}).values()
    total = sum(each["time_ns"] * each["count"] for each in operations) or result["time_ns"]
    return float(total / _jobs(result))


def _run(result: Json) -> Run:
    config, working = result["config"], rule.accelerators(result)
    ran_as = {each.get("fidelity") for each in working.values()}
    workload = config["workload"]
    work = [workload.get(key) for key in _WORK]
    if "scheme" not in workload and not workload.get("rings"):
        work += sorted({config["devices"][name].get("ring", "") for name in working})
    return Run(
        is_valid=result["bus"]["contention_modelled"],
        is_verified=result["verified"],
        is_parallel=len(result["workload"].get("by_device", ())) > 1,
        fidelity="+".join(each for each in FIDELITIES if each in ran_as),
        work=" ".join(" ".join(each) if isinstance(each, list) else each for each in work if each),
        bottleneck=rule.bottleneck(result),
        parts=rule.time_parts(result),
        traffic=_traffic(working, _jobs(result)),
        roof=_roof(result, working),
        warnings=result.get("warnings", []),
    )


def _traffic(working: dict[str, Json], jobs: int) -> dict[str, float]:
    traffic: dict[str, float] = {}
    for device in working.values():
        for operand, moved in device.get("operands", {}).items():
            owner = "Keccak " if device["type"] == "keccak" else ""
            name = f"{owner}{operand} ({'read' if moved['direction'] == 'read' else 'written'})"
            traffic[name] = traffic.get(name, 0) + moved["bytes"] / jobs
    return {name: size for name, size in traffic.items() if size}


def _roof(result: Json, working: dict[str, Json]) -> Roof | None:
    config, devices = result["config"], working.values()
    moved = max(sum(each[key] for each in devices) for key in ("bytes_read", "bytes_written"))
    seconds = max((each["core_cycles"] / each["clock_hz"] for each in devices), default=0)
    if not moved or not seconds:
        return None
    bandwidth = config["bus"]["width"] / 8 * config["clocks"][config["bus"]["clock"]]
    return Roof(bandwidth, moved / _jobs(result), _jobs(result) / seconds)
