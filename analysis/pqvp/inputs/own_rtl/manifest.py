"""Manifests: what a user's design is made of, and which of its ports do what."""

import re
from pathlib import Path

from pqvp.base import units
from pqvp.base.catalogue import Json
from pqvp.base.errors import InputError, shown
from pqvp.inputs.document import Node, Scalar, Table, is_blank, is_null, spelled
from pqvp.inputs.own_rtl.fields import Fields, Resolved, read_root, scalars
from pqvp.inputs.own_rtl.file_list import FileLists
from pqvp.inputs.own_rtl.sources import IDENTIFIER, Sources

_DESIGN_KEYS = ("top", "files", "file_list", "parameters", "defines", "include_dirs")
_PORT_KEYS = ("clock", "reset", "slave", "master", "interrupt", "idle")

_TOP = "top: my_block"
_RESET = "reset: {port: rst_n, active: low}"
_SLAVE = "slave: {protocol: axi4-lite, prefix: s_axi_}"
_MASTER = "master: {prefix: m_axi_}"

_LITERAL = re.compile(
    r"""-? \d* ' s? (?: b[01_]+ | o[0-7_]+ | d[0-9_]+ | h[0-9a-f_]+ )
      | -? \d+ \. \d+ (?: e[+-]?\d+ )?
      | "[^"\\]*" """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_NEGATED = re.compile(r"-(\d*)'(s?)([bodh])(.+)", re.IGNORECASE)
_BASES = {"b": 2, "o": 8, "d": 10, "h": 16}
_MOST_DIGITS = 1000
_BOOLEANS = {"true": "1", "false": "0"}
_INT_LIMIT = 2**31


def read_manifest(path: Path) -> Resolved:
    root = read_root(path, "a manifest", (*_DESIGN_KEYS, *_PORT_KEYS), _TOP)
    design = _design(root)
    return Resolved(design.data | _ports(root), design.inputs)


def read_core_manifest(path: Path) -> Resolved:
    root = read_root(path, "a core manifest", (*_DESIGN_KEYS, *_PORT_KEYS), _TOP)
    for key in _PORT_KEYS:
        if key in root:
            raise InputError(
                f"a core manifest has no {key}, since a core's ports are fixed; remove it, or "
                "give a block with its own bus ports to a device of `type: rtl`",
                root.node(key).place,
            )
    return _design(root)


def _design(root: Fields) -> Resolved:
    top = _name(root.node("top"), "top", "a module")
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
            name: _literal(name, node) for name, node in _named(root, "parameters").items()
        },
        "defines": sources.defines,
    }
    if sources.libraries:
        data["libraries"] = list(map(str, sources.libraries))
    if sources.library_suffixes:
        data["library_suffixes"] = list(dict.fromkeys(sources.library_suffixes))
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
    if not sources.files and not sources.libraries:
        raise InputError(
            "names no source file; write `files: [my_block.sv]` or `file_list: my_block.f`",
            root.place,
        )
    for name, value in _named(root, "defines").items():
        if value.text.lower() in ("false", "no", "off") and not value.quoted:
            raise InputError(
                f"defines.{name} is {value.text}, but `ifdef takes a define with any text as set; "
                "write null to leave it out, 0 for the number, or quotes for that text",
                value.place,
            )
        sources.define(name, value.text, value.place)
    return sources


def _named(root: Fields, key: str) -> dict[str, Scalar]:
    node = root.entries.get(key)
    if node is None or is_blank(node):
        return {}
    if not isinstance(node, Table):
        raise InputError(f"{key} is {spelled(node)}; write `{key}: {{NAME: 1}}`", node.place)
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


def _literal(name: str, node: Scalar) -> str:
    """The value as SystemVerilog spells it. As in a platform, YAML's quotes make no difference."""
    text = node.text.strip()
    if text.isprintable() and _LITERAL.fullmatch(text):
        negated = _NEGATED.fullmatch(text)
        return _number(-_value_of(name, node, *negated.groups())) if negated else text
    if text.lower() in _BOOLEANS:
        return _BOOLEANS[text.lower()]
    if text.lower() in ("yes", "no", "on", "off"):
        raise InputError(
            f"parameters.{name} is {text}, which may be a number or a text; "
            f"write 1 or 0, or '\"{text}\"'",
            node.place,
        )
    if text.isprintable() and re.fullmatch(r"""(?![-+.]?\d|['$])[^"\\]+""", text):
        return f'"{text}"'
    try:
        number = units.parse_integer(text)
    except units.UnitError:
        raise InputError(
            f"parameters.{name} is {spelled(node)}, but needs a number such as 32, 0x20, 1.5 or "
            "8'h20, or a text; to make a text of something like a number, write '\"1st\"'",
            node.place,
        ) from None
    return _number(number)


def _value_of(name: str, node: Scalar, size: str, signed: str, base: str, digits: str) -> int:
    """Of a based literal. The tools drop or refuse a minus sign before one."""
    if (size and not signed) or len(size) > 4 or len(digits) > _MOST_DIGITS:
        problem = f"parameters.{name} is {spelled(node)}, whose value depends on where it is used"
        raise InputError(f"{problem}; write it as a plain number", node.place)
    value = int(digits.replace("_", "") or "0", _BASES[base.lower()])
    bits = int(size or 0) or (32 if value < 2**32 else value.bit_length() + 1)
    if signed and value.bit_length() >= bits:
        value = (value + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)
    return value


def _number(number: int) -> str:
    if -_INT_LIMIT <= number < _INT_LIMIT:
        return str(number)
    # A literal with no size has only 32 bits.
    bits = -(-(number.bit_length() + (number < 0)) // 32) * 32
    return f"{bits}'{'s' if number < 0 else ''}h{number % 2**bits:x}"


def _ports(root: Fields) -> Json:
    def optional_port(key: str) -> str:
        return _name(root.node(key), key, "a port") if key in root else ""

    clock = _name(root.node("clock", "clock: clk"), "clock", "a port")
    reset = Fields(root.node("reset", _RESET), "reset", ("port", "active"), _RESET)
    slave = Fields(root.node("slave", _SLAVE), "slave", ("protocol", "prefix"), _SLAVE)
    master = None
    if "master" in root:
        master = {"prefix": _prefix(Fields(root.node("master"), "master", ("prefix",), _MASTER))}
    return {
        "clock": clock,
        "reset": {
            "port": _name(reset.node("port"), "reset.port", "a port"),
            "active_high": reset.choice("active", "low", "high") == "high",
        },
        "slave": {
            "protocol": slave.choice("protocol", "axi4-lite", "apb"),
            "prefix": _prefix(slave),
        },
        "master": master,
        "interrupt": optional_port("interrupt"),
        "idle": optional_port("idle"),
    }


def _prefix(interface: Fields) -> str:
    """Ports such as PSEL have none."""
    node = interface.entries.get("prefix")
    if node is None or (isinstance(node, Scalar) and not node.text):
        return ""
    return _name(node, "prefix", "the ports' common start")


def _name(node: Node, key: str, what: str) -> str:
    if not isinstance(node, Scalar) or not IDENTIFIER.fullmatch(node.text):
        raise InputError(
            f"{key} is {spelled(node)}, but needs the name of {what}, in letters, digits and _",
            node.place,
        )
    return node.text
