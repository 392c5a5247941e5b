"""Which points compete with each other, and on which figures. A sweep and a report both ask."""

import re
from collections.abc import Collection, Iterable, Mapping

from pqvp.base.catalogue import Json
from pqvp.base.units import format_number
from pqvp.running.captions import counted, listed
from pqvp.running.energy import LEFT_OUT, left_out_by_only_some
from pqvp.running.work import Work, failed_jobs, in_words, job_time_ns, jobs_of, takes_jobs, work_of
from pqvp.sweeps.area import AREA_TIMES
from pqvp.sweeps.goals import Cell, Row, cost_of, number

WORK = "work"
PER_JOB = "job."
"""Before a column's name, it names that figure for one job."""
JOB_TIME = f"{PER_JOB}time_ns"
STEADY_TIME = f"{PER_JOB}steady_ns"
"""The time of a job that pays for no set-up, and so is the same however many there are."""
JOB_ENERGY = f"{PER_JOB}energy_nj"

_NO_TOTAL = re.compile(
    r"""(area|config)\..* | job\.(?!energy_nj).*
      | devices\.[\w-]+\.asic\..*
      | workload\.(bytes\..* | operations\.\w+\.(?!count$).*)
      | .*(_per_second | utilisation | _share | (achieved|offered)_load)
      | .*(clock_hz | latency_\w+_ns)""",
    re.VERBOSE,
)
"""Figures that do not grow with the number of jobs. Any other is taken to."""
_RATES = ("workload.rate", "config.workload.rate", "workload.jobs_per_second")
_MOST_NAMED = 4
LEAVING_OUT = ", with energy that leaves out "


class Rules:
    def __init__(
        self, objectives: Iterable[str], constraints: Iterable[str], axes: Collection[str]
    ) -> None:
        def totals(columns: Iterable[str]) -> list[str]:
            return [each for each in columns if each not in axes and not _NO_TOTAL.fullmatch(each)]

        objectives, constraints = list(objectives), list(constraints)
        self._judges_energy = any(map(is_of_energy, [*objectives, *constraints]))
        self._ranked, self._limited = totals(objectives), totals(constraints)
        self._ranks_rates = any(each in _RATES for each in objectives)
        self._shared: set[str] = set()
        self._seen: dict[tuple[Cell, ...], dict[str, dict[Work, None]]] = {}

    def enter(self, result: Json, cells: Mapping[str, Cell], group: tuple[Cell, ...]) -> Row:
        """Gives a point's `work`, which its rivals share, and its figures per job.

        `cells` hold its objectives, and `group` is what the study itself parts its fronts by.
        """
        work = work_of(result)
        shared = [each for each in self._ranked if _is_all_in_jobs(each, result)]
        # A limit on a total is easier to meet with fewer jobs.
        unshared = {*self._limited, *self._ranked} - {*shared}
        divides = work.is_uniform and not self._limited and not unshared - {"time_ns"}
        rivals = work.kind if divides else in_words(work)
        if (rate := result["config"]["workload"].get("rate")) and not self._ranks_rates:
            rivals += f", {format_number(rate)} a second"
        done = result["workload"].get("jobs", work.jobs)
        # Under soc the faster devices do more than they were asked to, which every count shows.
        if unshared - {"time_ns"} and done != work.jobs:
            rivals += f", with {done:,} done"
        if self._judges_energy and (left_out := result.get(LEFT_OUT)):
            rivals += LEAVING_OUT + left_out
        self._shared |= {*shared}
        self._seen.setdefault(group, {}).setdefault(rivals, {})[work] = None
        entry: Row = {WORK: rivals, **per_job(result, cells)}
        if "time_ns" in self._ranked:
            entry[STEADY_TIME] = result["workload"].get("steady_job_ns") or entry[JOB_TIME]
        for column in shared:
            total, jobs = number(cells.get(column)), _jobs_counted(column, result)
            entry[PER_JOB + column] = total / jobs if total is not None and jobs else None
        return entry

    @property
    def parts_fronts(self) -> bool:
        """Whether the work keeps apart any points that the study would have let compete."""
        return any(len(contests) > 1 for contests in self._seen.values())

    @property
    def ranks_per_job(self) -> bool:
        """Whether any rivals so far differ in their number of jobs, with a total to rank."""
        return bool(self._ranked and self._unequal())

    def as_per_job(self, column: str) -> str:
        """The column that stands for an objective where points are ranked per job."""
        if column == "time_ns" and column in self._ranked:
            return STEADY_TIME
        return PER_JOB + column if column in self._shared else column

    def cost(
        self, objectives: Mapping[str, str], cells: Mapping[str, Cell], group: tuple[Cell, ...]
    ) -> tuple[float, ...] | None:
        """Of a point that was entered: per job only if its own rivals differ in their counts."""
        if len(self._seen.get(group, {}).get(str(cells[WORK]), ())) > 1:
            objectives = {self.as_per_job(key): each for key, each in objectives.items()}
        return cost_of(cells, objectives)

    def notices(self) -> list[str]:
        """What a reader must know of how the points were ranked."""
        found = []
        if kinds := next((each for each in self._seen.values() if len(each) > 1), None):
            more = "; ..." if len(kinds) > _MOST_NAMED else ""
            how = f"the points do different work ({'; '.join(list(kinds)[:_MOST_NAMED])}{more})"
            works, _, left_out = zip(*(each.partition(LEAVING_OUT) for each in kinds), strict=True)
            if len({*works}) == 1:
                odd = left_out_by_only_some(left_out)
                how = f"the energy of only some points leaves out {listed(odd)}"
            found.append(f"{how}, so each kind has a front of its own")
        if self.ranks_per_job:
            counts = sorted(work.jobs for work in self._unequal())
            found.append(
                f"some points run {counts[0]:,} jobs and others {counts[-1]:,}, so they are "
                f"ranked on {listed(self._ranked)} per job"
            )
        return found

    def _unequal(self) -> Collection[Work]:
        contests = (works for each in self._seen.values() for works in each.values())
        return next((works for works in contests if len(works) > 1), ())


def per_job(result: Json, cells: Mapping[str, Cell]) -> Row:
    """The time, the energy and area times time. `cells` hold the areas."""
    figures: Row = {JOB_TIME: job_time_ns(result)}
    if "energy_nj" in result:
        figures[JOB_ENERGY] = result["energy_nj"] / max(1, jobs_of(result))
    for column, area in AREA_TIMES.items():
        if (size := number(cells.get(area))) is not None:
            figures[column] = size * job_time_ns(result) / 1e3
        elif area in cells:
            figures[column] = None
    return figures


def is_of_energy(column: str) -> bool:
    return column.endswith("_nj")


def disqualification(result: Json) -> str | None:
    """Why a run that ended well can be no answer."""
    if failed := failed_jobs(result):
        return f"{counted(failed, 'job')} failed, so it did not do its work"
    if result["workload"].get("overloaded"):
        capacity = format_number(round(result["workload"]["capacity_per_second"]))
        return f"overload: its capacity is {capacity} requests per second"
    if fast := [name for name, each in result["devices"].items() if each.get("above_fmax")]:
        return f"the clock of {listed(fast)} is above Fmax"
    return None


def _jobs_counted(column: str, result: Json) -> int:
    """Under polymul each multiplier has jobs of its own, and under a scheme all share each one."""
    if result["config"]["workload"]["name"] != "polymul":
        return jobs_of(result)
    return int(result["devices"].get(column.split(".")[1], {}).get("jobs", 0))


def _is_all_in_jobs(column: str, result: Json) -> bool:
    """An accelerator's counts are, unless it ran on beyond them. Any other holds a start-up too."""
    root, name, *_ = (*column.split("."), "")
    if root != "devices" or result["config"]["workload"]["name"] == "soc" or is_of_energy(column):
        return False
    return name not in result["devices"] or takes_jobs(result["devices"][name])
