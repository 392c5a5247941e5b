"""What each record of a .rsp file asks for: which operations, on which inputs."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from pqvp.base.catalogue import Json
from pqvp.base.errors import InputError
from pqvp.kat.cases import Answers, Case, Expected, Job, Suite
from pqvp.kat.dialect import Dialect
from pqvp.kat.rsp_file import Record, format_records, read_records
from pqvp.running import captions

_NIST_SEED_BYTES = 48
# A second ciphertext for the record's key, usually a spoilt one, and its secret.
_SECOND = {"ct": "ct_n", "ss": "ss_n"}
_DRAW_ALIASES = {"m": "msg"}


def lengths_of(dialect: Dialect) -> dict[str, int]:
    """Every name that a record's field may have, with its bytes."""
    lengths = {"seed": _NIST_SEED_BYTES, **dialect.lengths}
    others = (_DRAW_ALIASES | _SECOND).items()
    return lengths | {other: lengths[name] for name, other in others if name in lengths}


def suite_of(path: Path, text: str, dialect: Dialect) -> Suite:
    records = read_records(path, text, lengths_of(dialect))
    cases = [_case(record, dialect) for record in records]
    if len(records) > 1:
        _refuse_if_cut_off(records[-1], records[-2])
    else:
        _refuse_half_a_pair(records[0], cases[0], dialect)

    def respond(answers: Sequence[Answers]) -> bytes:
        return format_records(
            dialect.scheme, zip(records, map(_full, records, answers), strict=True)
        )

    advice = "if the file is not cut off, add --write OUT.rsp to compute the outputs"
    return Suite("record", advice, cases, respond)


def _full(record: Record, answers: Answers) -> dict[str, bytes]:
    fields = {name: each.value for name, each in record.fields.items()} | answers
    return {name: bytes(value) for name, value in fields.items() if value}


def _case(record: Record, dialect: Dialect) -> Case:
    names = _names(record, dialect)
    canonical = {own: name for name, own in names.items()}
    values = {canonical.get(own, own): record.fields[own].value.hex() for own in record.filled}
    request = _request(record, values, names, dialect)
    jobs = [Job(request, names), *_second_job(record, values, names)]
    outputs = {
        job.names[name]: dialect.lengths[name]
        for job in jobs
        for operation in job.request["operations"]
        for name in dialect.operations[operation].outputs
    }
    expected = {
        own: Expected(record.fields[own].value, record.fields[own].place)
        for own in outputs
        if own in record.filled
    }
    given = {job.names.get(name, name) for job in jobs for name in job.request}
    gaps = [
        f"has no seed, so its {names[name]} is not checked"
        for name in dialect.aliases
        if name in values and names[name] not in (*given, *outputs)
    ]
    if "seed" in values and "seed" not in request:
        drawn = captions.listed([names.get(name, name) for name in dialect.draws])
        gaps.append(f"has {drawn}, so its seed is not checked")
    label = f"count {record.count}"
    return Case(label, record.place, jobs, outputs, expected, gaps, dialect.may_fail)


def _request(
    record: Record, values: dict[str, str], names: dict[str, str], dialect: Dialect
) -> Json:
    """A seed serves unless the record has all that would be drawn from it."""
    drawn = [name for name in dialect.draws if name in values]
    if "seed" in values and not drawn:
        return {"operations": list(dialect.operations), "seed": values["seed"]}
    if "seed" in values and drawn != dialect.draws:
        raise _refusal(record, f"has both seed and {names.get(drawn[0], drawn[0])}; drop one")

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
                f"a record's inputs are {_inputs_in_words(dialect)}",
            )
        job["operations"].append(name)
        job |= {each: values[each] for each in needed if each not in operation.draws}
        made |= {*operation.outputs}
    inputs = {name for each in dialect.operations.values() for name in each.inputs}
    for operation in dialect.operations.values():
        for name in {*operation.outputs} & values.keys() - made - inputs:
            source = captions.listed([*operation.draws] or operation.inputs)
            raise _refusal(record, f"has {names[name]}, but no {source} to compute it from")
    return job


def _second_job(record: Record, values: dict[str, str], names: dict[str, str]) -> list[Job]:
    if not values.keys() & _SECOND.values():
        return []
    if missing := [names.get(name, name) for name in ("sk", _SECOND["ct"]) if name not in values]:
        raise _refusal(record, f"lacks {captions.listed(missing)} to compute {_SECOND['ss']} from")
    request = {"operations": ["decaps"], "sk": values["sk"], "ct": values[_SECOND["ct"]]}
    return [Job(request, names | _SECOND)]


def _inputs_in_words(dialect: Dialect) -> str:
    named = (each for each in dialect.operations.values() if each.draws or not each.is_random)
    *others, last = (
        " and ".join([*(dialect.aliases[name] for name in each.inputs), *each.draws])
        for each in named
    )
    return "; ".join(["seed", *others, f"or {last}"])


def _names(record: Record, dialect: Dialect) -> dict[str, str]:
    """An output that the record lacks gets the same kind of name as those that it has."""
    is_plain = any(name in record.fields for name in ("seed", *dialect.aliases))
    draws = {name: alias for name, alias in _DRAW_ALIASES.items() if name in dialect.draws}
    names = {}
    for name, alias in (dialect.aliases | draws).items():
        if alias != name and alias in record.fields and name in record.fields:
            raise InputError(
                f"count {record.count}: {alias} is another name for {name}; drop one",
                record.fields[alias].place,
            )
        names[name] = name if (is_plain or name in draws) and alias not in record.fields else alias
    return names


def _refuse_if_cut_off(last: Record, before: Record) -> None:
    """A file that ends between two lines would otherwise pass with fewer checks."""
    filled, usual = last.filled, before.filled
    stops_early = len(filled) < len(usual) and filled == usual[: len(filled)]
    if stops_early and len(last.fields) <= len(filled) + 1:
        raise _refusal(
            last,
            f"ends before byte 0 of {usual[len(filled)]}, which the record above it has; "
            "the file seems cut off",
        )


def _refuse_half_a_pair(only: Record, case: Case, dialect: Dialect) -> None:
    """With no record to compare it with, it is cut off if it ends inside an operation's outputs."""
    names = case.jobs[0].names
    for first, second in (
        pair for each in dialect.operations.values() for pair in pairwise(each.outputs)
    ):
        ends_here = names[first] in case.expected and only.filled[-1] == names[first]
        if ends_here and names[second] not in case.expected:
            raise _refusal(only, f"ends before byte 0 of {names[second]}; the file seems cut off")


def _refusal(record: Record, problem: str) -> InputError:
    return InputError(f"count {record.count} {problem}", record.place)
