"""One platform run at each fidelity, and the figures that set the runs side by side."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO

from pqvp import technology
from pqvp.base.catalogue import FIDELITIES, Json
from pqvp.base.errors import ExitStatus, InputError, PqvpError
from pqvp.comparison.difference import Difference, first_difference
from pqvp.inputs.config import Config, says_no_effect, with_fidelity, without_outputs
from pqvp.running import captions, simulator
from pqvp.running.result import Departure, Mismatch, Result, follows_script, runs_own_program
from pqvp.running.work import compared_time_ns

FORMAT = 1
REFERENCE = "rtl"

_SHORTEST_TIMED_RUN_S = 0.005


@dataclass(frozen=True)
class Run:
    fidelity: str
    status: str
    message: str
    exit_status: int
    result: Result | None
    """None if the simulator left no result."""

    @staticmethod
    def ended(fidelity: str, result: Result) -> "Run":
        return Run(fidelity, result.status, result.message, result.exit_status, result)

    @staticmethod
    def broken(fidelity: str, error: PqvpError) -> "Run":
        return Run(fidelity, error.status, str(error), error.exit_status, None)

    @property
    def label(self) -> str:
        return self.fidelity.upper()

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    @property
    def outcome(self) -> str:
        """What stands in place of the figures of a run that is not ok."""
        return "not run" if self.status == "bad_input" else "failed"

    @property
    def mismatch(self) -> Mismatch | None:
        return self.result.mismatch if self.result else None

    @property
    def departure(self) -> Departure | None:
        return self.result.departure if self.result else None

    @property
    def figures(self) -> Json:
        """The result of a run that is ok. A failed run's figures are never compared."""
        return self.result.data if self.result and self.ok else {}

    @property
    def misses_contention(self) -> bool:
        return self.ok and not self.figures["bus"]["contention_modelled"]

    @property
    def counts_jobs(self) -> bool:
        return self.ok and bool(self.figures["workload"].get("jobs"))

    @property
    def simulation_speed(self) -> float | None:
        """Jobs simulated in a second of host CPU time. A script has none."""
        if not self.counts_jobs:
            return None
        return _ratio(self.figures["workload"]["jobs"], self.figures["host"]["simulate_s"])

    @property
    def too_short_to_time(self) -> bool:
        timed = self.counts_jobs and not runs_own_program(self.figures)
        return timed and self.figures["host"]["simulate_s"] < _SHORTEST_TIMED_RUN_S


@dataclass(frozen=True)
class Comparison:
    platform: str
    accelerators: tuple[str, ...]
    runs: tuple[Run, ...]
    blocks: tuple[str, ...] = ()
    """Devices of a user's RTL, which run as RTL in every run."""
    left_out: tuple[str, ...] = ()
    """Warnings of what the user gave and no run used."""

    @property
    def finished(self) -> list[Run]:
        return [run for run in self.runs if run.ok]

    @property
    def follows_script(self) -> bool:
        return any(follows_script(run.figures) for run in self.finished)

    @property
    def runs_own_program(self) -> bool:
        return any(runs_own_program(run.figures) for run in self.finished)

    @property
    def runs_scheme(self) -> bool:
        return any(captions.runs_scheme(run.figures) for run in self.finished)

    @property
    def departure(self) -> Departure | None:
        return next((run.departure for run in self.runs if run.departure), None)

    @property
    def working_accelerators(self) -> list[str]:
        """Those that did a job, and so have figures for one."""
        return [
            name
            for name in self.accelerators
            if any(run.figures["devices"][name]["jobs"] for run in self.finished)
        ]

    @property
    def reference(self) -> Run | None:
        return next((run for run in self.finished if run.fidelity == REFERENCE), None)

    @property
    def first_difference(self) -> Difference | None:
        return first_difference({run.fidelity: run.result for run in self.runs if run.result})

    @property
    def digests_differ(self) -> bool:
        """Among the runs that finished. A script may rightly read other counts at each fidelity."""
        if self.follows_script:
            return False
        return len({run.figures["workload"]["digest"] for run in self.finished}) > 1

    @property
    def products_equal(self) -> bool:
        departs_in_data = self.departure is not None and self.departure.what == "data"
        differ = self.digests_differ or self.first_difference or departs_in_data
        return bool(self.finished) and not differ

    @property
    def status(self) -> str:
        return self._verdict()[0]

    @property
    def exit_status(self) -> int:
        return self._verdict()[1]

    @property
    def warnings(self) -> list[str]:
        """A setting has had its effect if it had one at any fidelity."""
        given = (text for run in self.runs if run.result for text in run.result.warnings)
        return [
            text
            for text in dict.fromkeys([*given, *self.left_out])
            if text in self.left_out
            or not says_no_effect(text)
            or all(text in run.figures["warnings"] for run in self.finished)
        ]

    def time_error(self, run: Run) -> float | None:
        return self._error(run, compared_time_ns)

    def busy_error(self, run: Run, device: str) -> float | None:
        return self._error(run, lambda figures: figures["devices"][device]["busy_cycles"])

    def energy_error(self, run: Run, device: str) -> float | None:
        return self._error(run, lambda figures: figures["devices"][device]["energy_nj"])

    def cycles_error(self, run: Run, operation: str) -> float | None:
        return self._error(run, lambda each: each["workload"]["operations"][operation]["cycles"])

    def speedup(self, run: Run) -> float | None:
        """How many times as fast as the reference the run was simulated."""
        if self.reference is None:
            return None
        return _ratio(run.simulation_speed, self.reference.simulation_speed)

    def _error(self, run: Run, figure: Callable[[Json], float]) -> float | None:
        if self.reference is None or not run.ok:
            return None
        expected = figure(self.reference.figures)
        return _ratio(figure(run.figures) - expected, expected)

    def _verdict(self) -> tuple[str, int]:
        """A wrong result outranks bad input, and that a limit."""
        failures = [(run.status, run.exit_status) for run in self.runs if not run.ok]
        # A user's program may print times.
        if self.digests_differ and not self.runs_own_program:
            failures.append(("wrong_result", ExitStatus.FAILED))
        return min(failures, key=lambda failure: failure[1], default=("ok", ExitStatus.OK))


def possible_fidelities(config: Config) -> tuple[str, ...]:
    devices = config.data["devices"]
    has_rtl = (
        config.models[name].core["has_rtl"] or devices[name].get("core_rtl")
        for name in config.accelerators
    )
    return FIDELITIES if all(has_rtl) else FIDELITIES[:-1]


def compare(
    config: Config,
    fidelities: Sequence[str] = FIDELITIES,
    *,
    trace: Path | None = None,
    output: IO[bytes] | None = None,
    announce: Callable[[str], None] = lambda step: None,
) -> Comparison:
    """Runs one fidelity after another, so that none disturbs another's speed.

    The most detailed of them is the one that is traced, and that writes the workload's output,
    since only it shows every file that the design reads.
    """
    if not config.accelerators and not config.blocks:
        raise InputError(
            "has no accelerator to compare; add one, or use pqvp run", config.place_of("")
        )
    finest = max(fidelities, key=FIDELITIES.index, default=REFERENCE)
    runs: list[Run] = []
    for fidelity in fidelities:
        announce(f"Running {config.name} at {fidelity.upper()}")
        own = config if fidelity == finest else without_outputs(config)
        try:
            result = simulator.simulate(
                technology.prepare(with_fidelity(own, fidelity, force_accelerators=True), announce),
                trace=trace if fidelity == finest else None,
                output=output,
            )
            runs.append(Run.ended(fidelity, result))
        except PqvpError as error:
            # What the first run refuses is wrong with the platform, not with one fidelity.
            if isinstance(error, InputError) and not runs:
                raise
            runs.append(Run.broken(fidelity, error))
    left_out = with_fidelity(config, finest, force_accelerators=True).unused_rtl + [
        f"{key} has no effect in a comparison, which sets it; choose with --fidelity"
        for key in (f"{name}.fidelity" for name in config.accelerators)
        if config.place_of(key).on_command_line and key in config.places
    ]
    return Comparison(
        config.name, tuple(config.accelerators), tuple(runs), tuple(config.blocks), tuple(left_out)
    )


def comparison_json(comparison: Comparison) -> Json:
    """What compare.json holds."""
    all_checked = all(run.figures.get("verified") for run in comparison.runs)
    difference, departure = comparison.first_difference, comparison.departure
    return {
        "format": FORMAT,
        "platform": comparison.platform,
        "status": comparison.status,
        "verified": all_checked and comparison.products_equal,
        "products_equal": comparison.products_equal,
        "first_difference": difference and asdict(difference) | {"wrong": difference.wrong},
        "departure": departure and asdict(departure),
        "warnings": comparison.warnings,
        "fidelities": {run.fidelity: _run_json(comparison, run) for run in comparison.runs},
    }


def _run_json(comparison: Comparison, run: Run) -> Json:
    if not run.ok:
        found = {"mismatch": run.mismatch, "departure": run.departure}
        details = {key: asdict(value) for key, value in found.items() if value}
        return {"status": run.status, "message": run.message} | details
    figures = run.figures
    devices = dict(figures["devices"])
    for name in comparison.accelerators:
        devices[name] = devices[name] | {"busy_error": comparison.busy_error(run, name)}
    return {
        **{key: figures[key] for key in ("status", "verified", "time_ns", "workload", "bus")},
        **{key: figures[key] for key in ("energy_nj", "energy_left_out") if key in figures},
        "time_error": comparison.time_error(run),
        "devices": devices,
        "host": figures["host"]
        | {"jobs_per_second": run.simulation_speed, "speedup": comparison.speedup(run)},
    }


def _ratio(above: float | None, below: float | None) -> float | None:
    return above / below if above is not None and below else None
