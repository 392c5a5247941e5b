"""What each record of a vector file asks for: which operations, on which inputs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pqvp import captions
from pqvp.catalogue import Json
from pqvp.errors import InputError
from pqvp.vector_file import Field, Record

OUTPUTS = {"keygen": ("pk", "sk"), "encaps": ("ct", "ss"), "decaps": ("ss",)}

_NIST_SEED_BYTES = 48
_SEED_BYTES = 32
_FIPS_NAMES = {"pk": "ek", "sk": "dk", "ct": "c", "ss": "k"}


@dataclass(frozen=True)
class Dialect:
    """How a scheme's vector files name things. Elsewhere the names are pk, sk, ct and ss."""

    lengths: dict[str, int]
    key_seeds: tuple[str, ...] = ()
    """The fields that key generation draws, in order."""
    message: str = ""
    """The field that encapsulation draws."""
    aliases: Mapping[str, str] | None = None

    @staticmethod
    def of(scheme: str, sizes: Mapping[str, int]) -> "Dialect":
        lengths = {"seed": _NIST_SEED_BYTES, **sizes}
        if scheme.startswith("mlkem"):
            lengths |= dict.fromkeys(("d", "z", "m"), _SEED_BYTES)
            lengths |= {alias: sizes[name] for name, alias in _FIPS_NAMES.items()}
            return Dialect(lengths, ("d", "z"), "m", _FIPS_NAMES)
        if scheme.startswith("scloud"):
            lengths |= {"alpha": _SEED_BYTES, "z": _SEED_BYTES, "msg": sizes["ss"]}
            return Dialect(lengths, ("alpha", "z"), "msg")
        return Dialect(lengths)

    def inputs_in_words(self) -> str:
        pk, sk, ct = ((self.aliases or {}).get(name, name) for name in ("pk", "sk", "ct"))
        drawn = [" and ".join(self.key_seeds), f"{pk} and {self.message}"] if self.message else []
        return "; ".join(["seed", *drawn, f"or {sk} and {ct}"])


@dataclass(frozen=True)
class Case:
    record: Record
    job: Json
    """For the `kem` workload's input."""
    names: dict[str, str]
    """What the record calls pk, sk, ct and ss."""

    @property
    def outputs(self) -> list[str]:
        made = (name for operation in self.job["operations"] for name in OUTPUTS[operation])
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
    drawn = [name for name in (*dialect.key_seeds, dialect.message) if name in values]
    if "seed" in values:
        if drawn:
            raise _refusal(record, f"has both seed and {drawn[0]}; drop one")
        return Case(record, {"operations": list(OUTPUTS), "seed": values["seed"]}, names)

    makes_keys = any(name in values for name in dialect.key_seeds)
    encapsulates = dialect.message in values
    needed = [*dialect.key_seeds] if makes_keys else ["pk"] if encapsulates else ["sk", "ct"]
    decapsulates = (makes_keys or "sk" in values) and (encapsulates or "ct" in values)
    if missing := [names.get(name, name) for name in needed if name not in values]:
        raise _refusal(
            record,
            f"lacks {captions.listed(missing)}, or the file is cut off; "
            f"a record's inputs are {dialect.inputs_in_words()}",
        )
    if "ss" in values and not encapsulates and not decapsulates:
        raise _refusal(record, f"has {names['ss']}, but no {dialect.message} to compute it from")
    runs = dict(zip(OUTPUTS, (makes_keys, encapsulates, decapsulates), strict=True))
    given = [] if makes_keys else ["pk", "sk"] if encapsulates else ["sk"]
    given += [] if encapsulates else ["ct"]
    job: Json = {
        "operations": [operation for operation, wanted in runs.items() if wanted],
        "random": "".join(values[name] for name in drawn),
    }
    return Case(record, job | {name: values[name] for name in given if name in values}, names)


def _names(record: Record, dialect: Dialect) -> dict[str, str]:
    """An output that the record lacks gets the same kind of name as those that it has."""
    aliases = dialect.aliases or {}
    is_plain = any(name in record.fields for name in ("seed", *_FIPS_NAMES))
    names = {}
    for name in _FIPS_NAMES:
        alias = aliases.get(name, name)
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
    for first, second in (OUTPUTS["keygen"], OUTPUTS["encaps"]):
        ends_here = first in only.expected and only.record.filled[-1] == only.names[first]
        if ends_here and not only.has(second):
            problem = f"ends before byte 0 of {only.names[second]}; the file seems cut off"
            raise _refusal(only.record, problem)


def _refusal(record: Record, problem: str) -> InputError:
    return InputError(f"count {record.count} {problem}", record.place)
