"""What a vector file asks for, whatever its format: jobs to run, and the answers to expect."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pqvp.base.catalogue import Json
from pqvp.base.errors import Place
from pqvp.running import captions

MOST_BYTES = 256 << 20
MOST_CASES = 10_000

Answers = dict[str, bytes | bool]
"""Outputs and verdicts, by the file's names."""


@dataclass(frozen=True)
class Expected:
    value: bytes | bool
    place: Place


@dataclass(frozen=True)
class Job:
    """It is accepted if no input is refused, no signature is invalid, and its outputs agree."""

    request: Json
    """For the workload's input."""
    names: dict[str, str] = field(default_factory=dict)
    """What the file calls the scheme's fields. An output with no name here is no answer."""
    verdict: str = ""
    """If the answer is whether the job is accepted, the file's name for that."""
    complaint: str = ""
    """If the job only checks one field of the file against another, the fault that it finds."""


@dataclass(frozen=True)
class Case:
    label: str
    """As in `count 3`."""
    place: Place
    jobs: list[Job]
    outputs: dict[str, int]
    """The answers that it asks for, with their bytes."""
    expected: dict[str, Expected]
    """Those that the file has."""
    gaps: list[str] = field(default_factory=list)
    """Each says, after the label, which field of the file nothing checks."""
    may_fail: bool = False
    """Whether the scheme itself sometimes decrypts wrongly."""
    misfit: str = ""
    """Why no platform can be given its inputs. It then has no jobs, and its verdict is false."""

    def about(self, problem: str, place: Place | None = None) -> str:
        return f"{(place or self.place).label}: {self.label}: {problem}"


@dataclass(frozen=True)
class Suite:
    noun: str
    """What the format calls a case."""
    advice: str
    """The way out of a case that has no answer."""
    cases: list[Case]
    respond: Callable[[Sequence[Answers]], bytes]
    """Makes the file for `--write` from each case's answers."""
    not_run: dict[tuple[str, str], list[int]] = field(default_factory=dict)
    """By a reason and a key, such as `tgId`, the number that each test has under that key."""

    @property
    def runs(self) -> int:
        return sum(1 for case in self.cases if case.jobs)

    def warnings(self) -> list[str]:
        """One for each kind of gap, at the first case that has it."""
        found: dict[str, list[Case]] = {}
        for case in self.cases:
            absent = [name for name in case.outputs if name not in case.expected]
            lacks = (
                [f"has no {captions.listed(absent)} to check"] if absent and case.expected else []
            )
            for gap in (*lacks, *case.gaps):
                found.setdefault(gap, []).append(case)
        return [
            f"{first.place.label}: {first.label} {gap}"
            + (f" (and {len(others):,} more)" if others else "")
            for gap, (first, *others) in found.items()
        ]
