"""Results as rows of a table, and rows as CSV."""

from collections.abc import Iterator

from pqvp.base.catalogue import Json
from pqvp.sweeps.goals import Cell, Row

TEXT_MARK = "'"
"""Before a text, it keeps a spreadsheet from taking the text for a formula."""

WARNINGS = "warnings"
BETWEEN_WARNINGS = " | "

_FORMULA_STARTS = ("=", "+", "-", "@", TEXT_MARK)


def flatten(result: Json) -> Row:
    """By dotted key. Lists and documents have no place in a cell."""
    return dict(_cells(result, ""))


def encode(cell: Cell) -> Cell:
    is_risky = isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS)
    return f"{TEXT_MARK}{cell}" if is_risky else cell


class Columns:
    """The columns of the rows seen so far, in order of appearance, with what each holds."""

    def __init__(self) -> None:
        self.kinds: dict[str, str | None] = {}
        """`number`, `flag`, `text`, or None while all its cells are empty."""

    def add(self, row: Row) -> None:
        for name, cell in row.items():
            known = self.kinds.setdefault(name, None)
            if cell is not None:
                kind = {bool: "flag", str: "text"}.get(type(cell), "number")
                self.kinds[name] = kind if known in (None, kind) else "text"


def _cells(data: Json, prefix: str) -> Iterator[tuple[str, Cell]]:
    for key, value in data.items():
        name = prefix + key
        if isinstance(value, dict):
            if name != "config.documents":
                yield from _cells(value, f"{name}.")
        elif not isinstance(value, list):
            yield name, value
