"""NIST's .rsp and .req files: records of `name = hex` lines, each beginning with its count."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pqvp.base.errors import InputError, Place, shown, way_out
from pqvp.kat.cases import MOST_CASES
from pqvp.kat.digits import NOT_HEX, digits_of

MOST_LINES = 1_000_000
LONGEST_LINE = 1 << 20

_HEADING = re.compile(r"\[[^\]]*\]")
_COUNT = re.compile(r"[0-9]{1,18}")


@dataclass(frozen=True)
class Field:
    value: bytes
    """Empty where a request leaves an output open."""
    place: Place


@dataclass(frozen=True)
class Record:
    count: int
    place: Place
    comments: tuple[str, ...]
    """The comment lines and `[headings]` above it, and the blank lines after any of them."""
    fields: dict[str, Field] = field(default_factory=dict)
    """By lower-case name, in the file's order."""

    @property
    def filled(self) -> list[str]:
        return [name for name, each in self.fields.items() if each.value]


def read_records(path: Path, text: str, lengths: Mapping[str, int]) -> list[Record]:
    """`lengths` has every name that a field may have, with its bytes."""
    records: list[Record] = []
    comments: list[str] = []
    for number, line in _joined(_lines(path, text), lengths):
        if not line or line.startswith("#") or _HEADING.fullmatch(line):
            if line or (comments and comments[-1]):
                comments.append(line)
            continue
        place = Place(f"{path}:{number}")
        name, value = _name_and_value(line, place, lengths)
        if name == "count":
            records.append(Record(_count(value, place, len(records)), place, tuple(comments)))
            comments.clear()
        elif not records:
            raise InputError(f"{name} comes before any record; put `count = 0` above it", place)
        else:
            _add_field(records[-1], name, value, lengths[name], place)
    if not records:
        raise InputError(
            "has no records; a vector file has lines such as `count = 0` and `seed = 0615...`",
            Place(str(path)),
        )
    return records


def format_records(title: str, records: Iterable[tuple[Record, Mapping[str, bytes]]]) -> bytes:
    """Each record's comments and count, with the given fields. `title` heads a file with none."""
    lines: list[str] = []
    for record, values in records:
        lines += record.comments or ([] if lines else [f"# {title}", ""])
        lines.append(f"count = {record.count}")
        lines += [f"{name} = {value.hex().upper()}" for name, value in values.items()]
        lines.append("")
    return "\n".join([*lines, ""]).encode()


def _lines(path: Path, text: str) -> Iterator[tuple[int, str]]:
    """Numbered and stripped. A comment stays only if it has the line to itself."""
    lines = text.split("\n", MOST_LINES)
    if len(lines) > MOST_LINES and lines[-1]:
        problem = f"passes the limit of {MOST_LINES:,} lines; split the file"
        raise InputError(problem, Place(f"{path}:{MOST_LINES + 1}"))
    for number, line in enumerate(lines, start=1):
        if len(line) > LONGEST_LINE:
            problem = f"passes the limit of {LONGEST_LINE:,} characters; give each field a line"
            raise InputError(problem, Place(f"{path}:{number}"))
        yield number, line.partition("#")[0].strip() or line.strip()


def _joined(
    lines: Iterable[tuple[int, str]], lengths: Mapping[str, int]
) -> Iterator[tuple[int, str]]:
    """Mail and documents wrap long values: a field that is still short takes the digits below."""
    first, parts, lacking = 0, list[str](), 0
    for number, line in lines:
        if lacking > 0 and "=" not in line:
            digits = "".join(line.split())
            if digits and not NOT_HEX.search(digits):
                parts.append(digits)
                lacking -= len(digits)
                continue
        if parts:
            yield first, "".join(parts)
        name, equals, value = line.partition("=")
        length = lengths.get(name.strip().lower(), 0) if equals else 0
        first, parts, lacking = number, [line], 2 * length - len("".join(value.split()))
    if parts:
        yield first, "".join(parts)


def _name_and_value(line: str, place: Place, names: Collection[str]) -> tuple[str, str]:
    name, equals, value = line.partition("=")
    name = name.strip().lower()
    if unseen := next((c for c in name[:80] if not (c.isprintable() or c.isspace())), None):
        raise InputError(f"holds the invisible character U+{ord(unseen):04X}; remove it", place)
    if not equals:
        raise InputError(
            f"{shown(line)} is not `name = value`; the file may be cut off, or a line broken", place
        )
    if name != "count" and name not in names:
        advice = way_out(name, ["count", *names], "fields")
        raise InputError(f"{shown(name)} is no field of this scheme{advice}", place)
    return name, value.strip()


def _count(text: str, place: Place, records_before: int) -> int:
    if records_before == MOST_CASES:
        raise InputError(f"passes the limit of {MOST_CASES:,} records; split the file", place)
    if not _COUNT.fullmatch(text):
        raise InputError(
            f"count is {shown(text)}, but needs a whole number, in plain digits", place
        )
    return int(text)


def _add_field(record: Record, name: str, text: str, length: int, place: Place) -> None:
    subject = f"count {record.count}: {name}"
    if name in record.fields:
        raise InputError(
            f"{subject} is given twice, first at {record.fields[name].place.label}; "
            "drop one, or begin a new record with its count",
            place,
        )
    digits = digits_of(text, subject, place)
    if digits and len(digits) != 2 * length:
        is_short = len(digits) < 2 * length
        cause = "a line is broken, the file is cut off, or" if is_short else "the file is"
        raise InputError(
            f"{subject} ends at byte {len(digits) // 2}, but needs {length} bytes "
            f"({2 * length} digits, not {len(digits)}); {cause} for another scheme",
            place,
        )
    record.fields[name] = Field(bytes.fromhex(digits), place)
