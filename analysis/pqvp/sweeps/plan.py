"""A study checked against the catalogue, and its points one after another."""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pqvp.base import locations
from pqvp.base.catalogue import Catalogue, Parameter
from pqvp.base.errors import InputError, shown, way_out
from pqvp.inputs.config import Config, resolve, with_fidelity
from pqvp.inputs.document import Node, Scalar, spelled
from pqvp.inputs.overrides import Override, apply_overrides
from pqvp.inputs.platforms import Platform, load_platform
from pqvp.inputs.values import FMAX
from pqvp.running.identity import check_input
from pqvp.sweeps.goals import Row
from pqvp.sweeps.keys import MAX_POINTS, Choice, check_key, choices, known_keys, too_many, unit_of
from pqvp.sweeps.settings import Axis, Range, Setting, key_of
from pqvp.sweeps.study import Study, Variant

_NEVER_COMPETE = ("workload.name", "workload.jobs", "fidelity", "simulation.seed")
_NOT_IN_A_SWEEP = ("workload.output", "workload.folder", "workload.gdb")

_Values = list[tuple[Setting, Sequence[Choice]]]
"""An axis, with the values of each of its settings."""


@dataclass(frozen=True)
class Point:
    labels: Row
    """Its cells in the columns `variant`, `platform` and those of the axes."""
    platform: Platform
    overrides: tuple[Override, ...]


@dataclass(frozen=True)
class _Grid:
    """One variant's points. A fixed setting is an axis of one value."""

    variant: Variant
    platform: Platform
    axes: list[_Values]

    @property
    def size(self) -> int:
        return math.prod(len(axis[0][1]) for axis in self.axes)

    def chosen(self, index: int) -> list[tuple[Setting, Choice]]:
        """The last axis moves fastest."""
        found: list[tuple[Setting, Choice]] = []
        for axis in reversed(self.axes):
            index, position = divmod(index, len(axis[0][1]))
            found[:0] = [(setting, values[position]) for setting, values in axis]
        return found


class Plan:
    def __init__(self, study: Study, catalogue: Catalogue) -> None:
        self.study = study
        platforms = [_load(variant.platform, catalogue) for variant in study.variants]
        types = {
            name: model for each in platforms for name, model in each.catalogue.devices.items()
        }
        self._catalogue = replace(catalogue, devices=types)
        keys = [
            known_keys(platform, study.common.settings + variant.own.settings)
            for variant, platform in zip(study.variants, platforms, strict=True)
        ]
        self._keys = {key: parameter for each in keys for key, parameter in each.items()}
        for setting in study.common.settings:
            check_key(setting, self._keys, "any platform of this study")
        self._grids = list(map(self._grid, study.variants, platforms, keys))
        self.size = sum(grid.size for grid in self._grids)
        if self.size > MAX_POINTS:
            raise InputError(too_many("the study", self.size), study.place)
        scopes = [study.common, *(variant.own for variant in study.variants)]
        self._columns: dict[str, str] = {}
        for setting in (setting for scope in scopes for axis in scope.axes for setting in axis):
            self._columns.setdefault(setting.key, setting.name)
        self.axes = {name: unit_of(self._keys[key]) for key, name in self._columns.items()}
        """The unit of each axis's column."""
        self.pareto_per = self._pareto_per()

    @cached_property
    def needs_gates(self) -> bool:
        """Whether any point asks about a cell library. All are then held to their Fmax."""

        def asks(key: str, nodes: Iterable[Node]) -> bool:
            is_true = key == "simulation.energy" and any(spelled(n) != "false" for n in nodes)
            at_fmax = key.startswith("clocks.") and any(spelled(n).lower() == FMAX for n in nodes)
            return key.startswith("technology.") or is_true or at_fmax

        of_platforms = (
            (f"{section}.{name}", [node])
            for grid in self._grids
            for section, table in grid.platform.sections.items()
            for name, node in table.entries.items()
        )
        scopes = [self.study.common, *(variant.own for variant in self.study.variants)]
        of_study = (
            (each.key, () if isinstance(each.values, Range) else each.values)
            for scope in scopes
            for each in scope.settings
        )
        named = self.study.energy or self.study.names_technology
        return named or any(asks(*each) for each in (*of_platforms, *of_study))

    @property
    def devices(self) -> list[str]:
        return [key.removesuffix(".type") for key in self._keys if key.endswith(".type")]

    def points(self) -> Iterator[Point]:
        for grid in self._grids:
            for index in range(grid.size):
                yield self._point(grid, grid.chosen(index))

    def configure(self, point: Point) -> Config:
        """Raises an InputError if the point is impossible."""
        overrides = [each for each in point.overrides if each.key != "fidelity"]
        if self.study.energy:
            overrides.append(Override("simulation.energy", "true", self.study.place))
        config = resolve(apply_overrides(point.platform, overrides))
        for key in _NOT_IN_A_SWEEP:
            if key in config.places:
                raise InputError(
                    f"{key} cannot be shared by a sweep's points; set it to null",
                    config.place_of(key),
                )
        for path in config.inputs:
            if path not in config.platform_files:
                check_input(path)
        for each in point.overrides:
            if each.key == "fidelity":
                chosen_by_device = any(other.key.endswith(".fidelity") for other in overrides)
                config = with_fidelity(config, each.text, force_accelerators=not chosen_by_device)
        unused = (*config.unused_rtl, *_on_disabled_devices(overrides, config))
        return replace(config, warnings=(*config.warnings, *unused))

    def check_possible(self) -> None:
        """What makes every point impossible is a mistake in the study."""
        first = None
        for point in self.points():
            try:
                self.configure(point)
            except InputError as error:
                first = first or error
            else:
                return
        assert first
        raise first

    def _point(self, grid: _Grid, chosen: list[tuple[Setting, Choice]]) -> Point:
        labels: Row = {"variant": grid.variant.name, "platform": grid.variant.platform.text}
        labels |= dict.fromkeys(self.axes)
        overrides = []
        for setting, choice in chosen:
            if setting.key in self._columns:
                # The table then has the frequency that it came to.
                labels[self._columns[setting.key]] = None if choice.cell == FMAX else choice.cell
            if setting.key != "fidelity":
                overrides.append(Override(setting.key, choice.node.text, choice.node.place))
            elif choice.cell:
                overrides.append(Override(setting.key, str(choice.cell), choice.node.place))
        # A model is chosen before its parameters are set.
        overrides.sort(key=lambda each: not each.key.endswith((".type", "workload.name")))
        return Point(labels, grid.platform, tuple(overrides))

    def _grid(self, variant: Variant, platform: Platform, keys: dict[str, Parameter]) -> _Grid:
        own = {setting.key: setting for setting in variant.own.settings}
        for setting in own.values():
            known = self._keys if setting.unsets else keys
            check_key(setting, known, f"the variant {shown(variant.name)}")
        common = self.study.common
        axes: list[Axis] = [(each,) for each in common.fixed if each.key not in own]
        axes += [(each,) for each in variant.own.fixed if each.key in keys]
        axes += [axis for axis in common.axes if not _is_replaced(axis, own)]
        axes += variant.own.axes
        return _Grid(variant, platform, [self._values(axis, self._keys | keys) for axis in axes])

    def _values(self, axis: Axis, keys: dict[str, Parameter]) -> _Values:
        tied = len(axis) > 1
        found = [(each, choices(each, keys[each.key], self._catalogue, tied)) for each in axis]
        for setting, values in found:
            if len(values) != len(found[0][1]):
                raise InputError(
                    f"{setting.name} has {len(values)} values, but is tied to {axis[0].name}, "
                    f"which has {len(found[0][1])}; give them the same number",
                    setting.place,
                )
        return found

    def _pareto_per(self) -> list[str]:
        swept = [setting.key for axis in self.study.common.axes for setting in axis]
        columns = [self._columns[key] for key in swept if key in _NEVER_COMPETE]
        known = {"variant": "variant", "platform": "platform", **self._columns}
        for node in self.study.pareto_per:
            if key_of(node.text) not in known:
                advice = way_out(node.text, known.values(), "axes")
                raise InputError(f"{spelled(node)} is not an axis{advice}", node.place)
            columns.append(known[key_of(node.text)])
        return list(dict.fromkeys(columns))


def _on_disabled_devices(overrides: Sequence[Override], config: Config) -> Iterator[str]:
    for each in overrides:
        name, _, key = each.key.partition(".")
        is_device = f"{name}.enabled" in config.places
        if is_device and name not in config.models and key not in ("", "enabled"):
            yield f"{each.place.label}: {each.key} has no effect, since {name} is disabled"


def _is_replaced(axis: Axis, own: dict[str, Setting]) -> bool:
    """A variant's own setting takes the place of the study's axis."""
    replaced = [own[setting.key] for setting in axis if setting.key in own]
    if replaced and len(replaced) < len(axis):
        names = ", ".join(setting.name for setting in axis)
        raise InputError(
            f"{replaced[0].name} is part of a tied axis; give the variant all of {names}, or none",
            replaced[0].place,
        )
    return bool(replaced)


def _load(node: Scalar, catalogue: Catalogue) -> Platform:
    """A file's path starts at the study."""
    presets = locations.presets()
    if node.text in presets:
        return load_platform(node.text, catalogue)
    path = os.path.join(node.place.folder, os.path.expanduser(node.text))  # noqa: PTH111, PTH118
    if not os.path.exists(path):  # noqa: PTH110
        advice = way_out(node.text, presets, "presets")
        raise InputError(f"{spelled(node)} is neither a preset nor a file{advice}", node.place)
    return load_platform(path, catalogue)
