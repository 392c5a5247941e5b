"""Runs a platform as it is and under each relief, side by side, and ranks what they gain."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from pqvp import technology
from pqvp.base import units
from pqvp.base.catalogue import Json
from pqvp.base.errors import InputError, Place
from pqvp.explain.reliefs import Relief, Settings, reliefs_of
from pqvp.inputs.config import Config
from pqvp.running.cache import CachedResults
from pqvp.running.identity import Fingerprints
from pqvp.running.pool import usable_cores
from pqvp.running.runs import Runs
from pqvp.running.tasks import run_locally
from pqvp.running.work import has_arrivals

FORMAT = 1
NONE = "none"

_NO_TIMEOUT_S = 1e6
_A_LOSS = -0.01
_PATIENCE = 10
"""A relieved run that takes so many times as long is given up: a driver with a race may spin."""
_IN_NO_RERUN = ("output", "gdb")
"""Settings of the workload that reach outside the simulation, and change no figure."""


@dataclass(frozen=True)
class Trial:
    relief: Relief
    gain: float
    """The new rate of jobs over the old, less 1."""
    crossing: float | None = None
    """Of a relief that loses since it adds a clock crossing, the gain of that crossing alone."""


@dataclass(frozen=True)
class Explanation:
    result: Json
    """Of the platform as it is."""
    trials: list[Trial]
    """Best first."""
    untried: list[tuple[Relief, str]]
    """Each with the reason that it has no gain."""

    @property
    def bottleneck(self) -> str:
        return self.trials[0].relief.kind if self.trials and self.trials[0].gain > 0 else NONE

    def as_json(self) -> Json:
        def entry(relief: Relief) -> Json:
            return {"kind": relief.kind, "what": relief.what, "set": as_typed(relief.settings)}

        return {
            "format": FORMAT,
            "bottleneck": self.bottleneck,
            "reliefs": [entry(each.relief) | {"gain": each.gain} for each in self.trials],
            "untried": [entry(relief) | {"reason": reason} for relief, reason in self.untried],
            "result": self.result,
        }


def as_typed(settings: Settings) -> dict[str, int | float | str]:
    """As --set takes them."""
    return {
        key: units.format_frequency(value).replace(" ", "") if key.startswith("clocks.") else value
        for key, value in settings.items()
    }


def as_options(settings: Settings) -> str:
    return " ".join(f"--set {key}={value}" for key, value in as_typed(settings).items())


class Experiments:
    """Runs that are kept in the cache folder, so that none is simulated twice."""

    def __init__(self) -> None:
        runner = partial(run_locally, jobs=usable_cores())
        self._runs = Runs(CachedResults(), Fingerprints(), runner, _NO_TIMEOUT_S)

    def run(self, config: Config) -> Json:
        """The result of the platform as it is, which may be a failure."""
        return self._results([_repeatable(config)])[0]

    def explain(self, config: Config, result: Json, fmax_mhz: Mapping[str, float]) -> Explanation:
        """`result` is what `run` gave, and is ok. `fmax_mhz` has each known Fmax, by device."""
        if not result["bus"]["contention_modelled"]:
            raise InputError(
                "several masters share the bus and one is LT, which ignores contention, so the "
                "gains would be wrong; run them all at AT"
            )
        reliefs = [_marked(each, result["config"], fmax_mhz) for each in reliefs_of(result)]
        limited = _limited(_repeatable(config), _PATIENCE * (int(result["time_ns"]) + 1000))
        if has_arrivals(result):
            # A rate that nothing can hold ends each run once it has found the capacity.
            workload = limited.data["workload"] | {"rate": config.workload.parameters["rate"].max}
            limited = replace(limited, data=limited.data | {"workload": workload})
        configs = [_relieved(limited, each.settings) for each in reliefs]
        trials, untried = [], []
        for relief, relieved in zip(reliefs, self._results(configs), strict=True):
            if relieved["status"] == "ok":
                gain, crossing = _gain(result, relieved), None
                if relief.parting and gain < _A_LOSS:
                    (parted,) = self._results([_relieved(limited, relief.parting)])
                    crossing = _gain(result, parted) if parted["status"] == "ok" else None
                trials.append(Trial(relief, gain, crossing))
            else:
                untried.append((relief, relieved["message"].partition("\n")[0]))
        return Explanation(result, sorted(trials, key=lambda each: -each.gain), untried)

    def _results(self, configs: list[Config]) -> list[Json]:
        self._runs.complete(configs, lambda: None)
        return [self._runs.result(each)[1] for each in configs]


def _marked(relief: Relief, config: Json, fmax_mhz: Mapping[str, float]) -> Relief:
    for name, megahertz in fmax_mhz.items():
        clock = relief.settings.get(f"{name}.clock", config["devices"][name]["clock"])
        if relief.settings.get(f"clocks.{clock}", 0) > round(1e6 * megahertz):
            return replace(relief, what=f"{relief.what} (above {name}'s Fmax)")
    return relief


def _repeatable(config: Config) -> Config:
    """Also without a scheme's run in software, which takes long and changes no gain."""
    config = technology.clocked(config)
    workload = {k: v for k, v in config.data["workload"].items() if k not in _IN_NO_RERUN}
    if workload.get("folder"):
        raise InputError(
            "workload.folder cannot be shared by parallel runs; set it to null",
            config.place_of("workload.folder"),
        )
    if "baseline" in config.workload.parameters:
        workload["baseline"] = False
    return replace(config, data=config.data | {"workload": workload}, outputs={}, warnings=())


def _limited(config: Config, nanoseconds: int) -> Config:
    own = config.data["simulation"]
    simulation = own | {"max_time": min(own.get("max_time") or nanoseconds, nanoseconds)}
    return replace(config, data=config.data | {"simulation": simulation})


def _relieved(config: Config, settings: Settings) -> Config:
    data = copy.deepcopy(config.data)
    for key, value in settings.items():
        owner, _, name = key.partition(".")
        (data if owner in ("clocks", "bus") else data["devices"])[owner][name] = value
    places = {key: Place(as_options({key: value})) for key, value in settings.items()}
    return replace(config, data=data, places=config.places | places)


def _gain(old: Json, new: Json) -> float:
    """A script, or a program that starts no job, is one job. At a rate, the capacity counts."""
    key = "capacity_per_second" if has_arrivals(old) else "jobs_per_second"
    rates = [each["workload"].get(key) for each in (old, new)]
    if all(rates):
        return float(rates[1] / rates[0] - 1)
    return float(old["time_ns"] / new["time_ns"] - 1) if new["time_ns"] else 0.0
