"""A sweep's table. Its rows wait on disk, so that memory does not grow with them."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterator
from typing import IO

from pqvp.catalogue import Json
from pqvp.errors import InputError, did_you_mean, shown
from pqvp.sweeps.goals import Cell, Front, Row, cost_of, number
from pqvp.sweeps.plan import Plan
from pqvp.sweeps.rows import Columns, encode, flatten
from pqvp.sweeps.settings import key_of

_SECTIONS = ("clocks", "bus", "simulation", "workload")
_NOT_VALID = "its times are too low, since an LT master shares the bus"
_LAST = ("config", "provenance", "format")


class Table:
    def __init__(self, plan: Plan, spool: IO[str]) -> None:
        self._plan = plan
        self._spool = spool
        self._columns = Columns()
        self._fronts: dict[tuple[Cell, ...], Front] = defaultdict(Front)
        self._confirmations: dict[int, Row] = {}

    def add(self, labels: Row, point: str | None, result: Json, area: Row) -> None:
        is_ok = result["status"] == "ok"
        figures = _figures(result, labels) if is_ok else {}
        row: Row = {
            name: figures.get(_in_config(name)) if cell is None else cell
            for name, cell in labels.items()
        }
        row |= {"status": result["status"], "message": result.get("message") or None}
        row |= {"verified": is_ok and result["verified"], "feasible": False, "pareto": False}
        row |= {"unmet": None, "point": point, "time_ns": None, "format": result["format"]}
        if is_ok:
            row |= area | figures
            row["unmet"] = self._unmet(row)
            row["feasible"] = not row["unmet"]
        if cost := self._cost(row):
            self._front(row).add(cost)
        self._columns.add(row)
        self._spool.write(json.dumps(row) + "\n")

    def mistaken_goal(self) -> InputError | None:
        """Only the results show all the columns that there are."""
        kinds = self._columns.kinds
        for goal in self._plan.study.goals if kinds["time_ns"] else ():
            if goal.column not in kinds:
                problem = f"is not a column of any point{did_you_mean(goal.column, kinds)}"
            elif kinds.get(goal.column) in ("text", "flag"):
                problem = "does not hold numbers"
            else:
                continue
            return InputError(f"{shown(goal.column)} {problem}", goal.place)
        return None

    def rows(self) -> Iterator[Row]:
        self._spool.seek(0)
        for index, line in enumerate(self._spool):
            row: Row = json.loads(line)
            cost = self._cost(row)
            row["pareto"] = cost is not None and cost in self._front(row)
            yield row | self._confirmations.get(index, {})

    def confirm(self, index: int, row: Row, point: str | None, result: Json) -> Row:
        """Sets the point's run at RTL beside it, and gives the new cells."""
        cells: Row = {"status": result["status"], "message": result.get("message") or None}
        figures = _figures(result, self._plan.axes) if result["status"] == "ok" else {}
        # A user's program may print times, and a script read them.
        is_checked = figures and row["config.workload.name"] not in ("firmware", "registers")
        if is_checked and figures.get("workload.digest") != row.get("workload.digest"):
            cells = {"status": "wrong_result", "message": "its outputs differ from the model's"}
        elif figures:
            exact, modelled = number(figures["time_ns"]), number(row["time_ns"]) or 0
            cells["feasible"] = not self._unmet(row | figures)
            cells["time_error"] = (modelled - exact) / exact if exact else None
            wanted = ("time_ns", *(goal.column for goal in self._plan.study.goals))
            cells |= {name: figures[name] for name in wanted if name in figures}
        cells = {f"confirm.{name}": cell for name, cell in (cells | {"point": point}).items()}
        self._confirmations[index] = cells
        self._columns.add(cells)
        return cells

    def columns(self) -> dict[str, str]:
        """In the table's order, with what each holds."""
        kinds = self._columns.kinds
        head = list(kinds)[: list(kinds).index("time_ns") + 1]
        rest = sorted((name for name in kinds if name not in head), key=_rank)
        empty = {"message": "text", "unmet": "text", "point": "text", "confirm.message": "text"}
        return {name: kinds[name] or empty.get(name, "number") for name in (*head, *rest)}

    def write(self, file: IO[str]) -> None:
        names = list(self.columns())
        writer = csv.writer(file)
        writer.writerow(map(encode, names))
        for row in self.rows():
            writer.writerow(encode(row.get(name)) for name in names)

    def _unmet(self, row: Row) -> str | None:
        complaints = (each.complaint(row) for each in self._plan.study.constraints)
        validity = None if row["bus.contention_modelled"] else _NOT_VALID
        return "; ".join(filter(None, (validity, *complaints))) or None

    def _cost(self, row: Row) -> tuple[float, ...] | None:
        return cost_of(row, self._plan.study.objectives) if row["feasible"] else None

    def _front(self, row: Row) -> Front:
        return self._fronts[tuple(row[name] for name in self._plan.pareto_per)]


def _figures(result: Json, axes: Row | dict[str, str]) -> Row:
    """Host times differ from run to run, and would make the table do so."""
    cells = flatten({key: value for key, value in result.items() if key != "host"})
    return {f"result.{name}" if name in axes else name: cell for name, cell in cells.items()}


def _in_config(axis: str) -> str:
    """The column that tells an axis's value in a variant that does not sweep it."""
    key = key_of(axis)
    return f"config.{key}" if key.partition(".")[0] in _SECTIONS else f"config.devices.{key}"


def _rank(name: str) -> int:
    root = name.partition(".")[0]
    return {"confirm": 0, "area": 1}.get(root, 3 + _LAST.index(root) if root in _LAST else 2)
