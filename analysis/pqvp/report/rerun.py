"""A result's configuration as settings, and as a command that needs no platform file."""

import shlex
from collections.abc import Mapping
from dataclasses import dataclass

from pqvp.base import locations
from pqvp.base.catalogue import Catalogue, Json, Model, Parameter, Value
from pqvp.base.errors import Place
from pqvp.inputs.config import resolve
from pqvp.inputs.overrides import Override, apply_overrides
from pqvp.inputs.platforms import load_platform
from pqvp.inputs.values import format_value

_CLOCK = Parameter("clock", "frequency", "Hz", "", 0, "")


def settings_of(config: Json, catalogue: Catalogue) -> dict[str, tuple[Value, Parameter | None]]:
    """By key, in --set's spelling. A result of another version may have unknown parameters."""
    found: dict[str, tuple[Value, Parameter | None]] = {
        f"clocks.{name}": (hertz, _CLOCK) for name, hertz in config["clocks"].items()
    }
    for owner, values, model in _owners(config, catalogue):
        for name, value in values.items():
            flat = {name: value}
            if isinstance(value, dict) and value:
                flat = {f"{name}.{entry}": part for entry, part in value.items()}
            for key, each in flat.items():
                found[f"{owner}.{key}"] = each, model.parameter(key) if model else None
    return found


def written(config: Json, catalogue: Catalogue) -> dict[str, str]:
    """Each setting as a user would write it."""
    return {key: _text(*setting) for key, setting in settings_of(config, catalogue).items()}


@dataclass(frozen=True)
class _Preset:
    devices: dict[str, str]
    """The type of each, in their order."""
    disabled: set[str]
    settings: dict[str, str]
    """Those that it states."""


class Commands:
    """Writes a configuration as its differences from a preset."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._presets = {name: self._preset(name) for name in locations.presets()}

    def of(self, config: Json, settings: Mapping[str, str], platform: str) -> str:
        """A platform that is a file may have changed or gone, so the nearest preset stands in."""
        names = [platform] if platform in self._presets else list(self._presets)
        changes = {name: self._changes(self._presets[name], config, settings) for name in names}
        name = min(names, key=lambda each: len(changes[each]))
        plugins = [f"plugins={','.join(config['plugins'])}"] if "plugins" in config else []
        options = (f"--set {shlex.quote(change)}" for change in (*plugins, *changes[name]))
        return " ".join(["pqvp run", name, *options])

    def _changes(self, preset: _Preset, config: Json, settings: Mapping[str, str]) -> list[str]:
        types = {name: device["type"] for name, device in config["devices"].items()}
        kept = [name for name, kind in preset.devices.items() if types.get(name) == kind]
        # The devices' order decides turns on the bus, and which memory is the first.
        if kept != list(types)[: len(kept)]:
            kept = []
        # A disabled device may stay, unless its clock goes.
        has_clocks = all(key in settings for key in preset.settings if key.startswith("clocks."))
        idle = preset.disabled - types.keys() if has_clocks else set()
        gone = [name for name in preset.devices if name not in kept and name not in idle]
        stated = {
            key: text for key, text in preset.settings.items() if key.partition(".")[0] not in gone
        }
        if stated["workload.name"] != settings["workload.name"]:
            # Which settings survive a change of workload depends on the pair, so none is assumed.
            stated |= {key: "null" for key in stated if key.startswith("workload.")}
        changes = [f"{name}=null" for name in gone]
        changes += [
            f"{key}=null" for key in stated if key.startswith("clocks.") and key not in settings
        ]
        defaults = self._defaults(config)
        for key, text in settings.items():
            if text != stated.get(key, defaults.get(key)):
                changes.append(f"{key}={text or 'null'}")
        return changes

    def _defaults(self, config: Json) -> dict[str, str]:
        defaults = {}
        for owner, values, model in _owners(config, self._catalogue):
            for name, parameter in model.parameters.items() if model else ():
                on_the_bus = name == "clock" and not parameter.default
                default = config["bus"]["clock"] if on_the_bus else parameter.default
                defaults[f"{owner}.{name}"] = _text(default, parameter)
            if values.get("core_rtl"):
                defaults[f"{owner}.fidelity"] = "rtl"
            if owner == "workload" and values.get("rate"):
                # A rate changes the default.
                defaults.pop("workload.jobs", None)
            if values.get("memory_wait"):
                defaults[f"{owner}.port"] = "private"
            if "jump" in values and values["timing"] == "generic":
                defaults[f"{owner}.jump"] = str(values["taken_branch"])
                defaults[f"{owner}.multiply_high"] = str(values["multiply"])
            elif "jump" in values and model:
                # Only the simulator knows a named core's cycles, so all of them are stated.
                for name, parameter in model.parameters.items():
                    if parameter.unit == "cycles" and parameter.default:
                        del defaults[f"{owner}.{name}"]
        return defaults

    def _preset(self, name: str) -> _Preset:
        platform = load_platform(name, self._catalogue)
        disabled = platform.devices.keys() - resolve(platform).models.keys()
        enabling = [Override(f"{each}.enabled", "true", Place(name)) for each in disabled]
        data = resolve(apply_overrides(platform, enabling)).data
        settings = written(data, self._catalogue) | {each.key: "false" for each in enabling}
        types = {each: device["type"] for each, device in data["devices"].items()}
        return _Preset(types, disabled, settings)


def _owners(config: Json, catalogue: Catalogue) -> list[tuple[str, Json, Model | None]]:
    """Each table has its model's name first, since that is chosen before its parameters."""
    owners: list[tuple[str, Json, Model | None]] = [
        (name, config.get(name, {}), model) for name, model in catalogue.sections.items()
    ]
    for name, device in config["devices"].items():
        owners.append((name, {"type": None} | device, catalogue.model_of(device["type"])))
    workload = config["workload"]
    owners.append(
        ("workload", {"name": None} | workload, catalogue.workloads.get(workload["name"]))
    )
    return owners


def _text(value: Value, parameter: Parameter | None) -> str:
    """Exact, where a number for reading would be rounded."""
    if value == []:
        return ""
    if parameter is None or (parameter.type == "real" and float(f"{value:g}") != value):
        return str(value)
    return format_value(value, parameter)
