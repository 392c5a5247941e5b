"""Checks a platform's settings against the catalogue, and gives what the simulator reads."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from pqvp.base import locations
from pqvp.base.catalogue import DOCUMENT_TYPES, Json, Model, Parameter
from pqvp.base.errors import InputError, Place, did_you_mean, shown, way_out
from pqvp.inputs.document import Node, Table, is_null, spelled
from pqvp.inputs.literals import IDENTIFIER
from pqvp.inputs.platforms import FORMAT, Platform, named_model
from pqvp.inputs.sample_size import with_enough_jobs
from pqvp.inputs.values import FMAX, parse_value

_CLOCK = Parameter("clock", "frequency", "Hz", "", default=0, expects="", min=10**3, max=10**11)


@dataclass(frozen=True)
class Config:
    name: str
    data: Json
    """Only what the user set: the simulator fills in the defaults."""
    places: dict[str, Place]
    """By key, in --set's spelling. The key "" is the whole platform."""
    models: dict[str, Model]
    """By device name. A disabled device is neither here nor in `data`."""
    workload: Model
    inputs: tuple[Path, ...]
    """The files that the settings name. running/files_read.py adds those that the tools find."""
    platform_files: tuple[Path, ...]
    """Those among the inputs that only held settings."""
    outputs: dict[Path, Place]
    """The files that the simulator writes."""
    warnings: tuple[str, ...]
    at_fmax: tuple[str, ...] = ()
    """The clocks that have only a stand-in until synthesis has given their frequency."""
    disabled: dict[str, tuple[int, int]] = field(default_factory=dict)
    """Where the registers of each disabled device would begin, and its `count`."""

    @property
    def accelerators(self) -> list[str]:
        return [name for name, model in self.models.items() if model.accelerator]

    @property
    def blocks(self) -> list[str]:
        """The devices that are a user's RTL, and so have no model."""
        return [name for name, model in self.models.items() if model.name == "rtl"]

    @property
    def unused_rtl(self) -> list[str]:
        """A warning for each core of the user's that the fidelity leaves out."""
        return [
            f"{name} runs as its model, so its core_rtl is not used; ask for the fidelity rtl"
            for name, device in self.data["devices"].items()
            if device.get("core_rtl") and device["fidelity"] != "rtl"
        ]

    def place_of(self, key: str) -> Place:
        """The place that set the key, or else the nearest key around it."""
        while key not in self.places:
            key = key.rpartition(".")[0]
        return self.places[key]


def says_no_effect(warning: str) -> bool:
    """Whether it is about a setting that could not act, which in a related run it may."""
    return re.search(r" ha(s|ve) no effect ", warning) is not None


def resolve(platform: Platform) -> Config:
    return _Resolver(with_enough_jobs(platform)).config()


def with_fidelity(config: Config, fidelity: str, *, force_accelerators: bool = False) -> Config:
    """Gives the fidelity to each device that takes one and has none of its own."""
    devices = {}
    warnings = list(config.warnings)
    for name, device in config.data["devices"].items():
        model = config.models[name]
        keeps_it = f"{name}.fidelity" in config.places and not (
            force_accelerators and model.accelerator
        )
        own = device["fidelity"] if keeps_it else None
        takes_it = own is None and "fidelity" in model.parameters
        devices[name] = device | {"fidelity": fidelity} if takes_it else device
        if model.accelerator and own not in (None, fidelity):
            warnings.append(
                f"{config.place_of(f'{name}.fidelity').label}: {name} keeps its own fidelity, "
                f"{own}; to change it, use --set {name}.fidelity={fidelity}"
            )
    if not (force_accelerators and config.accelerators):
        warnings += _unmoved_by(fidelity, config)
    return replace(config, data=config.data | {"devices": devices}, warnings=tuple(warnings))


def without_outputs(config: Config) -> Config:
    workload = {key: value for key, value in config.data["workload"].items() if key != "output"}
    return replace(config, data=config.data | {"workload": workload}, outputs={})


def _unmoved_by(fidelity: str, config: Config) -> Iterator[str]:
    if fidelity != "rtl":
        for name in config.blocks:
            yield f"the fidelity {fidelity} has no effect on {name}, which has only its RTL"
    loaded = any(device.get("load") for device in config.data["devices"].values())
    if not (config.accelerators or config.blocks or loaded):
        yield f"the fidelity {fidelity} has no effect on a platform with no accelerator"


class _Resolver:
    def __init__(self, platform: Platform) -> None:
        self._platform = platform
        self._catalogue = platform.catalogue
        self._clocks = platform.sections["clocks"].entries
        self._places = {"": Place(str(platform.files[0]))}
        self._inputs = [*platform.files, *map(Path, platform.plugins)]
        self._outputs: dict[Path, Place] = {}
        self._used_clocks: set[str] = set()
        self._documents: Json = {}
        self._disabled: list[str] = []

    def config(self) -> Config:
        platform, catalogue = self._platform, self._catalogue
        asked = self._frequencies()
        at_fmax = tuple(name for name, each in asked.items() if each == FMAX)
        data: Json = {"format": FORMAT, "clocks": asked | dict.fromkeys(at_fmax, _CLOCK.max)}
        for name, section in catalogue.sections.items():
            data[name] = self._values(name, platform.sections[name], section)
        models = {name: self._device_model(name) for name in platform.devices}
        devices = {
            name: self._values(name, platform.devices[name], model, "type")
            for name, model in models.items()
        }
        for device in devices.values():
            if device.get("core_rtl"):
                device.setdefault("fidelity", "rtl")
        self._disabled = [name for name, each in devices.items() if not each.get("enabled", True)]
        data["devices"] = {name: devices[name] for name in devices if name not in self._disabled}
        workload = platform.sections["workload"]
        model = _selected("workload", workload, "name", catalogue.workloads, "workloads")
        data["workload"] = self._values("workload", workload, model, "name")
        if platform.plugins:
            data["plugins"] = list(platform.plugins)
            self._places["plugins"] = next(iter(platform.plugins.values()))
        if self._documents:
            data["documents"] = self._documents
        if not data["bus"].get("clock"):
            self._used_clocks.add(str(catalogue.sections["bus"].parameters["clock"].default))
        return Config(
            name=platform.name,
            data=data,
            places=self._places,
            models={name: models[name] for name in data["devices"]},
            workload=model,
            inputs=tuple(self._inputs),
            platform_files=platform.files,
            outputs=self._outputs,
            at_fmax=at_fmax,
            disabled={
                name: (
                    int(devices[name].get("base", models[name].parameters["base"].default) or 0),
                    int(devices[name].get("count", 1)),
                )
                for name in self._disabled
            },
            warnings=(
                *self._unused_clocks(),
                *self._settings_of_disabled(devices, models),
                *self._dropped_settings(),
                *(
                    f"{name}.fidelity has no effect as rtl, since {name} has no RTL; it runs at AT"
                    for name, device in data["devices"].items()
                    if device.get("fidelity") == "rtl" and not models[name].accelerator
                ),
            ),
        )

    def _frequencies(self) -> Json:
        self._places["clocks"] = self._platform.sections["clocks"].place
        self._places |= {f"clocks.{name}": node.place for name, node in self._clocks.items()}
        return {
            name: parse_value(node, _CLOCK, key=f"clocks.{name}", owner="a clock")
            for name, node in self._clocks.items()
        }

    def _device_model(self, name: str) -> Model:
        devices = self._platform.devices
        if "type" not in devices[name].entries:
            others = [other for other in devices if other != name]
            if question := did_you_mean(name, others):
                raise InputError(
                    f"{name} is a new device with no type{question}", devices[name].place
                )
        return _selected(name, devices[name], "type", self._catalogue.devices, "device types")

    def _values(self, owner: str, table: Table, model: Model, selector: str = "") -> Json:
        self._places[owner] = table.place
        values: Json = {selector: model.name} if selector else {}
        for name, node in table.entries.items():
            key = f"{owner}.{shown(name)}"
            if selector and name == selector:
                continue
            if (parameter := model.parameter(name)) is None:
                raise InputError(f"{key} {self._not_a_parameter(name, model)}", node.place)
            if is_null(node):
                continue
            self._places[key] = node.place
            mapping, _, entry = name.partition(".")
            if parameter.type == "literal" and not IDENTIFIER.fullmatch(entry):
                problem = f"{key} is not a name; write `NAME: value`, with a space after the colon"
                raise InputError(problem, node.place)
            value = parse_value(node, parameter, key=key, owner=model.name)
            if parameter.type == "literal":
                values.setdefault(mapping, {})[entry] = value
                continue
            values[name] = value
            if parameter.type == "paths" and isinstance(value, list):
                self._inputs += map(Path, value)
            elif value:
                self._follow_reference(key, node, parameter, str(value))
        return values

    def _not_a_parameter(self, name: str, model: Model) -> str:
        problem = f"is not a parameter of {model.name}"
        if name[:1].isdigit():
            return f"{problem}; inside braces a comma ends a value, so write numbers without one"
        if ":" in name or "=" in name:
            return f"{problem}; write `name: value`, with a space after the colon"
        owners = [each.name for each in self._catalogue.models.values() if each.parameter(name)]
        if "parameters" in model.parameters and name[:1].isupper():
            return f"{problem}; for one of the design's own, write parameters.{name}"
        if owners:
            return (
                f"{problem}, but of {' and '.join(owners)}; "
                f"{model.name} has {', '.join(model.parameters)}"
            )
        bare = name.removeprefix(f"{model.name}_")
        return problem + way_out(bare, model.parameters, "parameters")

    def _follow_reference(self, key: str, node: Node, parameter: Parameter, value: str) -> None:
        if parameter.type == "path" and parameter.name == "output":
            self._outputs[Path(value)] = node.place
        elif parameter.type == "path":
            self._inputs.append(Path(value))
        elif parameter.type in DOCUMENT_TYPES:
            self._read_document(key, node, parameter.type, value)
        elif parameter.type == "device" and value not in self._platform.devices:
            advice = way_out(value, self._platform.devices, "devices")
            raise InputError(f"{key} is {spelled(node)}, which is no device{advice}", node.place)
        elif parameter.type == "device" and value in self._disabled:
            raise InputError(
                f"{key} is {value}, which is disabled; set {value}.enabled to true", node.place
            )
        elif parameter.type == "clock":
            self._use_clock(key, node, value)

    def _read_document(self, key: str, node: Node, kind: str, name: str) -> None:
        from pqvp.inputs.own_rtl import resolve_document

        resolved = resolve_document(kind, Path(name), key, node.place, self._catalogue)
        for clock_key, clock in resolved.clocks:
            self._use_clock(clock_key, clock, clock.text)
        self._documents[name] = resolved.data
        self._inputs += [Path(name), *resolved.inputs]

    def _use_clock(self, key: str, node: Node, name: str) -> None:
        if name not in self._clocks:
            advice = way_out(name, self._clocks, "clocks")
            if name[:1].isdigit():
                advice += "; a frequency goes under `clocks`, with a unit, as in `core: 100 MHz`"
            raise InputError(
                f"{key} is {spelled(node)}, but needs the name of a clock{advice}", node.place
            )
        self._used_clocks.add(name)

    def _settings_of_disabled(self, devices: Json, models: dict[str, Model]) -> Iterator[str]:
        """Whoever disables a device knows that its other settings rest."""
        for name in self._disabled:
            entries = self._platform.devices[name].entries
            switch = entries["enabled"].place
            asked = [node.place for node in entries.values() if node.place.on_command_line]
            if asked and not switch.on_command_line:
                yield f"{asked[0].label}: {name} is disabled; add --set {name}.enabled=true"
            elif _in_a_preset(switch):
                for key, parameter in models[name].parameters.items():
                    changed = devices[name].get(key, parameter.default) != parameter.default
                    if changed and key in entries and not _in_a_preset(entries[key].place):
                        yield f"{name}.{key} has no effect until {name}.enabled is true"

    def _dropped_settings(self) -> Iterator[str]:
        """A study's settings are for all of its variants, so there a dropped one is no mistake."""
        for key, node in self._platform.overridden.items():
            stands = key in self._places or key.endswith(".type") or key == "workload.name"
            if node.place.on_command_line and not stands and not is_null(node):
                owner = key.partition(".")[0]
                yield f"{key} has no effect since a later setting replaces {owner}; drop one"

    def _unused_clocks(self) -> Iterator[str]:
        """A misspelt clock would otherwise leave the real one at its old frequency unnoticed."""
        for name, node in self._clocks.items():
            if name in self._used_clocks:
                continue
            used = [clock for clock in self._clocks if clock in self._used_clocks]
            problem = f"nothing runs on the clock {name}{way_out(name, used, 'clocks in use')}"
            if node.place.on_command_line:
                raise InputError(problem, node.place)
            yield f"{node.place.label}: {problem}"


def _in_a_preset(place: Place) -> bool:
    return Path(place.label.rpartition(":")[0]) in _preset_files()


@functools.cache
def _preset_files() -> frozenset[Path]:
    return frozenset(locations.presets().values())


def _selected(
    owner: str, table: Table, selector: str, models: dict[str, Model], plural: str
) -> Model:
    if model := named_model(table, selector, models):
        return model
    node = table.entries.get(selector)
    if node is None:
        raise InputError(
            f"{owner}.{selector} is missing; the {plural} are {', '.join(models)}", table.place
        )
    advice = way_out(spelled(node), models, plural)
    if selector == "type" and not advice.endswith("?"):
        advice += "; for a model of your own, list its file under `plugins:`"
    raise InputError(f"{owner}.{selector} is {spelled(node)}, which is unknown{advice}", node.place)
