"""The `set` and `axes` of a study, as they are written."""

from dataclasses import dataclass

from pqvp.base.errors import InputError, Place, shown
from pqvp.inputs.document import Items, Node, Scalar, Table, is_blank, is_null, spelled
from pqvp.inputs.own_rtl.fields import Fields

_ALIASES = {"workload": "workload.name", "seed": "simulation.seed"}
_RANGE_KEYS = ("from", "to", "step", "factor")
_RANGE = "{from: 2, to: 20, step: 2}"


@dataclass(frozen=True)
class Range:
    first: Scalar
    last: Scalar
    stride: Scalar
    multiplies: bool


@dataclass(frozen=True)
class Setting:
    """One key, with the values that it takes in turn. That of a `set` has one."""

    name: str
    """As written, which is also its column's name."""
    values: tuple[Scalar, ...] | Range
    place: Place

    @property
    def key(self) -> str:
        """In --set's spelling, but for `fidelity`."""
        return key_of(self.name)

    @property
    def unsets(self) -> bool:
        return not isinstance(self.values, Range) and all(map(is_null, self.values))


Axis = tuple[Setting, ...]
"""Settings that move together."""


def key_of(name: str) -> str:
    return _ALIASES.get(name, name.removeprefix("devices."))


def read_set(node: Node | None, prefix: str = "") -> list[Setting]:
    """Keys may be dotted, or nested as in a platform."""
    settings = []
    for name, value in entries(node, "set", "set: {workload.jobs: 4}").items():
        if isinstance(value, Table):
            settings += read_set(value, f"{prefix}{name}.")
        else:
            settings.append(Setting(prefix + name, (_value(name, value),), value.place))
    return settings


def read_axes(node: Node | None) -> list[Axis]:
    axes = []
    for name, value in entries(node, "axes", "axes: {bus.width: [32, 64]}").items():
        is_tie = isinstance(value, Table) and "." not in name and not _is_range(value)
        members = value.entries if isinstance(value, Table) and is_tie else {}
        axes.append(tuple(_swept(*each) for each in (members or {name: value}).items()))
    return axes


def entries(node: Node | None, key: str, example: str) -> dict[str, Node]:
    if node is None or is_blank(node):
        return {}
    if not isinstance(node, Table):
        raise InputError(f"{key} is {spelled(node)}; write it as in `{example}`", node.place)
    return node.entries


def refuse_repeats(settings: list[Setting]) -> None:
    seen: dict[str, Place] = {}
    for setting in settings:
        if setting.key in seen:
            raise InputError(
                f"{shown(setting.name)} is also given at {seen[setting.key].label}; "
                "keep one of them",
                setting.place,
            )
        seen[setting.key] = setting.place


def _is_range(table: Table) -> bool:
    return any(key in table.entries for key in _RANGE_KEYS)


def _swept(name: str, node: Node) -> Setting:
    if isinstance(node, Table):
        return Setting(name, _range(name, node), node.place)
    items = node.items if isinstance(node, Items) else (node,)
    if not items or is_blank(node):
        raise InputError(f"{shown(name)} has no values; write `[a, b]` or `{_RANGE}`", node.place)
    return Setting(name, tuple(_value(name, item) for item in items), node.place)


def _range(name: str, node: Table) -> Range:
    fields = Fields(node, f"the range of {shown(name)}", _RANGE_KEYS, _RANGE)
    if "step" in fields and "factor" in fields:
        raise InputError(f"{shown(name)} has both a step and a factor; keep one", node.place)
    stride = fields.entries.get("factor") or fields.entries.get("step") or Scalar("1", node.place)
    first, last = (_value(name, fields.node(key)) for key in ("from", "to"))
    return Range(first, last, _value(name, stride), multiplies="factor" in fields)


def _value(name: str, node: Node) -> Scalar:
    """A list is one value of a parameter that takes several choices."""
    if isinstance(node, Scalar):
        return node
    if isinstance(node, Items) and all(isinstance(item, Scalar) for item in node.items):
        names = (item.text for item in node.items if isinstance(item, Scalar))
        return Scalar(f"[{', '.join(names)}]", node.place)
    raise InputError(
        f"{shown(name)} has {spelled(node)} as a value; to move several keys together, write "
        "`NAME: {bus.width: [32, 64], ram.latency: [2, 4]}`",
        node.place,
    )
