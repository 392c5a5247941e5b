"""Drafts a manifest, a platform and a script from the ports of a user's top."""

import json
import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pqvp.base.catalogue import Catalogue, Json
from pqvp.base.errors import InputError, Place, shown
from pqvp.cli.draft_ports import Ports
from pqvp.inputs.document import Scalar
from pqvp.inputs.literals import IDENTIFIER, literal
from pqvp.inputs.overrides import Override
from pqvp.inputs.own_rtl.manifest import read_core_manifest
from pqvp.inputs.own_rtl.sources import find
from pqvp.running import simulator

_COMMENT = re.compile(r"(?://|--).*|/\*[\s\S]*?\*/")
_DECLARATION = re.compile(
    r"^\s*(?:module\s+(?:automatic\s+)?(\w+)|entity\s+(\w+)\s+is)", re.I | re.M
)
_INSTANCE = re.compile(
    r"""(\w+) \s* (?: \(\s*\w+\s*\) \s* )? (?:generic|port) \s+ map  # VHDL
      | \b (\w+) (?= \s*\#\s*\( | \s+ \w+ \s* (?: \[[^]]*\] \s* )? \( )""",
    re.IGNORECASE | re.VERBOSE,
)
_HEADERS = (".svh", ".vh", ".h")
_PACKAGE = re.compile(r"^\s*package\s+\w+\s*;", re.MULTILINE)

_PLATFORM = """\
format: 1
clocks: {{sys: 100 MHz}}
bus: {{width: {width}}}
devices:
  ram: {{type: memory, base: 0x8000_0000, size: 4 MiB}}
  block: {{type: rtl, manifest: manifest.yaml, base: 0x4000_0000, size: {size}}}
workload: {{name: registers, script: script.yaml}}
"""
_SCRIPT = """\
# Offsets count from the block's base. Add `expect` to a read, and steps such as
# write, poll, wait_irq, fill and check.
format: 1
steps:
  - read: {offset: 0x0}
"""


@dataclass(frozen=True)
class Draft:
    files: dict[Path, bytes]
    doubts: list[str]


def draft(
    folder: Path,
    sources: Sequence[Path],
    top: str | None,
    parameters: Sequence[Override],
    catalogue: Catalogue,
) -> Draft:
    """Nothing is written. The manifest's paths start at `folder`."""
    paths = list(dict.fromkeys(find(str(each), Place(str(each)), [Path()]) for each in sources))
    if all(path.suffix.lower() in _HEADERS for path in paths):
        raise InputError("is only a header; name the sources too", Place(str(sources[0])))
    given = {each.key: Scalar(each.text, each.place) for each in parameters}
    for each in parameters:
        if not IDENTIFIER.fullmatch(each.key):
            raise InputError("needs the name of a parameter, as in --set Width=64", each.place)
    # A package must precede its users, and a shell's * knows nothing of that.
    paths.sort(key=lambda path: not _PACKAGE.search(_code(path)))
    if top is not None and not IDENTIFIER.fullmatch(top):
        raise InputError("needs the name of a module or an entity", Place(f"--top {shown(top)}"))
    with tempfile.NamedTemporaryFile("w", suffix=".yaml", prefix="pqvp-") as file:
        file.write("\n".join(["top: top", *_source_lines(paths, None)]))
        file.flush()
        design = read_core_manifest(Path(file.name), catalogue).data
    code = "\n".join(_code(Path(name)) for name in design["files"])
    top = top or _only_top(code)
    design |= {"top": top, "parameters": {key: literal(key, value) for key, value in given.items()}}
    ports = Ports(_outline(design)["ports"], code, catalogue)
    values = ", ".join(f"{key}: {json.dumps(value.text)}" for key, value in given.items())
    lines = [
        "# Drafted from the names of the top's ports: check each line. Paths start at this file.",
        "format: 1",
        f"top: {top}",
        *_source_lines(paths, folder.resolve()),
        *([f"parameters: {{{values}}}"] if given else []),
        *ports.lines(),
    ]
    texts = {
        "manifest.yaml": "\n".join(lines) + "\n",
        "platform.yaml": _PLATFORM.format(width=ports.bus_width, size=f"{ports.window >> 10} KiB"),
        "script.yaml": _SCRIPT,
    }
    return Draft({Path(name): text.encode() for name, text in texts.items()}, ports.doubts)


def _code(path: Path) -> str:
    return _COMMENT.sub("", path.read_text(encoding="latin-1").removeprefix("\xef\xbb\xbf"))


def _source_lines(paths: Sequence[Path], folder: Path | None) -> Iterator[str]:
    keys: dict[str, list[Path]] = {}
    for path in paths:
        if path.suffix.lower() in _HEADERS:
            keys.setdefault("include_dirs", []).append(path.parent)
        else:
            keys.setdefault("file_list" if path.suffix.lower() == ".f" else "files", []).append(
                path
            )
    for key, listed in keys.items():
        names = (os.path.relpath(each, folder) if folder else str(each) for each in listed)
        plain = r"[A-Za-z./][\w./-]*\.\w+|[./]+"
        quoted = (n if re.fullmatch(plain, n) else json.dumps(n, ensure_ascii=False) for n in names)
        yield f"{key}: [{', '.join(dict.fromkeys(quoted))}]"


def _only_top(code: str) -> str:
    declared = dict.fromkeys(module or entity for module, entity in _DECLARATION.findall(code))
    if not declared:
        raise InputError("the sources hold no module and no entity; name Verilog, VHDL or .f files")
    uses = _INSTANCE.findall(_DECLARATION.sub(";", code))
    used = {(in_vhdl or in_verilog).lower() for in_vhdl, in_verilog in uses}
    tops = [name for name in declared if name.lower() not in used]
    if len(tops) != 1:
        found = f"any of {', '.join(tops[:12])} could be" if tops else "cannot tell which is"
        raise InputError(f"{found} the top; name it with --top")
    return str(tops[0])


def _outline(design: Json) -> Json:
    """What a run would refuse is left for the run, which can name the manifest's line to add."""
    lenient = ["undriven", "implicit", "unbound", "BLKANDNBLK", "PROCASSWIRE", "ASSIGNIN"]
    request = {
        "devices": {"block": {"type": "rtl", "manifest": "draft"}},
        "workload": {"name": "polymul"},
        "documents": {"draft": design | {"waive": lenient, "clock": "", "streams": [""]}},
    }
    return simulator.outline(request, "block")
