"""Reads a YAML file into a tree in which every value knows its place.

Scalars stay text. What `016` or `no` means is decided by the parameter that takes it, never by
YAML's own guesses.
"""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import ReaderError

from pqvp.base.errors import InputError, Place, shown
from pqvp.inputs.input_files import read_text

MAX_BYTES = 256 * 1024
MAX_VALUES = 10_000
MAX_DEPTH = 16

_TYPESET = tuple("\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u2013\u2014\u2212")
"""The curly quotes and long dashes that a word processor puts in place of ", ' and -."""
_NUMBER_WITH_COMMAS = re.compile(r"(?:\d+,\d+|[1-9]\d{0,2}(?:,\d{3})+)(?: *[^\W\d]+| *%)?")


@dataclass(frozen=True)
class Scalar:
    text: str
    place: Place
    quoted: bool = False


@dataclass(frozen=True)
class Items:
    items: tuple["Node", ...]
    place: Place


@dataclass(frozen=True)
class Table:
    entries: dict[str, "Node"]
    place: Place


Node = Scalar | Items | Table


def is_null(node: Node) -> bool:
    return isinstance(node, Scalar) and not node.quoted and node.text.lower() in ("null", "~")


def is_blank(node: Node) -> bool:
    return isinstance(node, Scalar) and not node.quoted and not node.text


def spelled(node: Node) -> str:
    """A value as a message shows it, after "is"."""
    if isinstance(node, Scalar):
        return shown(node.text) if node.text else "empty"
    return "a list" if isinstance(node, Items) else "a mapping"


def read_document(path: Path) -> Node | None:
    """The file's one document, or None if it holds only comments and blank lines."""
    fix = "check that it is the right one, or split it"
    text = read_text(path, "a YAML file", MAX_BYTES, fix)
    try:
        return _TreeBuilder(path, text).document()
    except MarkedYAMLError as error:
        raise _syntax_error(error, path) from None
    except ReaderError as error:
        raise InputError(
            f"holds the control character {error.character:#04x}; remove it",
            _place(path, text.count("\n", 0, error.position)),
        ) from None
    # The parser asserts on a %YAML version that it does not know, and lets chr() refuse an escape.
    except (YAMLError, AssertionError, ValueError, OverflowError) as error:
        raise InputError(f"is not valid YAML: {error}", Place(str(path))) from None


def _place(path: Path, lines_before: int) -> Place:
    return Place(f"{path}:{lines_before + 1}", path.parent)


def _plainly_spaced(text: str) -> str:
    """The parser takes neither a tab nor the non-breaking space of pasted text."""
    return text.replace("\t", " ").replace("\N{NO-BREAK SPACE}", " ")


def _odd_indents(text: str, path: Path) -> Iterator[tuple[int, InputError]]:
    """Each line whose indentation `_plainly_spaced` changes: where it starts, and its refusal."""
    start = 0
    for number, line in enumerate(text.split("\n")):
        content = line.lstrip()
        indent = line[: len(line) - len(content)]
        if line.startswith("```"):
            raise InputError("is a Markdown fence; remove the ``` lines", _place(path, number))
        if content and not content.startswith("#") and indent.strip(" "):
            culprit = "a tab" if "\t" in indent else "a non-breaking or other special space"
            error = InputError(
                f"is indented with {culprit}; use plain spaces", _place(path, number)
            )
            if _plainly_spaced(indent).strip(" "):
                raise error
            yield start, error
        start += len(line) + 1


def _parse(text: str, path: Path) -> Iterator[Any]:
    """The parser's events. A tab may indent only inside brackets, as in JSON.

    Anywhere else indentation has a meaning, and a tab has no agreed width.
    """
    odd = deque(_odd_indents(text, path))
    brackets = 0
    in_blocks = False
    try:
        for event in YAML(typ="safe", pure=True).parse(_plainly_spaced(text)):
            opens = isinstance(event, events.CollectionStartEvent)
            in_blocks |= opens and not event.flow_style
            while odd and odd[0][0] < event.end_mark.index and (in_blocks or brackets):
                _, refusal = odd.popleft()
                if not brackets:
                    raise refusal
            if opens and event.flow_style:
                brackets += 1
            elif brackets and isinstance(event, events.CollectionEndEvent):
                brackets -= 1
            yield event
    except MarkedYAMLError as error:
        if odd and not brackets and error.problem_mark and odd[0][0] <= error.problem_mark.index:
            raise odd[0][1] from None
        raise


def _syntax_error(error: MarkedYAMLError, path: Path) -> InputError:
    message = f"is not valid YAML: {error.problem}"
    if error.context and error.context_mark:
        message += f" ({error.context} from line {error.context_mark.line + 1})"
    mark = error.problem_mark or error.context_mark
    return InputError(
        f"{message}; check the indentation, colons, brackets and quotes",
        _place(path, mark.line if mark else 0),
    )


class _TreeBuilder:
    """Works on the parser's events, so that a limit stops the reading as soon as it is passed."""

    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        self._text = _plainly_spaced(text)
        self._events = _parse(text, path)
        self._values = 0
        self._end = 0
        """Where in the text the last list or mapping ended."""
        self._anchors: dict[str, tuple[Node, int]] = {}

    def document(self) -> Node | None:
        root = None
        for event in self._events:
            if not isinstance(event, events.NodeEvent):
                continue
            node = self._node(event, depth=0)
            if is_blank(node):
                continue
            if root is not None:
                raise InputError("starts a second document; keep one in a file", node.place)
            root = node
        return root

    def _node(self, event: Any, depth: int) -> Node:
        place = _place(self._path, event.start_mark.line)
        if isinstance(event, events.AliasEvent):
            return self._alias(event.anchor, place, depth)
        _check_depth(depth, place)
        if event.tag is not None:
            raise InputError(f"has the tag {shown(str(event.tag))}; write a plain value", place)
        values_before = self._values
        self._count(1, place)
        node: Node
        if isinstance(event, events.ScalarEvent):
            node = Scalar(event.value, place, quoted=bool(event.style))
            _refuse_typeset(node)
        elif isinstance(event, events.SequenceStartEvent):
            node = Items(tuple(self._children(depth)), place)
            if event.flow_style and all(isinstance(item, Scalar) for item in node.items):
                _refuse_unclear_commas(self._text[event.end_mark.index : self._end], place)
        else:
            node = Table(self._entries(depth), place)
        if event.anchor:
            self._anchors[event.anchor] = (node, self._values - values_before)
        return node

    def _alias(self, anchor: str, place: Place, depth: int) -> Node:
        if anchor not in self._anchors:
            name = shown(anchor)
            raise InputError(f"*{name} needs a complete value marked &{name} above it", place)
        node, values = self._anchors[anchor]
        self._count(values, place)
        _check_depth(depth + _height(node), place)
        return node

    def _count(self, values: int, place: Place) -> None:
        self._values += values
        if self._values > MAX_VALUES:
            raise InputError(
                f"passes the limit of {MAX_VALUES:,} values in a file, with aliases written out; "
                "write fewer, or split the file",
                place,
            )

    def _children(self, depth: int) -> Iterator[Node]:
        while not isinstance(event := next(self._events), events.CollectionEndEvent):
            yield self._node(event, depth + 1)
        self._end = event.start_mark.index

    def _entries(self, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        children = self._children(depth)
        for key, value in zip(children, children, strict=True):
            if not isinstance(key, Scalar):
                raise InputError(f"has {spelled(key)} as a key; write a name", key.place)
            if key.text in entries:
                raise InputError(
                    f"{shown(key.text)} is given twice, first at {entries[key.text].place.label}; "
                    "keep one of them",
                    key.place,
                )
            entries[key.text] = replace(value, place=key.place)
        merged = entries.pop("<<", None)
        return entries if merged is None else _merge_key_entries(merged) | entries


def _height(node: Node) -> int:
    if isinstance(node, Scalar):
        return 0
    children = node.items if isinstance(node, Items) else node.entries.values()
    return max((1 + _height(child) for child in children), default=0)


def _check_depth(depth: int, place: Place) -> None:
    if depth > MAX_DEPTH:
        raise InputError(
            f"is nested deeper than the limit of {MAX_DEPTH} levels; "
            "check the indentation, brackets and aliases",
            place,
        )


def _refuse_typeset(node: Scalar) -> None:
    """YAML would take the character as part of a text."""
    if not node.quoted and node.text.startswith(_TYPESET):
        raise InputError(
            f"{shown(node.text)} starts with a word processor's {node.text[0]}; "
            'type a plain " or - in its place, or put the text in plain quotes',
            node.place,
        )


def _refuse_unclear_commas(between_brackets: str, place: Place) -> None:
    """To YAML, `[1,000, 2,500]` is four numbers. `[32,64]` can be taken at its word."""
    parts = re.split(r",\s+", between_brackets.strip())
    for part in filter(_NUMBER_WITH_COMMAS.fullmatch, parts):
        if len(parts) > 1 or re.search(r",0\d\d", part):
            raise InputError(
                f"{shown(part)} may be one number or several; write a number with no comma and "
                "a point for decimals, and put a space after each comma of a list",
                place,
            )


def _merge_key_entries(merged: Node) -> dict[str, Node]:
    """What `<<: *a` or `<<: [*a, *b]` brings in. The first to give a key wins."""
    entries: dict[str, Node] = {}
    for source in merged.items if isinstance(merged, Items) else (merged,):
        if not isinstance(source, Table):
            raise InputError(f"<< is {spelled(source)}, but needs a mapping", merged.place)
        for key, value in source.entries.items():
            entries.setdefault(key, value)
    return entries
