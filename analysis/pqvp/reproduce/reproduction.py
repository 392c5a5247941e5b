"""The papers' design points run at each fidelity, and their cycles set against the papers'."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pqvp.base.catalogue import FIDELITIES
from pqvp.base.errors import ExitStatus, Place
from pqvp.comparison.batch import Task
from pqvp.comparison.runs import Run
from pqvp.inputs.config import Config, resolve
from pqvp.inputs.overrides import Override, apply_overrides
from pqvp.inputs.platforms import Platform, load_platform
from pqvp.published import WORKLOAD_SETTINGS, Paper, Point, Series, Settings
from pqvp.running import simulator

JOBS = 4
"""In each run, unless the cycles depend on the seed."""

_DEVICE = "acc"
_PHASES = ("load", "compute", "output")
_NOT_RUN = "not_run"


@dataclass(frozen=True)
class Failure:
    subject: str
    """The configuration, and the fidelity if only one is at fault."""
    status: str
    message: str
    exit_status: int


@dataclass(frozen=True)
class Measurement:
    """The runs of one configuration, which several published points may share."""

    name: str
    paper: Paper
    runs: dict[str, Run]
    """By fidelity. One that was not asked for is absent."""

    @property
    def finished(self) -> list[str]:
        return [fidelity for fidelity, run in self.runs.items() if run.ok]

    @property
    def failures(self) -> list[Failure]:
        failures = [
            Failure(f"{self.name} at {run.label}", run.status, run.message, run.exit_status)
            for run in self.runs.values()
            if not run.ok
        ]
        if objection := self._objection():
            failures.append(Failure(self.name, *objection, ExitStatus.FAILED))
        return failures

    @property
    def sound(self) -> bool:
        """Whether its cycles may be quoted. A tool that is missing casts no doubt on them."""
        doubts = (failure for failure in self.failures if failure.status != "bad_input")
        return bool(self.finished) and not any(doubts)

    def status(self, fidelity: str) -> str:
        run = self.runs.get(fidelity)
        return _NOT_RUN if run is None or run.status == "bad_input" else run.status

    def outcome(self, fidelity: str) -> str:
        """What stands in place of the cycles of a fidelity that has none."""
        return "not run" if self.status(fidelity) == _NOT_RUN else "failed"

    @property
    def jobs(self) -> int:
        return self.paper.seeds or JOBS

    def cycles(self, fidelity: str, phases: Sequence[str]) -> float | None:
        """Of one job. None if there is no such figure."""
        if fidelity not in self.finished:
            return None
        total = sum(self._total(fidelity, phase) for phase in phases)
        if total % self.jobs == 0:
            return total // self.jobs
        return total / self.jobs if self.paper.seeds else None

    def _total(self, fidelity: str, phase: str) -> int:
        return int(self.runs[fidelity].figures["devices"][_DEVICE][f"{phase}_cycles"])

    def _objection(self) -> tuple[str, str] | None:
        """A status and a message, if runs that each ended well cannot be believed together."""
        figures = {fidelity: self.runs[fidelity].figures for fidelity in self.finished}
        jobs = f"{self.paper.job}s"
        if not all(each["verified"] for each in figures.values()):
            return "unverified", f"the {jobs} were not all checked"
        digests = {fidelity: each["workload"]["digest"] for fidelity, each in figures.items()}
        if len(set(digests.values())) > 1:
            return "disagreement", f"the {jobs} differ, with digests {_each(digests)}"
        for phase in _PHASES:
            totals = {fidelity: self._total(fidelity, phase) for fidelity in figures}
            counted = f"{phase} cycles of {self.jobs} {jobs} are {_each(totals)}"
            if len(set(totals.values())) > 1:
                return "disagreement", f"the fidelities disagree: {counted}"
            # The coprocessor loads its program once for all operations.
            even = not self.paper.seeds and (self.paper.workload != "kem" or phase == "compute")
            if even and any(total % JOBS for total in totals.values()):
                return "uneven_cycles", f"the {jobs} took different numbers of cycles: {counted}"
        return None


@dataclass(frozen=True)
class Row:
    """A published point beside what was measured for it."""

    series: Series
    point: Point
    measurement: Measurement

    def cycles(self, fidelity: str) -> float | None:
        return self.measurement.cycles(fidelity, self.series.phases)

    @property
    def ours(self) -> float | None:
        """The count on which all fidelities that ran agree."""
        return self.cycles(self.measurement.finished[0]) if self.measurement.sound else None

    @property
    def residual(self) -> float | None:
        ours, published = self.ours, self.point.cycles
        return None if ours is None or published is None else round(ours - published, 2)

    @property
    def time_us_at_paper_fmax(self) -> float | None:
        return None if self.ours is None else self.ours / self.point.figures["fmax_mhz"]


@dataclass(frozen=True)
class Design:
    paper: Paper
    measurements: dict[str, Measurement]
    """By the configuration's name."""

    @property
    def rows(self) -> list[Row]:
        return [row for series in self.paper.series for row in self.rows_of(series)]

    def rows_of(self, series: Series) -> list[Row]:
        return [
            Row(series, point, self.measurements[_name(self.paper, point.settings)])
            for point in series.points
        ]


@dataclass(frozen=True)
class Reproduction:
    designs: tuple[Design, ...]
    full: bool

    @property
    def measurements(self) -> list[Measurement]:
        return [each for design in self.designs for each in design.measurements.values()]

    @property
    def failures(self) -> list[Failure]:
        return [failure for each in self.measurements for failure in each.failures]

    @property
    def warnings(self) -> list[str]:
        results = (run.result for each in self.measurements for run in each.runs.values())
        return list(dict.fromkeys(text for each in results if each for text in each.warnings))

    @property
    def verdict(self) -> tuple[str, int]:
        """The status and exit status of the gravest failure. A residual is none."""
        failures = [(failure.status, failure.exit_status) for failure in self.failures]
        return min(failures, key=lambda failure: failure[1], default=("ok", ExitStatus.OK))


def plan(papers: Sequence[Paper], *, full: bool) -> list[Task]:
    """A task for each fidelity of each distinct configuration."""
    tasks = []
    for paper in papers:
        for name, settings in _configurations(paper).items():
            config = configure(paper, settings)
            with_rtl = full or paper.in_rtl_sample(settings)
            tasks += [Task(name, config, each) for each in FIDELITIES if with_rtl or each != "rtl"]
    return tasks


def collect(
    papers: Sequence[Paper], tasks: Sequence[Task], runs: Sequence[Run], *, full: bool
) -> Reproduction:
    by_name: dict[str, dict[str, Run]] = {}
    for task, run in zip(tasks, runs, strict=True):
        by_name.setdefault(task.name, {})[task.fidelity] = run

    def design(paper: Paper) -> Design:
        names = _configurations(paper)
        return Design(paper, {name: Measurement(name, paper, by_name[name]) for name in names})

    return Reproduction(tuple(map(design, papers)), full)


def _configurations(paper: Paper) -> dict[str, Settings]:
    points = (point for series in paper.series for point in series.points)
    return {_name(paper, point.settings): point.settings for point in points}


def _name(paper: Paper, settings: Settings) -> str:
    """Equal for equal settings, and with what --set needs to run them again."""
    return " ".join([paper.design, *(f"{key}={text}" for key, text in _as_typed(settings))])


def key_of(setting: str) -> str:
    """In --set's spelling."""
    return f"{'workload' if setting in WORKLOAD_SETTINGS else _DEVICE}.{setting}"


def _as_typed(settings: Settings) -> Iterator[tuple[str, str]]:
    return ((key_of(key), str(value).lower()) for key, value in sorted(settings.items()))


@functools.cache
def _preset(design: str) -> Platform:
    return load_platform(design, simulator.describe())


def configure(paper: Paper, settings: Settings) -> Config:
    typed = [*_as_typed(settings), ("workload.jobs", str(paper.seeds or JOBS))]
    if paper.workload == "kem":
        typed.append(("workload.baseline", "false"))
    overrides = [Override(key, text, Place(_name(paper, settings))) for key, text in typed]
    return resolve(apply_overrides(_preset(paper.design), overrides))


def _each(by_fidelity: Mapping[str, object]) -> str:
    return ", ".join(f"{value} at {fidelity.upper()}" for fidelity, value in by_fidelity.items())
