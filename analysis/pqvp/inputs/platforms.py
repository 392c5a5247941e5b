"""A platform as layers of settings: its file, over the files that it extends."""

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from pqvp.base import locations
from pqvp.base.catalogue import Catalogue, Model
from pqvp.base.errors import InputError, Place, closest, shown, way_out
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
from pqvp.inputs.input_files import check_plugin
from pqvp.inputs.values import names_in

FORMAT = 1
MAX_CHAIN = 32
MAX_PLUGINS = 64

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")


@dataclass(frozen=True)
class Platform:
    """Settings whose shape has been checked, but not yet their values."""

    name: str
    files: tuple[Path, ...]
    sections: dict[str, Table]
    """`clocks`, `workload`, and the catalogue's sections."""
    devices: dict[str, Table]
    catalogue: Catalogue
    """With the designs of its plug-ins."""
    plugins: dict[str, Place] = field(default_factory=dict)
    """By absolute path."""
    overridden: dict[str, Node] = field(default_factory=dict)
    """The last value that an override gave each key, whether or not it still stands."""


def load_platform(name: str, catalogue: Catalogue) -> Platform:
    """`name` is a preset's name or a file's path."""
    chain = _read_chain(_find(name, None))
    top = Place(str(chain[0][0]))
    platform = Platform(
        name=chain[0][0].stem,
        files=tuple(path for path, _ in chain),
        sections={key: Table({}, top) for key in ("clocks", *catalogue.sections, "workload")},
        devices={},
        catalogue=catalogue,
    )
    for _, layer in reversed(chain):
        platform = overlay(platform, layer)
    return platform


def preset_description(path: Path) -> str:
    with path.open(encoding="utf-8") as file:
        return next((line.lstrip("#").strip() for line in file if line.startswith("#")), "")


def overlay(platform: Platform, layer: Table) -> Platform:
    """The platform with the layer's settings in place of its own."""
    if "plugins" in layer.entries:
        platform = _with_plugins(platform, layer.entries["plugins"])
    sections, devices, catalogue = dict(platform.sections), platform.devices, platform.catalogue
    for key, node in layer.entries.items():
        if key in ("format", "extends", "plugins"):
            continue
        if key == "devices":
            devices = _overlay_devices(platform, _table(key, node))
        elif key not in sections:
            raise InputError(_not_a_section(key, layer, platform), node.place)
        elif is_null(node):
            sections[key] = Table({}, node.place)
        elif key == "clocks":
            sections[key] = _overlay_clocks(sections[key], _table(key, node))
        elif key == "workload":
            sections[key] = _overlay_model(
                sections[key], _table(key, node), "name", catalogue.workloads
            )
        else:
            sections[key] = Table(sections[key].entries | _table(key, node).entries, node.place)
    return replace(platform, sections=sections, devices=devices)


def named_model(table: Table, selector: str, models: dict[str, Model]) -> Model | None:
    """The model that a device's `type` or a workload's `name` selects, if it is a known one."""
    node = table.entries.get(selector)
    return models.get(node.text.lower()) if isinstance(node, Scalar) else None


def likely_key(wrong: str, platform: Platform) -> str | None:
    """The key, in --set's spelling, that a misspelt or misplaced one stands for."""
    catalogue = platform.catalogue
    owners: dict[str, Model | None] = {
        "workload": named_model(platform.sections["workload"], "name", catalogue.workloads),
        **catalogue.sections,
        **{
            name: named_model(device, "type", catalogue.devices)
            for name, device in platform.devices.items()
        },
    }
    keys = [f"clocks.{name}" for name in platform.sections["clocks"].entries]
    for owner, model in owners.items():
        keys += [f"{owner}.{name}" for name in (model.parameters if model else ())]
    misplaced = (key for key in keys if key.endswith(f".{wrong}"))
    return next(misplaced, None) or closest(wrong, keys)


def with_plugin_files(catalogue: Catalogue, files: tuple[str, ...]) -> Catalogue:
    """Checks them all before any is compiled."""
    if len(files) > MAX_PLUGINS:
        raise InputError(
            f"{len(files)} files pass the limit of {MAX_PLUGINS} plug-ins; "
            "register several designs in one file"
        )
    for file in files:
        check_plugin(Path(file))
    return catalogue.with_plugins(files)


def _with_plugins(platform: Platform, node: Node) -> Platform:
    """They add to the inherited ones, and replace any of those that has the same file name."""
    items = node.items if isinstance(node, Items) else () if is_blank(node) else (node,)
    if not all(isinstance(item, Scalar) and item.text for item in items):
        problem = f"plugins is {spelled(node)}; write it as `plugins: [my_core.cpp]`"
        raise InputError(problem, node.place)
    names = names_in(node) if items and not is_null(node) else []
    if isinstance(node, Scalar) and os.path.isfile(node.place.folder / node.text):  # noqa: PTH113
        names = [node.text]  # A comma may be part of a path.
    paths = [os.path.abspath(node.place.folder / os.path.expanduser(each)) for each in names]  # noqa: PTH100, PTH111
    replaced = {Path(each).name for each in paths}
    plugins = {
        path: place
        for path, place in platform.plugins.items()
        if Path(path).name not in replaced and not is_null(node)
    } | dict.fromkeys(paths, node.place)
    try:
        catalogue = with_plugin_files(platform.catalogue, tuple(plugins))
    except InputError as error:
        raise InputError(str(error), node.place) from None
    return replace(platform, plugins=plugins, catalogue=catalogue)


def _find(name: str, named_at: Place | None) -> Path:
    presets = locations.presets()
    if name in presets:
        return presets[name]
    path = (named_at.folder if named_at else Path()) / os.path.expanduser(name)  # noqa: PTH111
    # Unlike Path.exists, this raises for no name, however odd.
    if name and os.path.exists(path):  # noqa: PTH110
        return path
    looked_for = f" ({path})" if name and str(path) != name else ""
    near = [*presets, *(name + end for end in (".yaml", ".yml") if os.path.exists(f"{path}{end}"))]  # noqa: PTH110
    raise InputError(
        f"{shown(name)} is neither a preset nor a file{looked_for}{way_out(name, near, 'presets')}",
        named_at,
    )


def _read_chain(path: Path) -> list[tuple[Path, Table]]:
    """The file, then the one that it extends, and so on."""
    chain = [(path, _read_layer(path))]
    while (extends := chain[-1][1].entries.get("extends")) and not is_null(extends):
        if not isinstance(extends, Scalar) or not extends.text:
            raise InputError(
                f"extends is {spelled(extends)}, but needs one preset or file", extends.place
            )
        parent = _find(extends.text, extends.place)
        if any(parent.samefile(seen) for seen, _ in chain):
            circle = " -> ".join(str(file) for file in (*(seen for seen, _ in chain), parent))
            raise InputError(f"extends goes in a circle: {circle}; remove one", extends.place)
        if len(chain) == MAX_CHAIN:
            problem = f"extends passes the limit of {MAX_CHAIN} files; merge some of them"
            raise InputError(problem, extends.place)
        chain.append((parent, _read_layer(parent)))
    return chain


def _read_layer(path: Path) -> Table:
    root = read_document(path)
    example = "the shortest platform is `extends: xnet`"
    if root is None:
        raise InputError(f"is empty; {example}", Place(str(path)))
    if not isinstance(root, Table):
        raise InputError(f"is not a platform of `key: value` lines; {example}", root.place)
    if version := root.entries.get("format"):
        check_format(version)
    return root


def check_format(node: Node) -> None:
    text = spelled(node).removesuffix(".0")
    if text.isdecimal() and int(text) > FORMAT:
        raise InputError(
            f"format is {text}, but this pqvp reads only format {FORMAT}; use a newer pqvp",
            node.place,
        )
    if text != str(FORMAT):
        raise InputError(f"format is {spelled(node)}; write `format: {FORMAT}`", node.place)


def _table(key: str, node: Node) -> Table:
    """A heading with nothing under it changes nothing."""
    if is_blank(node):
        return Table({}, node.place)
    if not isinstance(node, Table):
        raise InputError(
            f"{key} is {spelled(node)}, but needs `name: value` lines indented under it",
            node.place,
        )
    return node


def _top_level_keys(platform: Platform) -> list[str]:
    return ["format", "extends", "plugins", *platform.sections, "devices"]


def _not_a_section(key: str, layer: Table, platform: Platform) -> str:
    problem = f"{shown(key)} is not a section of a platform"
    node = layer.entries[key]
    if key in platform.devices or (isinstance(node, Table) and "type" in node.entries):
        return f"{problem}; indent a device under `devices:`"
    meant = None if isinstance(node, Table) else likely_key(key, platform)
    if meant and (len(key) > len(meant.partition(".")[2]) or meant.endswith(f".{key}")):
        owner, _, name = meant.partition(".")
        written = f"{owner}: {{{name}: {spelled(node)}}}"
        if owner in platform.devices:
            written = f"devices: {{{written}}}"
        if not closest(key, ("format", "extends")):
            return f"{problem}; did you mean {meant}? Write `{written}`"
    return problem + way_out(key, _top_level_keys(platform), "sections")


def _check_name(kind: str, name: str, place: Place) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{shown(name)} cannot name a {kind}; "
            "use up to 64 letters, digits, _ and -, starting with a letter",
            place,
        )


def _remove(kind: str, name: str, place: Place, known: dict[str, Node] | dict[str, Table]) -> None:
    if name not in known:
        advice = way_out(name, known, f"{kind}s")
        raise InputError(f"there is no {kind} {shown(name)} to remove{advice}", place)
    del known[name]


def _overlay_clocks(base: Table, layer: Table) -> Table:
    clocks = dict(base.entries)
    for name, node in layer.entries.items():
        if is_null(node):
            _remove("clock", name, node.place, clocks)
        else:
            _check_name("clock", name, node.place)
            clocks[name] = node
    return Table(clocks, layer.place)


def _overlay_devices(platform: Platform, layer: Table) -> dict[str, Table]:
    devices = dict(platform.devices)
    for name, node in layer.entries.items():
        if is_null(node):
            _remove("device", name, node.place, devices)
            continue
        _check_name("device", name, node.place)
        # These keys came later than devices that may have their names.
        if name in _top_level_keys(platform) and name not in ("plugins", "technology"):
            raise InputError(
                f"{name} cannot name a device, since it names a section; "
                "rename the device, or take the section out from under `devices:`",
                node.place,
            )
        base = devices.get(name, Table({}, node.place))
        devices[name] = _overlay_model(base, _table(name, node), "type", platform.catalogue.devices)
    return devices


def _overlay_model(base: Table, layer: Table, selector: str, models: dict[str, Model]) -> Table:
    """A change of model drops the inherited parameters that only the old model has."""
    old, new = named_model(base, selector, models), named_model(layer, selector, models)
    dropped = old.parameters.keys() - new.parameters.keys() if old and new else set()
    entries = {key: node for key, node in base.entries.items() if key.split(".")[0] not in dropped}
    model = new or old
    mappings = [p.name for p in model.parameters.values() if p.type == "mapping"] if model else []
    for key, node in layer.entries.items():
        if key not in mappings or not (isinstance(node, Table) or is_null(node) or is_blank(node)):
            entries[key] = node
        elif isinstance(node, Table):
            # A mapping's entries are laid over the inherited ones singly.
            entries |= {f"{key}.{name}": each for name, each in node.entries.items()}
        elif is_null(node):
            entries = {name: each for name, each in entries.items() if name.split(".")[0] != key}
    return Table(entries, layer.place)
