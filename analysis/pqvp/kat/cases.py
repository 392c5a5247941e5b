"""What each record of a vector file asks for: which operations, on which inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from pqvp.base.catalogue import Json
from pqvp.base.errors import InputError
from pqvp.kat.vector_file import Field, Record
from pqvp.running import captions

_NIST_SEED_BYTES = 48


@dataclass(frozen=True)
class Operation:
    inputs: list[str]
    outputs: list[str]
    is_random: bool
    draws: dict[str, int]
    """The length of each part of what it draws, if vector files name those."""


@dataclass(frozen=True)
class Dialect:
    """A scheme's row of the table, as vector files need it."""

    operations: dict[str, Operation]
    aliases: dict[str, str]
    """For each field, what a file may call it instead."""
    lengths: dict[str, int]
    may_fail: bool

    @staticmethod
    def of(scheme: Json) -> "Dialect":
        operations = {name: Operation(**each) for name, each in scheme["operations"].items()}
        aliases = {name: each["alias"] or name for name, each in scheme["fields"].items()}
        sizes = {name: each["bytes"] for name, each in scheme["fields"].items()}
        lengths = {"seed": _NIST_SEED_BYTES, **sizes}
        lengths |= {name: size for each in operations.values() for name, size in each.draws.items()}
        lengths |= {aliases[name]: size for name, size in sizes.items()}
        return Dialect(operations, aliases, lengths, scheme["may_fail"])

    def inputs_in_words(self) -> str:
        named = (each for each in self.operations.values() if each.draws or not each.is_random)
        *others, last = (
            " and ".join([*(self.aliases[name] for name in each.inputs), *each.draws])
            for each in named
        )
        return "; ".join(["seed", *others, f"or {last}"])


@dataclass(frozen=True)
class Case:
    record: Record
    dialect: Dialect
    job: Json
    """For the workload's input."""
    names: dict[str, str]
    """What the record calls each field."""

    @property
    def outputs(self) -> list[str]:
        operations = (self.dialect.operations[name] for name in self.job["operations"])
        made = (name for each in operations for name in each.outputs)
        return list(dict.fromkeys(made))

    @property
    def expected(self) -> dict[str, Field]:
        """The outputs that the file has."""
        filled = self.record.filled
        return {
            name: self.record.fields[self.names[name]]
            for name in self.outputs
            if self.names[name] in filled
        }

    @property
    def ignored(self) -> list[str]:
        """The fields that are neither an input nor an output."""
        used = {*self.job, *self.outputs}
        return [own for name, own in self.names.items() if name not in used and self.has(name)]

    def has(self, name: str) -> bool:
        return self.names[name] in self.record.filled


def cases_of(records: Sequence[Record], dialect: Dialect) -> list[Case]:
    cases = [_case(record, dialect) for record in records]
    if len(cases) > 1:
        _refuse_if_cut_off(cases[-1], cases[-2].record)
    else:
        _refuse_half_a_pair(cases[0])
    return cases


def _case(record: Record, dialect: Dialect) -> Case:
    names = _names(record, dialect)
    canonical = {own: name for name, own in names.items()}
    values = {canonical.get(own, own): record.fields[own].value.hex() for own in record.filled}
    drawn = [name for each in dialect.operations.values() for name in each.draws if name in values]
    if "seed" in values:
        if drawn:
            raise _refusal(record, f"has both seed and {drawn[0]}; drop one")
        return Case(
            record, dialect, {"operations": list(dialect.operations), "seed": values["seed"]}, names
        )

    job: Json = {"operations": [], "random": "".join(values[name] for name in drawn)}
    made: set[str] = set()
    for name, operation in dialect.operations.items():
        needed = [each for each in (*operation.draws, *operation.inputs) if each not in made]
        missing = [names.get(each, each) for each in needed if each not in values]
        # One that draws nothing runs if it can, and must if no other has.
        is_asked_for = (
            operation.draws.keys() & values.keys()
            if operation.is_random
            else not (missing and made)
        )
        if not is_asked_for:
            continue
        if missing:
            raise _refusal(
                record,
                f"lacks {captions.listed(missing)}, or the file is cut off; "
                f"a record's inputs are {dialect.inputs_in_words()}",
            )
        job["operations"].append(name)
        job |= {each: values[each] for each in needed if each not in operation.draws}
        made |= {*operation.outputs}
    inputs = {name for each in dialect.operations.values() for name in each.inputs}
    for operation in dialect.operations.values():
        for name in {*operation.outputs} & values.keys() - made - inputs:
            source = captions.listed([*operation.draws] or operation.inputs)
            raise _refusal(record, f"has {names[name]}, but no {source} to compute it from")
    return Case(record, dialect, job, names)


def _names(record: Record, dialect: Dialect) -> dict[str, str]:
    """An output that the record lacks gets the same kind of name as those that it has."""
    is_plain = any(name in record.fields for name in ("seed", *dialect.aliases))
    names = {}
    for name, alias in dialect.aliases.items():
        if alias != name and alias in record.fields and name in record.fields:
            raise InputError(
                f"count {record.count}: {alias} is another name for {name}; drop one",
                record.fields[alias].place,
            )
        names[name] = name if is_plain and alias not in record.fields else alias
    return names


def _refuse_if_cut_off(last: Case, before: Record) -> None:
    """A file that ends between two lines would otherwise pass with fewer checks."""
    filled, usual = last.record.filled, before.filled
    stops_early = len(filled) < len(usual) and filled == usual[: len(filled)]
    if stops_early and len(last.record.fields) <= len(filled) + 1:
        raise _refusal(
            last.record,
            f"ends before byte 0 of {usual[len(filled)]}, which the record above it has; "
            "the file seems cut off",
        )


def _refuse_half_a_pair(only: Case) -> None:
    """With no record to compare it with, it is cut off if it ends inside an operation's outputs."""
    for first, second in (
        pair for each in only.dialect.operations.values() for pair in pairwise(each.outputs)
    ):
        ends_here = first in only.expected and only.record.filled[-1] == only.names[first]
        if ends_here and not only.has(second):
            problem = f"ends before byte 0 of {only.names[second]}; the file seems cut off"
            raise _refusal(only.record, problem)


def _refusal(record: Record, problem: str) -> InputError:
    return InputError(f"count {record.count} {problem}", record.place)
