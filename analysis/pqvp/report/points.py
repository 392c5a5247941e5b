"""What the report keeps of each point."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pqvp.base.catalogue import FIDELITIES, Catalogue, Json
from pqvp.report.columns import setting
from pqvp.report.parts import time_parts
from pqvp.report.rerun import Commands, written
from pqvp.report.roof import Roof, roof_of
from pqvp.report.sources import Records, Study
from pqvp.running.captions import technology_caption
from pqvp.running.result import assumed_devices, count_of
from pqvp.running.work import accelerators, compared_time_ns, jobs_of
from pqvp.sweeps.area import asic_cells
from pqvp.sweeps.contest import disqualification
from pqvp.sweeps.goals import Cell, Row, number
from pqvp.sweeps.rows import BETWEEN_WARNINGS, WARNINGS


@dataclass(frozen=True)
class Run:
    """The figures of a point that ran right."""

    is_valid: bool
    """False if an LT master shared the bus."""
    can_be_an_answer: bool
    is_verified: bool
    is_parallel: bool
    """Several accelerators served jobs side by side, so the time a job is no latency."""
    is_assumed: bool
    """Some device's figures were given."""
    fidelity: str
    time_ns: float
    """On which fidelities are compared."""
    outcome: tuple[Cell, ...]
    """What a rerun must give again to be the same run."""
    parts: dict[str, float]
    traffic: dict[str, float]
    """Bytes a job, by operand."""
    roof: Roof | None
    technology: str
    """A caption, if its devices were mapped to a cell library."""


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
    warnings: tuple[str, ...] = ()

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
    is_assumed = all(each.run and each.run.is_assumed for each in points)
    return ", ".join(filter(None, words)) + (" (assumed)" if is_assumed else "")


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
            if reason := disqualification(result):
                row["unmet"] = reason
            row |= {key: cell for key, cell in asic_cells(result).items() if cell is not None}
            row |= study.rules.enter(result, row, tuple(map(row.get, study.pareto_per)))
        listed = filter(None, str(row.pop(WARNINGS, "")).split(BETWEEN_WARNINGS))
        warnings = tuple(map(sys.intern, listed)) or tuple(result.get("warnings", ()))
        choices = {
            axis: setting(row[axis], unit) for axis, unit in study.axes.items() if axis in row
        }
        name = str(row.get("file", row.get("variant", "")))
        points.append(Point(len(points) + 1, name, choices, row, run, settings, command, warnings))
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


def outcome(result: Json) -> tuple[Cell, ...]:
    figures = [result["workload"].get(key) for key in ("jobs", "jobs_per_second", "digest")]
    cycles = [each.get("busy_cycles") for each in result["devices"].values()]
    return result["time_ns"], *figures, *cycles


def _run(result: Json) -> Run:
    working, made_by = accelerators(result), result.get("provenance", {}).get("technology")
    ran_as = {each.get("fidelity") for each in working.values()}
    return Run(
        is_valid=result["bus"]["contention_modelled"],
        can_be_an_answer=not disqualification(result),
        is_verified=result["verified"],
        is_parallel=sum(count_of(result, name) for name in result["workload"].get("by_device", ()))
        > 1,
        is_assumed=bool(assumed_devices(result)),
        fidelity="+".join(each for each in FIDELITIES if each in ran_as),
        time_ns=compared_time_ns(result),
        outcome=outcome(result),
        parts=time_parts(result),
        traffic=_traffic(working, jobs_of(result)),
        roof=roof_of(result),
        technology=technology_caption(made_by) if made_by else "",
    )


def _traffic(working: dict[str, Json], jobs: int) -> dict[str, float]:
    traffic: dict[str, float] = {}
    for device in working.values():
        parts = {
            f"{operand} ({'read' if moved['direction'] == 'read' else 'written'})": moved["bytes"]
            for operand, moved in device.get("operands", {}).items()
        } or {
            "DMA (read)": device["bytes_read"],
            "DMA (written)": device["bytes_written"],
            "register writes": 4 * device.get("register_writes", 0),
            "register reads, with polling": 4 * device.get("register_reads", 0),
        }
        for name, size in parts.items():
            traffic[name] = traffic.get(name, 0) + size / jobs
    return {name: size for name, size in traffic.items() if size}
