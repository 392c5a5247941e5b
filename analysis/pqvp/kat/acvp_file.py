"""ACVP's JSON: a vector set holds groups of tests, and a second file may hold their answers."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

from pqvp.base.catalogue import Json
from pqvp.base.errors import InputError, Place, shown
from pqvp.kat.cases import MOST_CASES, Answers
from pqvp.kat.digits import bytes_of

MOST_VALUES = 1_000_000

_Value = TypeVar("_Value", bytes, str, int, bool, list[Any])
_KINDS = {
    bytes: "a string of hexadecimal digits",
    str: "a string",
    int: "a whole number",
    bool: "true or false",
    list: "a list",
}
_HEAD: dict[str, type] = {"vsId": int, "algorithm": str, "mode": str, "revision": str}
_REMARKS = ("tgId", "tests", "tcId", "deferred", "reason")
_NOT_A_PAIR = "give the prompt and the expected results of one vector set"


@dataclass(frozen=True)
class Entry:
    """An object of a file."""

    fields: Json
    place: Place
    label: str

    def find(self, name: str, kind: type[_Value]) -> _Value | None:
        value: Any = self.fields.get(name)
        if kind is bytes and isinstance(value, str):
            return bytes_of(value, f"{self.label}: {name}", self.place)  # type: ignore[return-value]
        if value is None or type(value) is kind:
            return value
        problem = f"{self.label}: {name} is {_sketch(value)}, but needs {_KINDS[kind]}"
        raise InputError(problem, self.place)

    def get(self, name: str, kind: type[_Value]) -> _Value:
        value = self.find(name, kind)
        if value is None:
            raise InputError(f"{self.label} lacks {name}; add it, as {_KINDS[kind]}", self.place)
        return value

    def numbered(self, name: str, key: str) -> Iterator[tuple[int, Json]]:
        """The objects of the list `name`, each with the number that it has under `key`."""
        for position, each in enumerate(self.get(name, list), start=1):
            label = f"entry {position} in {name} of {self.label}"
            if not isinstance(each, dict):
                raise InputError(f"{label} is {_sketch(each)}, but needs an object", self.place)
            number = Entry(each, self.place, label).get(key, int)
            if not 0 <= number < 10**18:
                raise InputError(f"{label} needs a {key} from 0 to 18 digits", self.place)
            yield number, each


@dataclass(frozen=True)
class Test:
    """It notes the fields that are read, and so knows those that nothing checks."""

    group: int
    number: int
    entries: tuple[Entry, ...]
    """Its own and its group's, and then the same of the second file."""
    read: set[str] = field(default_factory=set)

    @property
    def label(self) -> str:
        return self.entries[0].label

    @property
    def place(self) -> Place:
        return self.entries[0].place

    @property
    def unread(self) -> list[str]:
        names = (
            name
            for entry in self.entries
            for name, value in entry.fields.items()
            if value not in (None, "", "none") and name not in (*self.read, *_REMARKS)
        )
        return list(dict.fromkeys(names))

    def holders(self, name: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.fields.get(name) is not None]

    def get(self, name: str, kind: type[_Value], default: _Value | None = None) -> _Value:
        """With no default, the test must have it."""
        self.read.add(name)
        holders = self.holders(name)
        if not holders and default is not None:
            return default
        first, *others = holders or self.entries[:1]
        value = first.get(name, kind)
        for other in others:
            if other.get(name, kind) != value:
                where, fix = f"in {first.place.label}", _NOT_A_PAIR
                if other.place == first.place:
                    where, fix = "of its group", "drop one"
                raise InputError(f"{self.label}: {name} is not the one {where}; {fix}", other.place)
        return value


@dataclass(frozen=True)
class VectorSet:
    head: Entry
    version: str | None
    """The protocol's, if the file has its wrapper."""
    tests: dict[int, Test]
    answers: "VectorSet | None" = None

    def require_answer(self, test: Test) -> None:
        """The second file may leave out only tests that do not run."""
        if self.answers and test.number not in self.answers.tests:
            problem = f"lacks {test.label} of {test.place.label}; {_NOT_A_PAIR}"
            raise InputError(problem, self.answers.head.place)


def read_vector_set(path: Path, text: str) -> VectorSet:
    place = Place(str(path))
    data = _parsed(text, place)
    parts = [each for each in (data if isinstance(data, list) else [data]) if type(each) is dict]
    sets = [each for each in parts if "testGroups" in each]
    if len(sets) != 1:
        raise InputError(
            f"has {len(sets)} objects with testGroups; give one of ACVP's vector sets in a file",
            place,
        )
    head = Entry(sets[0], place, "the vector set")
    version = Entry(parts[0], place, "the wrapper").find("acvVersion", str)
    return VectorSet(head, version, _tests(head))


def with_answers(prompt: VectorSet, answers: VectorSet) -> VectorSet:
    ours, theirs = prompt.head, answers.head
    for name, kind in _HEAD.items():
        wanted, got = ours.find(name, kind), theirs.find(name, kind)
        if None not in (wanted, got) and wanted != got:
            raise InputError(
                f"{name} is {_sketch(got)}, but {ours.place.label} has {_sketch(wanted)}; "
                + _NOT_A_PAIR,
                theirs.place,
            )
    tests = dict(prompt.tests)
    for number, answer in answers.tests.items():
        if number not in tests or tests[number].group != answer.group:
            raise InputError(
                f"has {answer.label}, which {ours.place.label} lacks; {_NOT_A_PAIR}", theirs.place
            )
        tests[number] = replace(tests[number], entries=tests[number].entries + answer.entries)
    return replace(prompt, tests=tests, answers=answers)


def format_response(vectors: VectorSet, answered: Iterable[tuple[Test, Answers]]) -> bytes:
    """As NIST's expectedResults, and in the wrapper if the prompt is."""
    groups: dict[int, list[Json]] = {}
    for test, answers in answered:
        values = {k: v if isinstance(v, bool) else v.hex().upper() for k, v in answers.items()}
        groups.setdefault(test.group, []).append({"tcId": test.number, **values})
    head = vectors.head.fields
    kinds = _HEAD | {"isSample": bool}
    response = {name: head[name] for name, kind in kinds.items() if type(head.get(name)) is kind}
    response["testGroups"] = [{"tgId": number, "tests": tests} for number, tests in groups.items()]
    whole = [{"acvVersion": vectors.version}, response] if vectors.version else response
    return f"{json.dumps(whole, indent=2)}\n".encode()


def _parsed(text: str, place: Place) -> object:
    def unique(pairs: list[tuple[str, object]]) -> Json:
        fields = dict(pairs)
        if len(fields) < len(pairs):
            [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
            ids = [f"{key} {_sketch(fields[key])}" for key in ("tcId", "tgId") if key in fields]
            problem = f"{[*ids, 'an object'][0]} has {shown(name)} twice; drop one"
            raise InputError(problem, place)
        return fields

    # Each inner value follows one of these. Counting them bounds the parser's time and memory.
    if 1 + sum(map(text.count, ",[{")) > MOST_VALUES:
        raise InputError(f"passes the limit of {MOST_VALUES:,} values; split the file", place)
    try:
        return json.loads(text, object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        raise InputError(
            f"is not JSON at column {error.colno} ({error.msg.removesuffix(' at')}); the file may "
            "be cut off, or have a comment or a trailing comma",
            Place(f"{place.label}:{error.lineno}"),
        ) from None
    except RecursionError:
        raise InputError("nests too deeply; a vector set has 6 levels at most", place) from None
    except ValueError:
        raise InputError("has a number of thousands of digits; quote it", place) from None


def _tests(head: Entry) -> dict[int, Test]:
    place = head.place
    tests: dict[int, Test] = {}
    groups: set[int] = set()
    for group, shared in head.numbered("testGroups", "tgId"):
        if group in groups:
            raise InputError(f"has tgId {group} twice; give each group its own", place)
        groups.add(group)
        above = Entry(shared, place, f"tgId {group}")
        for number, own in above.numbered("tests", "tcId"):
            if number in tests:
                raise InputError(
                    f"has tcId {number} twice, in tgId {tests[number].group} and in tgId {group}; "
                    "give each test its own",
                    place,
                )
            if len(tests) == MOST_CASES:
                raise InputError(f"passes the limit of {MOST_CASES:,} tests; split the file", place)
            entry = Entry(own, place, f"tgId {group}, tcId {number}")
            tests[number] = Test(group, number, (entry, above))
    if not tests:
        raise InputError("has no tests; give a vector set that has some", place)
    return tests


def _sketch(value: object) -> str:
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    return shown(json.dumps(value))
