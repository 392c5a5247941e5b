"""The files that bring a user's RTL in: manifests, .f lists and register scripts."""

from pathlib import Path

from pqvp.base.catalogue import Catalogue
from pqvp.base.errors import InputError, Place
from pqvp.inputs.own_rtl.fields import Resolved
from pqvp.inputs.own_rtl.manifest import read_core_manifest, read_manifest
from pqvp.inputs.own_rtl.script import read_script
from pqvp.inputs.own_rtl.sources import find

_MANIFESTS = {"manifest": read_manifest, "core_manifest": read_core_manifest}
_SOURCE_SUFFIXES = (".sv", ".v", ".vhd", ".vhdl", ".f")


def resolve_document(
    kind: str, path: Path, key: str, named_at: Place, catalogue: Catalogue
) -> Resolved:
    """`kind` is the type of the parameter, `key`, that names the file."""
    find(str(path), named_at, [Path()])
    if path.suffix.lower() in _SOURCE_SUFFIXES:
        raise InputError(
            f"{key} is {path.name}, but needs a {kind.replace('_', ' ')} in YAML; "
            "`pqvp new rtl DIR` writes an example",
            named_at,
        )
    # Messages are shorter with a relative name.
    near = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    return read_script(near) if kind == "script" else _MANIFESTS[kind](near, catalogue)
