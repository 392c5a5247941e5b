"""A scheme's row of the table, as vector files need it."""

from dataclasses import dataclass

from pqvp.base.catalogue import Json


@dataclass(frozen=True)
class Operation:
    inputs: list[str]
    outputs: list[str]
    is_random: bool
    draws: dict[str, int]
    """The length of each part of what it draws, if vector files name those."""


@dataclass(frozen=True)
class Dialect:
    scheme: str
    workload: str
    operations: dict[str, Operation]
    aliases: dict[str, str]
    """For each field, what a file may call it instead."""
    lengths: dict[str, int]
    """The bytes of each field, under both its names, and of each draw. 0 stands for any."""
    may_fail: bool

    @staticmethod
    def of(scheme: str, row: Json) -> "Dialect":
        operations = {name: Operation(**each) for name, each in row["operations"].items()}
        aliases = {name: each["alias"] or name for name, each in row["fields"].items()}
        sizes = {name: each["bytes"] for name, each in row["fields"].items()}
        draws = {name: size for each in operations.values() for name, size in each.draws.items()}
        lengths = sizes | draws | {aliases[name]: size for name, size in sizes.items()}
        return Dialect(scheme, row["workload"], operations, aliases, lengths, row["may_fail"])

    @property
    def draws(self) -> list[str]:
        return [name for each in self.operations.values() for name in each.draws]
