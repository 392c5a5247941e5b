"""NIST's .rsp and .req files: records of `name = hex` lines, each beginning with its count."""

import codecs
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pqvp.errors import InputError, Place, shown, way_out

MOST_BYTES = 256 << 20
MOST_RECORDS = 10_000

_LINE_END = re.compile(r"\r\n?|\n")
_NOT_HEX = re.compile(r"[^0-9A-Fa-f]")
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
    """The comment lines above it, and the blank lines after any of them."""
    fields: dict[str, Field] = field(default_factory=dict)
    """By lower-case name, in the file's order."""

    @property
    def filled(self) -> list[str]:
        return [name for name, each in self.fields.items() if each.value]


def read_records(path: Path, lengths: Mapping[str, int]) -> list[Record]:
    """`lengths` has every name that a field may have, with its bytes."""
    records: list[Record] = []
    comments: list[str] = []
    for number, whole_line in enumerate(_LINE_END.split(_read_text(path)), start=1):
        line = whole_line.partition("#")[0].strip()
        if not line:
            if whole_line.strip() or (comments and comments[-1]):
                comments.append(whole_line.strip())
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


def _read_text(path: Path) -> str:
    place = Place(str(path))
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}); name a vector file", place) from None
    if len(data) > MOST_BYTES:
        raise InputError(f"has over {MOST_BYTES >> 20} MiB; split it", place)
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # Only a comment can rightly hold anything but ASCII.
    return data.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace")


def _name_and_value(line: str, place: Place, names: Collection[str]) -> tuple[str, str]:
    name, equals, value = line.partition("=")
    name = name.strip().lower()
    if not equals:
        raise InputError(
            f"{shown(line)} is not `name = value`; the file may be cut off, or a line broken", place
        )
    if name != "count" and name not in names:
        advice = way_out(name, ["count", *names], "fields")
        raise InputError(f"{shown(name)} is no field of this scheme{advice}", place)
    return name, value.strip()


def _count(text: str, place: Place, records_before: int) -> int:
    if records_before == MOST_RECORDS:
        raise InputError(f"the file has over {MOST_RECORDS:,} records; split it", place)
    if not _COUNT.fullmatch(text):
        raise InputError(f"count is {shown(text)}, but needs a whole number", place)
    return int(text)


def _add_field(record: Record, name: str, text: str, length: int, place: Place) -> None:
    subject = f"count {record.count}: {name}"
    if name in record.fields:
        raise InputError(
            f"{subject} is given twice, first at {record.fields[name].place.label}; "
            "drop one, or begin a new record with its count",
            place,
        )
    digits = "".join(text.split())
    if stray := _NOT_HEX.search(digits):
        raise InputError(
            f"{subject} has {stray[0]!r} in byte {stray.start() // 2}, "
            "which is no hexadecimal digit",
            place,
        )
    if digits and len(digits) != 2 * length:
        cause = "the file is cut off, or" if len(digits) < 2 * length else "the file is"
        raise InputError(
            f"{subject} ends at byte {len(digits) // 2}, but needs {length} bytes "
            f"({2 * length} digits, not {len(digits)}); {cause} for another scheme",
            place,
        )
    record.fields[name] = Field(bytes.fromhex(digits), place)
