"""A study file, with its shape checked but not yet its keys and values."""

from dataclasses import dataclass
from pathlib import Path

from pqvp.base.errors import InputError, Place, shown
from pqvp.inputs.document import Node, Scalar, Table, is_blank, spelled
from pqvp.inputs.own_rtl.fields import Fields, number_kind, read_root, scalars
from pqvp.inputs.platforms import check_format
from pqvp.sweeps.area import is_of_asic, is_of_fpga
from pqvp.sweeps.contest import is_of_energy
from pqvp.sweeps.goals import Constraint, Objective, read_constraints, read_objectives
from pqvp.sweeps.settings import Axis, Setting, entries, read_axes, read_set, refuse_repeats

_SHORTHANDS = ("workload", "fidelity", "seed", "technology")
_VARIANT_KEYS = ("platform", *_SHORTHANDS, "set", "axes")
_KEYS = (
    *("title", "description", *_VARIANT_KEYS, "variants"),
    *("constraints", "objectives", "pareto_per", "confirm", "area", "energy", "timeout"),
)
_EXAMPLE = "platform: copma"
_TIMEOUT = number_kind("duration", "", 10**6, 10**15)
_DEFAULT_TIMEOUT_NS = 3600 * 10**9


@dataclass(frozen=True)
class Scope:
    """What the study gives to all its variants, or one variant to itself."""

    fixed: tuple[Setting, ...] = ()
    axes: tuple[Axis, ...] = ()

    @property
    def settings(self) -> list[Setting]:
        return [*self.fixed, *(setting for axis in self.axes for setting in axis)]


@dataclass(frozen=True)
class Variant:
    name: str
    platform: Scalar
    own: Scope


@dataclass(frozen=True)
class Study:
    title: str
    description: str
    common: Scope
    variants: tuple[Variant, ...]
    constraints: tuple[Constraint, ...]
    objectives: tuple[Objective, ...]
    pareto_per: tuple[Scalar, ...]
    confirm: bool
    area: bool
    """On an FPGA."""
    energy: bool
    names_technology: bool
    timeout_s: float
    place: Place

    @property
    def goals(self) -> list[Constraint | Objective]:
        return [*self.constraints, *self.objectives]


def read_study(path: Path) -> Study:
    return _study(read_root(path, "a study", _KEYS, _EXAMPLE), path.stem, Place(str(path)))


def study_from(root: Node) -> Study:
    """Of a study that is in no file."""
    fields = Fields(root, "a study", ("format", *_KEYS), _EXAMPLE, is_root=True)
    if "format" in fields:
        check_format(fields.node("format"))
    return _study(fields, "study", root.place)


def _study(root: Fields, name: str, place: Place) -> Study:
    common, platforms = _scope(root)
    constraints = read_constraints(root.entries.get("constraints"))
    objectives = read_objectives(root.entries.get("objectives"))
    if "confirm" in root and root.choice("confirm", "rtl") and not objectives:
        raise InputError(
            "confirm reruns the Pareto front, which needs objectives; "
            "add some, as in `objectives: {time_ns: min}`",
            root.node("confirm").place,
        )
    columns = [each.column for each in constraints] + [each.column for each in objectives]
    return Study(
        title=_text(root, "title") or name,
        description=_text(root, "description"),
        common=common,
        variants=_variants(root, platforms),
        constraints=constraints,
        objectives=objectives,
        pareto_per=tuple(_listed(root, "pareto_per")),
        confirm="confirm" in root,
        area=root.flag("area") or any(map(is_of_fpga, columns)),
        energy=root.flag("energy") or any(map(is_of_energy, columns)),
        names_technology="technology" in root or any(map(is_of_asic, columns)),
        timeout_s=root.integer("timeout", _TIMEOUT, _DEFAULT_TIMEOUT_NS) / 1e9,
        place=place,
    )


def _text(root: Fields, key: str) -> str:
    node = root.entries.get(key)
    if node is not None and not isinstance(node, Scalar):
        raise InputError(
            f"{key} is {spelled(node)}, but needs a string; put it in quotes", node.place
        )
    return node.text.strip() if node else ""


def _listed(fields: Fields, key: str) -> list[Scalar]:
    return scalars(fields.node(key), key) if key in fields else []


def _scope(fields: Fields) -> tuple[Scope, list[Scalar]]:
    """Also gives the platforms, which may be written as a key or as an axis."""
    written = dict(entries(fields.entries.get("axes"), "axes", "axes: {bus.width: [32, 64]}"))
    platforms = _listed(fields, "platform")
    if as_axis := written.pop("platform", None):
        if platforms:
            raise InputError(
                f"platform is also given at {platforms[0].place.label}; keep one of them",
                as_axis.place,
            )
        platforms = scalars(as_axis, "platform")
    fixed, axes = read_set(fields.entries.get("set")), read_axes(Table(written, fields.place))
    for key in _SHORTHANDS:
        if node := fields.entries.get(key):
            line = Table({key: node}, node.place)
            if isinstance(node, Scalar) or (
                key in ("workload", "technology") and isinstance(node, Table)
            ):
                fixed += read_set(line)
            else:
                axes += read_axes(line)
    scope = Scope(tuple(fixed), tuple(axes))
    refuse_repeats(scope.settings)
    for setting in scope.settings:
        if setting.name == "platform":
            raise InputError(
                "platform cannot be set or tied; to give platforms their own settings, write "
                "`variants: {NAME: {platform: copma, set: {acc.v: 32}}}`",
                setting.place,
            )
    return scope, platforms


def _variants(root: Fields, platforms: list[Scalar]) -> tuple[Variant, ...]:
    example = "NAME: {platform: copma, set: {acc.v: 32}}"
    named = entries(root.entries.get("variants"), "variants", f"variants: {{{example}}}")
    if not named:
        if not platforms:
            raise InputError(f"a study has no platform; write it as in `{_EXAMPLE}`", root.place)
        names = [each.text for each in platforms]
        if twice := next((each for each in platforms if names.count(each.text) > 1), None):
            raise InputError(f"{spelled(twice)} is given twice; keep one of them", twice.place)
        return tuple(Variant(each.text, each, Scope()) for each in platforms)
    variants = []
    for name, node in named.items():
        table = Table({}, node.place) if is_blank(node) else node
        own, its_platforms = _scope(Fields(table, shown(name), _VARIANT_KEYS, example))
        if len(chosen := its_platforms or platforms) != 1:
            raise InputError(
                f"the variant {shown(name)} needs one platform, its own or the study's; "
                f"write it as in `{example}`",
                node.place,
            )
        variants.append(Variant(name, chosen[0], own))
    return tuple(variants)
