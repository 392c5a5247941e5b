"""Manifests: what a user's design is made of."""

import re
from pathlib import Path

from pqvp.base.catalogue import Catalogue, Json
from pqvp.base.errors import InputError, shown, way_out
from pqvp.inputs.document import Scalar, Table, spelled
from pqvp.inputs.input_files import check_code
from pqvp.inputs.literals import IDENTIFIER, literal
from pqvp.inputs.own_rtl.fields import Fields, Resolved, name_of, named, read_root, scalars
from pqvp.inputs.own_rtl.file_list import FileLists
from pqvp.inputs.own_rtl.ports import PORT_KEYS, read_ports
from pqvp.inputs.own_rtl.sources import Sources, find

_DESIGN_KEYS = (
    "top",
    "files",
    "file_list",
    "parameters",
    "defines",
    "include_dirs",
    "libraries",
    "waive",
)
_BLOCK_KEYS = (*PORT_KEYS, "driver")
_TOP = "top: my_block"


def read_manifest(path: Path, catalogue: Catalogue) -> Resolved:
    root = read_root(path, "a manifest", (*_DESIGN_KEYS, *_BLOCK_KEYS), _TOP)
    design, ports = _design(root, catalogue), read_ports(root, catalogue)
    data, inputs = design.data | ports.data, design.inputs
    if node := root.entries.get("driver"):
        if not isinstance(node, Scalar) or not node.text.lower().endswith(".c"):
            problem = f"driver is {spelled(node)}, but needs one C file, as in `driver: driver.c`"
            raise InputError(problem, node.place)
        driver = find(node.text, node.place, [node.place.folder])
        check_code(driver)
        data["driver"], inputs = str(driver), (*inputs, driver)
    return Resolved(data, inputs, ports.clocks)


def read_core_manifest(path: Path, catalogue: Catalogue) -> Resolved:
    root = read_root(path, "a core manifest", (*_DESIGN_KEYS, *_BLOCK_KEYS), _TOP)
    for key in _BLOCK_KEYS:
        if key in root:
            raise InputError(
                f"a core manifest has no {key}, since a core's ports are fixed; remove it, or "
                "give a block with its own bus ports to a device of `type: rtl`",
                root.node(key).place,
            )
    return _design(root, catalogue)


def _rule(node: Scalar, catalogue: Catalogue) -> str:
    """Only Verilator knows its own, which are in upper case."""
    if (ours := node.text.lower().replace("_", "-")) in catalogue.waivable_rules:
        return ours
    if re.fullmatch(r"[A-Z][A-Z0-9]+", node.text):
        return node.text
    advice = way_out(node.text, catalogue.waivable_rules, "rules, beside Verilator's,")
    raise InputError(f"waive has {shown(node.text)}, which is no rule{advice}", node.place)


def _design(root: Fields, catalogue: Catalogue) -> Resolved:
    top = name_of(root.node("top"), "top", "a module")
    sources = _sources(root)
    declaration = re.compile(rb"^\s*module\s+%b\b" % re.escape(top).encode(), re.MULTILINE)
    for library in [each for each in sources.libraries if declaration.search(each.read_bytes())]:
        # Yosys takes no top from a library.
        sources.files[library] = sources.libraries.pop(library)
    files = [*sources.files, *sources.libraries]
    data: Json = {
        "top": top,
        "files": list(map(str, files)),
        "include_dirs": list(map(str, sources.include_dirs)),
        "parameters": {
            name: literal(f"parameters.{name}", node)
            for name, node in named(root, "parameters").items()
        },
        "defines": sources.defines,
    }
    if sources.libraries:
        data["libraries"] = list(map(str, sources.libraries))
    if sources.library_suffixes:
        data["library_suffixes"] = list(dict.fromkeys(sources.library_suffixes))
    if sources.vhdl_libraries:
        data["vhdl_libraries"] = {str(path): name for path, name in sources.vhdl_libraries.items()}
    if rules := [_rule(each, catalogue) for each in scalars(root.entries.get("waive"), "waive")]:
        data["waive"] = sorted(set(rules))
    return Resolved(data, (*sources.lists, *files))


def _sources(root: Fields) -> Sources:
    """Files keep the order in which they are written, since a package must precede its users."""
    sources = Sources()
    lists = FileLists(sources, root.place.folder)
    for key, node in root.entries.items():
        if key not in ("files", "file_list", "include_dirs"):
            continue
        for item in scalars(node, key):
            if key == "files":
                sources.add_file(item.text, item.place, [item.place.folder])
            elif key == "include_dirs":
                sources.add_include_dir(item.text, item.place, [item.place.folder])
            else:
                lists.read(item.text, item.place)
    libraries = root.entries.get("libraries", Table({}, root.place))
    if not isinstance(libraries, Table) or not all(map(IDENTIFIER.fullmatch, libraries.entries)):
        raise InputError(
            "libraries gives the files of each VHDL library; write it as "
            "`libraries: {my_lib: [my_pkg.vhd, more.f]}`",
            libraries.place,
        )
    for library, node in libraries.entries.items():
        sources.vhdl_library = library.lower()
        for item in scalars(node, f"libraries.{library}"):
            if item.text.lower().endswith(".f"):
                lists.read(item.text, item.place)
            else:
                sources.add_file(item.text, item.place, [item.place.folder])
    if not sources.files and not sources.libraries:
        raise InputError(
            "names no source file; write `files: [my_block.sv]` or `file_list: my_block.f`",
            root.place,
        )
    for name, value in named(root, "defines").items():
        if value.text.lower() in ("false", "no", "off") and not value.quoted:
            raise InputError(
                f"defines.{name} is {value.text}, but `ifdef takes a define with any text as set; "
                "write null to leave it out, 0 for the number, or quotes for that text",
                value.place,
            )
        sources.define(name, value.text, value.place)
    return sources
