"""Loads the folder of a finished sweep."""

import io
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from pqvp.base.catalogue import Json
from pqvp.base.errors import InputError, Place
from pqvp.sweeps.folder import OWN_TABLE, POINTS, SUMMARY, TABLE, Folder
from pqvp.sweeps.rows import TEXT_MARK

EDITED = f"{TABLE} was changed after the sweep; the figures here are those that the sweep wrote"


@dataclass(frozen=True)
class Limit:
    """A constraint of the study."""

    column: str
    relation: str
    limit: float
    """In the column's unit."""
    text: str


@dataclass(frozen=True)
class StoredSweep:
    folder: Path
    title: str
    description: str
    variants: list[str]
    axes: dict[str, str]
    """The unit of each axis's column, or an empty text."""
    constraints: list[Limit]
    objectives: dict[str, str]
    """`min` or `max`, by column."""
    pareto_per: list[str]
    """Points compete only with those that equal them in these columns."""
    confirm: str | None
    area: bool
    """Whether area was asked for. It may still be unknown."""
    warnings: list[str]
    version: str
    table: pd.DataFrame
    """A row for each point, as docs/study/sweep.md describes it. What is unknown is NaN."""

    def result(self, point: str) -> Json:
        """The whole result behind a cell of `point` or `confirm.point`."""
        data = Folder(self.folder).result(point)
        if data is None:
            raise _damaged(self.folder / POINTS / f"{point}.json")
        return data


def is_sweep(folder: Path) -> bool:
    return Folder(folder).summary() is not None


def load_sweep(folder: Path) -> StoredSweep:
    summary, place = Folder(folder).summary(), Place(str(folder))
    if summary is None:
        raise InputError("is not a sweep's folder; name the --out of a pqvp sweep", place)
    if not summary.get("complete"):
        raise InputError("holds an unfinished sweep; run pqvp sweep again to finish it", place)
    plain = ("title", "description", "variants", "axes", "objectives", "pareto_per", "confirm")
    try:
        return StoredSweep(
            folder=folder,
            constraints=[Limit(**each) for each in summary["constraints"]],
            table=_read_table(folder, summary),
            warnings=[
                *summary["warnings"],
                *([EDITED] if Folder(folder).table_was_edited() else []),
            ],
            **{key: summary[key] for key in (*plain, "area", "version")},
        )
    except (AttributeError, KeyError, TypeError, ValueError):
        raise _damaged(folder / SUMMARY) from None


def _read_table(folder: Path, summary: Json) -> pd.DataFrame:
    """A name such as `NA` or `1e3` stays the text that it was."""
    data = Folder(folder).table(summary["table_sha256"])
    if data is None:
        raise _damaged(folder / OWN_TABLE)
    texts = [name for name, kind in summary["columns"].items() if kind == "text"]
    table = pd.read_csv(
        io.BytesIO(data),
        usecols=list(summary["columns"]),
        dtype=dict.fromkeys(texts, str),
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
    )
    for name in texts:
        table[name] = table[name].str.removeprefix(TEXT_MARK)
    return table.copy()


def _damaged(path: Path) -> InputError:
    return InputError("is missing or damaged; run pqvp sweep again to write it", Place(str(path)))
