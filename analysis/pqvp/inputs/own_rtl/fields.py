"""Reads the mappings of a file whose keys are fixed."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pqvp.base.catalogue import Json, Parameter
from pqvp.base.errors import InputError, Place, shown, way_out
from pqvp.inputs.document import (
    Items,
    Node,
    Scalar,
    Table,
    is_blank,
    is_null,
    read_document,
    spelled,
)
from pqvp.inputs.literals import IDENTIFIER
from pqvp.inputs.platforms import check_format
from pqvp.inputs.values import parse_value


@dataclass(frozen=True)
class Resolved:
    data: Json
    """An entry of the configuration's `documents`."""
    inputs: tuple[Path, ...] = ()
    """The other files that the document leads to."""
    clocks: tuple[tuple[str, Scalar], ...] = ()
    """The platform's clocks that it names, each with its key."""


class Fields:
    """A mapping that has only known keys. Messages call it `name`, and show `example`."""

    def __init__(
        self, node: Node, name: str, keys: Sequence[str], example: str, *, is_root: bool = False
    ) -> None:
        if not isinstance(node, Table):
            raise InputError(f"{name} is {spelled(node)}; write it as `{example}`", node.place)
        for key, value in node.entries.items():
            if key not in keys:
                raise InputError(
                    f"{shown(key)} is not a key of {name}{_advice(key, keys)}", value.place
                )
        self.place = node.place
        self.entries = {key: value for key, value in node.entries.items() if not is_null(value)}
        self._name = name
        self._prefix = "" if is_root else f"{name}."
        self._example = example

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def node(self, key: str, example: str = "") -> Node:
        if key not in self.entries:
            raise InputError(
                f"{self._name} has no {key}; write it as in `{example or self._example}`",
                self.place,
            )
        return self.entries[key]

    def integer(self, key: str, kind: Parameter, default: int | None = None) -> int:
        """Without a default, the key must be there."""
        if default is not None and key not in self:
            return default
        return integer(self.node(key), self._prefix + key, kind)

    def flag(self, key: str) -> bool:
        """False if the key is not there."""
        kind = Parameter(key, "boolean", "", "", default=False, expects="true or false")
        name = self._prefix + key
        return key in self and bool(parse_value(self.node(key), kind, key=name, owner="it"))

    def choice(self, key: str, *choices: str) -> str:
        kind = Parameter(key, "choice", "", "", "", " or ".join(choices), choices=choices)
        return str(parse_value(self.node(key), kind, key=self._prefix + key, owner="it"))


def read_root(path: Path, name: str, keys: Sequence[str], example: str) -> Fields:
    root = read_document(path)
    if root is None:
        raise InputError(f"is empty; {name} has lines such as `{example}`", Place(str(path)))
    if not isinstance(root, Table):
        raise InputError(f"is not {name} of `key: value` lines such as `{example}`", root.place)
    if version := root.entries.get("format"):
        check_format(version)
    return Fields(root, name, ("format", *keys), example, is_root=True)


def number_kind(kind: str, expects: str, low: int, high: int) -> Parameter:
    return Parameter("", kind, "", "", 0, expects, min=low, max=high)


def integer(node: Node, key: str, kind: Parameter) -> int:
    value = parse_value(node, kind, key=key, owner="it")
    assert isinstance(value, int)
    return value


def scalars(node: Node | None, key: str) -> list[Scalar]:
    """The items of a list. One value alone is a list of one."""
    if node is None or is_blank(node):
        return []
    found = []
    for item in node.items if isinstance(node, Items) else (node,):
        if not isinstance(item, Scalar) or not item.text:
            problem = "is" if item is node else "has an item that is"
            raise InputError(
                f"{key} {problem} {spelled(item)}; write it as `{key}: [a, b]`", item.place
            )
        found.append(item)
    return found


def named(root: Fields, key: str, example: str = "NAME: 1") -> dict[str, Scalar]:
    node = root.entries.get(key)
    if node is None or is_blank(node):
        return {}
    if not isinstance(node, Table):
        raise InputError(f"{key} is {spelled(node)}; write `{key}: {{{example}}}`", node.place)
    values = {}
    for name, value in node.entries.items():
        if not IDENTIFIER.fullmatch(name):
            raise InputError(
                f"{shown(name)} in {key} is not a name; write `NAME: value`, with a space after "
                "the colon and no comma in a number",
                value.place,
            )
        if not isinstance(value, Scalar):
            raise InputError(f"{key}.{name} is {spelled(value)}, but needs one value", value.place)
        if not is_null(value):
            values[name] = value
    return values


def name_of(node: Node, key: str, what: str) -> str:
    if not isinstance(node, Scalar) or not IDENTIFIER.fullmatch(node.text):
        raise InputError(
            f"{key} is {spelled(node)}, but needs the name of {what}, in letters, digits and _",
            node.place,
        )
    return node.text


def _advice(key: str, keys: Sequence[str]) -> str:
    if key[:1].isdigit():
        return "; inside braces a comma ends a value, so write numbers without one"
    if ":" in key or "=" in key:
        return "; write `name: value`, with a space after the colon"
    return way_out(key, keys, "keys")
