"""Reads a result's file into flat tables, which can be compared key by key."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pqvp.base.catalogue import Catalogue, Json
from pqvp.base.errors import InputError, Place
from pqvp.inputs.input_files import read_bytes
from pqvp.report.rerun import settings_of, written
from pqvp.running.work import Work, work_of
from pqvp.sweeps.folder import FORMAT, MAX_JSON_BYTES

_KIND = "a result, such as the file of `pqvp run --json`"
_OUTCOME = ("status", "message", "verified")
# Host times differ from run to run, and so may a failed point's log.
_NO_FIGURES = ("format", *_OUTCOME, "warnings", "config", "provenance", "host", "log")
# Files of ours that sum up results, by a key that only they have.
_SUMMARIES = {
    "fidelities": "sums up a comparison; name lt.json, at.json or rtl.json from its folder",
    "axes": "sums up a sweep; name a file in its points/, as the table's column `point` gives it",
}


@dataclass(frozen=True)
class StoredResult:
    outcome: Json
    warnings: list[str]
    settings: dict[str, str]
    """In --set's spelling. Empty if it never ran."""
    defaults: set[str]
    """The settings that have their default value."""
    devices: list[str]
    documents: dict[str, Json]
    """Manifests and scripts, by the setting that names them."""
    provenance: Json
    figures: Json
    work: Work | None
    """Known only of a run that ended well."""


def read_result(path: Path, catalogue: Catalogue) -> StoredResult:
    data, place = _read_json(path), Place(str(path))
    if not isinstance(data, dict):
        raise InputError(f"is no result; name {_KIND}", place)
    if "config" not in data and "message" not in data:
        hints = (hint for key, hint in _SUMMARIES.items() if key in data)
        raise InputError(next(hints, f"is no result; name {_KIND}"), place)
    if "format" not in data or not isinstance(data.get("status"), str):
        raise InputError(f"has no format or no status, so it is no result; name {_KIND}", place)
    if data["format"] != FORMAT:
        raise InputError(
            f"has format {data['format']!r}, but this pqvp reads only format {FORMAT}; "
            "use the pqvp that wrote it",
            place,
        )
    try:
        return _stored(data, catalogue)
    except (KeyError, TypeError, AttributeError, ValueError, OverflowError, RecursionError) as why:
        raise InputError(f"is not as pqvp writes a result ({why!r}); run it again", place) from None


def flattened(data: object, prefix: str = "") -> Iterator[tuple[str, object]]:
    """A list's entries are numbered from 0, but a profile's go by their function."""
    if isinstance(data, list) and prefix == "firmware.profile":
        totals: Json = {}
        for entry in data:
            # Static functions of two files may share a name.
            total = totals.setdefault(entry["function"], {})
            total |= {key: total.get(key, 0) + entry[key] for key in entry if key != "function"}
        data = totals
    elif isinstance(data, list):
        data = dict(enumerate(data))
    if isinstance(data, dict):
        for key, value in data.items():
            yield from flattened(value, f"{prefix}.{key}" if prefix else str(key))
    elif data is not None:
        yield prefix, data


def _read_json(path: Path) -> object:
    text = read_bytes(path, _KIND, MAX_JSON_BYTES, "name another file")
    try:
        return json.loads(text, parse_float=_number)
    except json.JSONDecodeError as error:
        place = Place(f"{path}:{error.lineno}")
        raise InputError(f"is not JSON ({error.msg}); name {_KIND}", place) from None
    except (ValueError, RecursionError):
        raise InputError(f"is not JSON; name {_KIND}", Place(str(path))) from None


def _number(text: str) -> float:
    """A setting of 8.0 is one of 8."""
    return int(number) if (number := float(text)).is_integer() else number


def _stored(data: Json, catalogue: Catalogue) -> StoredResult:
    config = data.get("config", {})
    values = settings_of(config, catalogue) if "config" in data else {}
    settings = written(config, catalogue) if values else {}
    documents = config.get("documents", {})
    provenance = {key: value for key, value in data.get("provenance", {}).items() if key != "seed"}
    figures = {key: value for key, value in data.items() if key not in _NO_FIGURES}
    return StoredResult(
        outcome={key: data[key] for key in _OUTCOME if key in data},
        warnings=[str(text) for text in data.get("warnings", ())],
        settings=settings,
        defaults={key for key, (value, kind) in values.items() if kind and value == kind.default},
        devices=list(config.get("devices", ())),
        documents={
            key: _without_places(documents[text])
            for key, text in settings.items()
            if text in documents
        },
        provenance=dict(flattened(provenance, "provenance")),
        work=work_of(data) if values and data["status"] == "ok" else None,
        # A device's type and fidelity are settings.
        figures={
            key: value
            for key, value in flattened(figures)
            if not (key.endswith((".type", ".fidelity")) and key.startswith("devices."))
            or settings.get(key.removeprefix("devices.")) != value
        },
    )


def _without_places(document: Json) -> Json:
    """A step that only moved to another line is the same step."""
    steps = [step | {"place": None} for step in document.get("steps", ())]
    return document | {"steps": steps}
