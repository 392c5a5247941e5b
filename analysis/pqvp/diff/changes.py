"""The settings and figures in which two results differ."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase

from pqvp.base.catalogue import Json
from pqvp.diff.stored import StoredResult, flattened

_MAIN_FIGURES = (
    "time_ns",
    "workload.jobs",
    "workload.jobs_per_second",
    "workload.operations.*.time_ns",
    "workload.operations.*.rounds",
    "workload.latency_*",
    "workload.by_device.*.requests_per_second",
    "devices.*.failed_jobs",
    "firmware.exit_code",
    "firmware.misuses",
    "devices.*.busy_cycles",
    "devices.*.core_cycles",
    "devices.*.stall_cycles",
    "bus.read_utilisation",
    "bus.write_utilisation",
)


@dataclass(frozen=True)
class Change:
    """None stands for a value that the result does not have."""

    key: str
    first: object
    second: object


@dataclass(frozen=True)
class Changes:
    settings: list[Change]
    documents: list[Change]
    """Within the manifests and scripts that both have."""
    provenance: list[Change]
    outcome: list[Change]
    main_figures: list[Change]
    other_figures: list[Change]


def changes_between(first: StoredResult, second: StoredResult) -> Changes:
    figures = _changes(first.figures, second.figures)
    matches = (each for key in _MAIN_FIGURES for each in figures if fnmatchcase(each.key, key))
    main = {each.key: each for each in matches}
    others = [each for each in figures if each.key not in main]
    outcome = _changes(first.outcome, second.outcome)
    if not first.settings or not second.settings:
        # All that the other has would be listed.
        return Changes([], [], [], outcome, list(main.values()), [])
    return Changes(
        settings=_settings(first, second),
        documents=[
            change
            for key, document in first.documents.items()
            if key in second.documents
            for change in _within(key, document, second.documents[key])
        ],
        provenance=_changes(first.provenance, second.provenance),
        outcome=outcome,
        main_figures=list(main.values()),
        other_figures=others,
    )


def _changes(first: Mapping[str, object], second: Mapping[str, object]) -> list[Change]:
    pairs = (Change(key, first.get(key), second.get(key)) for key in {**first, **second})
    return [each for each in pairs if each.first != each.second]


def _settings(first: StoredResult, second: StoredResult) -> list[Change]:
    """A device that only one has is given by its type, and by what is not a default."""
    lone = {*first.devices} ^ {*second.devices}
    changes = [
        each
        for each in _changes(first.settings, second.settings)
        if each.key.partition(".")[0] not in lone
        or each.key not in first.defaults | second.defaults
    ]
    # The order decides turns on the bus, and which memory is the first.
    orders = [
        ", ".join(name for name in each.devices if name not in lone) for each in (first, second)
    ]
    if orders[0] != orders[1]:
        changes.append(Change("order of the devices", *orders))
    return changes


def _within(setting: str, first: Json, second: Json) -> Iterator[Change]:
    """Of a list, the first entry that differs: one new step would shift all after it."""
    for change in _changes(first, second):
        key, one, other = f"{setting}: {change.key}", change.first, change.second
        if isinstance(one, list) and isinstance(other, list):
            if len(one) != len(other):
                yield Change(f"{key}, how many", len(one), len(other))
            at = next(n for n in range(len(one) + 1) if one[n : n + 1] != other[n : n + 1])
            key, one, other = f"{key}.{at}", *(next(iter(each[at:]), None) for each in (one, other))
        yield from _changes(dict(flattened(one, key)), dict(flattened(other, key)))
