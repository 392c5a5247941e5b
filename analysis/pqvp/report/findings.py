"""The answer of a study: its best points, and how far the models are from RTL."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from pqvp.explain.experiment import Explanation
from pqvp.report.columns import JOB_TIME, KGE, LUTS, TAIL_LATENCY, Column, column, is_area, setting
from pqvp.report.points import Point
from pqvp.report.sources import Study
from pqvp.sweeps.contest import LEAVING_OUT, WORK

MOST_ANSWERS = 6

Key = TypeVar("Key", bound=Hashable)


def grouped(points: Iterable[Point], key: Callable[[Point], Key]) -> dict[Key, list[Point]]:
    groups: dict[Key, list[Point]] = {}
    for point in points:
        groups.setdefault(key(point), []).append(point)
    return groups


@dataclass(frozen=True)
class ModelError:
    point: Point
    fraction: float
    """(The model's time - RTL's) / RTL's."""


class Findings:
    def __init__(self, study: Study, points: list[Point]) -> None:
        self.study, self.points = study, points
        self.finished = [point for point in points if point.run]
        self.explanations: dict[Point, Explanation] = {}
        self.unexamined: dict[Point, str] = {}
        """The reason, for each leader that has no explanation."""
        self._columns: dict[str, Column] = {}

    def column(self, key: str) -> Column:
        if key not in self._columns:
            figures = (point.figure(key) or 0 for point in self.points)
            self._columns[key] = column(key, self.study.axes, figures)
        return self._columns[key]

    @cached_property
    def area(self) -> str | None:
        """The area column that the study cares for, if any point's is known."""
        named = [
            *self.study.objectives,
            *(each.column for each in self.study.constraints),
            LUTS,
            KGE,
        ]
        areas = (key for key in named if is_area(key) and not key.endswith("_mhz"))
        return next(
            (key for key in areas if any(key in each.cells for each in self.finished)), None
        )

    @cached_property
    def technologies(self) -> list[str]:
        """A caption for each library and script that the points were mapped with."""
        captions = (each.run.technology for each in self.points if each.run)
        return list(dict.fromkeys(filter(None, captions)))

    @cached_property
    def _time(self) -> str:
        """Where requests arrive at a rate, the time a job says only what that rate is."""
        at_rates = all("workload.offered_load" in each.cells for each in self.finished)
        return TAIL_LATENCY if self.finished and at_rates else JOB_TIME

    @cached_property
    def objectives(self) -> dict[str, str]:
        """A study that names none is ranked by time, and by area if that is known."""
        rules, asked = self.study.rules, self.study.objectives
        if rules.ranks_per_job:
            return {rules.as_per_job(key): direction for key, direction in asked.items()}
        return asked or dict.fromkeys(filter(None, [self._time, self.area]), "min")

    @cached_property
    def measure(self) -> str:
        """The first objective that is simulated, or else the time."""
        simulated = (key for key in self.objectives if self.column(key).source == "simulated")
        return next(simulated, self._time)

    @cached_property
    def shown(self) -> list[Column]:
        """The figures that stand beside every point."""
        goals = [*self.objectives, *(each.column for each in self.study.constraints)]
        timed = any(key.endswith("time_ns") or "latency" in key for key in goals)
        keys = [*goals, *([] if timed else [self._time]), *filter(None, [self.area])]
        return [self.column(key) for key in dict.fromkeys(keys)]

    @cached_property
    def energy_left_out(self) -> str:
        """What the energy of every point leaves out, if that is the same for all."""
        parts = {str(point.cells[WORK]).partition(LEAVING_OUT)[2] for point in self.finished}
        return parts.pop() if len(parts) == 1 else ""

    @cached_property
    def contests(self) -> dict[str, list[Point]]:
        """The points that compete with each other, by what they share."""
        keys = dict.fromkeys(self.study.pareto_per)

        def contest(point: Point) -> str:
            units = self.study.axes
            words = [f"{key}={setting(point.cells.get(key), units.get(key, ''))}" for key in keys]
            work = str(point.cells[WORK]).removesuffix(LEAVING_OUT + self.energy_left_out)
            return ", ".join([*words, *([work] if len(works) > 1 else [])])

        works = {point.cells[WORK] for point in self.finished}
        return grouped(self.finished, contest)

    @cached_property
    def fronts(self) -> dict[str, list[Point]]:
        """Best first."""
        fronts = {}
        for name, points in self.contests.items():
            costs = {
                each: cost for each in points if each.is_feasible and (cost := self.cost(each))
            }
            front = _unbeaten(costs.values())
            best = (each for each in costs if costs[each] in front)
            fronts[name] = sorted(best, key=costs.__getitem__)
        return fronts

    @cached_property
    def front(self) -> list[Point]:
        return [point for front in self.fronts.values() for point in front]

    @cached_property
    def leaders(self) -> list[Point]:
        """The best point of each contest that gets an answer."""
        return [front[0] for front in list(self.fronts.values())[:MOST_ANSWERS] if front]

    def cost(self, point: Point) -> tuple[float, ...]:
        """Lower is better in each place. Empty if a figure is unknown."""
        study = self.study
        group = tuple(map(point.cells.get, study.pareto_per))
        return study.rules.cost(study.objectives or self.objectives, point.cells, group) or ()

    @cached_property
    def errors(self) -> list[ModelError]:
        """From confirmations, and from points that differ only in fidelity."""

        def twin(point: Point) -> tuple[tuple[str, str], ...]:
            return tuple(
                each for each in point.settings.items() if not each[0].endswith(".fidelity")
            )

        at_rtl = [each for each in self.finished if each.run and each.run.fidelity == "rtl"]
        exact = {twin(each): each.run.time_ns for each in at_rtl if each.run and each.is_valid}
        errors = []
        for point in self.finished:
            if not point.run or point.run.fidelity in ("", "rtl"):
                continue
            if (confirmed := point.figure("confirm.time_error")) is not None:
                errors.append(ModelError(point, confirmed))
            elif exact and (time := exact.get(twin(point))):
                errors.append(ModelError(point, point.run.time_ns / time - 1))
        return errors


def _unbeaten(costs: Iterable[tuple[float, ...]]) -> set[tuple[float, ...]]:
    """In sorted order only an earlier cost can beat a later one, so one pass finds the front."""
    ordered = sorted(set(costs))
    kept = np.empty_like(ordered, dtype=float).T.copy()
    front: set[tuple[float, ...]] = set()
    for cost in ordered:
        if not (kept[:, : len(front)] <= np.array(cost)[:, None]).all(axis=0).any():
            kept[:, len(front)] = cost
            front.add(cost)
    return front
