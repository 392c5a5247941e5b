"""The first coefficient at which runs of one workload went wrong."""

from collections.abc import Mapping
from dataclasses import dataclass

from pqvp.running.result import Mismatch, Result


@dataclass(frozen=True)
class Difference:
    device: str
    job: int
    coefficient: int
    expected: int
    """The reference product's value."""
    values: dict[str, int]
    """By fidelity. One that is not known to have reached this coefficient is left out."""

    @property
    def wrong(self) -> list[str]:
        return [name for name, value in self.values.items() if value != self.expected]

    @property
    def right(self) -> list[str]:
        return [name for name, value in self.values.items() if value == self.expected]


def first_difference(results: Mapping[str, Result]) -> Difference | None:
    """`results` are by fidelity, and come from the same operands."""
    mismatches = [result.mismatch for result in results.values() if result.mismatch]
    if not mismatches:
        return None
    first = min(mismatches, key=_position)
    values = {name: _value_at(first, result) for name, result in results.items()}
    known = {name: value for name, value in values.items() if value is not None}
    return Difference(first.device, first.job, first.coefficient, first.expected, known)


def _value_at(first: Mismatch, result: Result) -> int | None:
    """A run checks a device's coefficients in order, so those before its mismatch were right."""
    own = result.mismatch
    if own is None:
        return first.expected if result.ok and result.data["verified"] else None
    if own.device != first.device:
        return None
    return own.got if _position(own) == _position(first) else first.expected


def _position(mismatch: Mismatch) -> tuple[int, int]:
    return mismatch.job, mismatch.coefficient
