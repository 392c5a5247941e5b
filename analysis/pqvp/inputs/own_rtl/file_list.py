"""Expands a .f list, as simulators take it after -f."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from pqvp.base.errors import InputError, Place, shown
from pqvp.inputs.input_files import read_text
from pqvp.inputs.own_rtl.sources import Sources, find

MAX_LISTS = 1000
MAX_NESTING = 16
MAX_WORDS = 10_000
MAX_BYTES = 1 << 20
"""These two are for a manifest's lists together, each counted as often as it is named."""

_TOKEN = re.compile(
    r"""(?P<skipped> (?: \s+ | (?://|\#).* | /\*[\s\S]*?\*/ | \\(?=\s|\Z) )+ )
      | (?P<word> (?!/\*) (?: \\" | \\[ ](?=\S) | " (?: \\" | [^"\n] )* " | [^\s"] )+ )""",
    re.VERBOSE,
)
_QUOTING = re.compile(r"""'("[^"]*")'|\\([" ])|\"""")
_TYPESET = re.compile(r"^[\u2013\u2014\u2212]|[\u201c\u201d\u201e]")
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\}|\((\w+)\))")
_SUFFIX = re.compile(r"\.[A-Za-z0-9_.]+")
_TAKE_A_NAME = ("-f", "-F", "-v", "-y", "-I", "-D")
_ALWAYS_IN_FORCE = ("-sv", "--sv", "-sverilog", "+v2k")
_FEWER = "list only what the design needs, and each file once"


class FileLists:
    """Adds to `sources` what the lists of one manifest hold."""

    def __init__(self, sources: Sources, manifest_folder: Path) -> None:
        self._sources = sources
        self._manifest_folder = manifest_folder
        self._open: list[Path] = []
        self._words = self._bytes = 0

    def read(self, name: str, place: Place) -> None:
        path = find(name, place, [self._manifest_folder])
        self._expand(path, path.parent, place)

    def _expand(self, path: Path, base: Path, named_at: Place) -> None:
        """Relative names in the list start at `base`, or failing that at the manifest."""
        if any(path.samefile(outer) for outer in self._open):
            circle = " -> ".join(file.name for file in (*self._open, path))
            raise InputError(f"the lists go in a circle: {circle}; remove one", named_at)
        if len(self._open) == MAX_NESTING:
            raise InputError(
                f"passes the limit of {MAX_NESTING} lists inside each other; "
                "name some of them in the manifest",
                named_at,
            )
        if len(self._sources.lists) == MAX_LISTS:
            raise _too_much(f"{MAX_LISTS:,} lists", named_at)
        self._open.append(path)
        self._sources.lists.append(path)
        words = self._counted_words(path, named_at)
        for word, place in words:
            if word in _TAKE_A_NAME:
                argument, _ = next(words, ("", place))
                if not argument:
                    raise InputError(f"{word} needs a name after it", place)
                self._option(word, argument, place, base)
            else:
                self._word(word, place, base)
        self._open.pop()

    def _counted_words(self, path: Path, named_at: Place) -> Iterator[tuple[str, Place]]:
        text = read_text(path, "a list of files", MAX_BYTES, _FEWER)
        self._bytes += len(text.encode())
        if self._bytes > MAX_BYTES:
            raise _too_much(f"{MAX_BYTES >> 20} MiB of lists", named_at)
        for word, place in _words(text, path):
            self._words += 1
            if self._words > MAX_WORDS:
                raise _too_much(f"{MAX_WORDS:,} names and options", place)
            yield word, place

    def _word(self, word: str, place: Place, base: Path) -> None:
        if word in _ALWAYS_IN_FORCE:
            return
        if word.startswith("+libext+"):
            suffixes = [each for each in word.split("+")[2:] if each not in ("", ".v", ".sv")]
            if not all(map(_SUFFIX.fullmatch, suffixes)):
                raise InputError(f"{shown(word)} needs endings such as +libext+.v+.vlib", place)
            self._sources.library_suffixes += suffixes
        elif word.startswith(("+incdir+", "+define+")):
            kind, *arguments = word.removeprefix("+").split("+")
            for argument in filter(None, arguments):
                self._option("-I" if kind == "incdir" else "-D", argument, place, base)
        elif word.startswith(("-I", "-D")):
            self._option(word[:2], word[2:], place, base)
        elif word.startswith(("-", "+")):
            raise InputError(
                f"{shown(word)} is not an option that a list may hold; remove it. "
                f"The options are +incdir+, +define+, +libext+, {', '.join(_TAKE_A_NAME)}",
                place,
            )
        else:
            self._option("", word, place, base)

    def _option(self, option: str, argument: str, place: Place, base: Path) -> None:
        folders = [base, self._manifest_folder]
        if option == "-D":
            name, _, text = argument.partition("=")
            self._sources.define(name, text, place)
            return
        name = _with_variables(argument.replace('"', ""), place)
        if option in ("", "-v"):
            self._sources.add_file(name, place, folders, is_library=option == "-v")
        elif option in ("-I", "-y"):
            # Verilator seeks modules in its include folders too.
            self._sources.add_include_dir(name, place, folders)
        else:
            nested = find(name, place, folders)
            self._expand(nested, nested.parent if option == "-F" else base, place)


def _too_much(limit: str, place: Place) -> InputError:
    return InputError(f"passes the limit of {limit} for one manifest; {_FEWER}", place)


def _words(text: str, path: Path) -> Iterator[tuple[str, Place]]:
    """Quotes only group, unless they follow a backslash or stand inside single ones."""
    position, line = 0, 1
    while position < len(text):
        place = Place(f"{path}:{line}")
        token = _TOKEN.match(text, position)
        if token is None:
            opened = "a quote" if text[position] == '"' else "a comment"
            raise InputError(f"opens {opened} and does not close it", place)
        if word := token["word"]:
            if odd := _TYPESET.search(word):
                raise InputError(
                    f"{shown(word)} has a word processor's {odd[0]}; type a plain \" or -", place
                )
            yield _QUOTING.sub(r"\1\2", word), place
        position, line = token.end(), line + token[0].count("\n")


def _with_variables(text: str, place: Place) -> str:
    def value(match: re.Match[str]) -> str:
        name = match[1] or match[2] or match[3]
        if name not in os.environ:
            raise InputError(f"${name} is not set; export it, or write the path out", place)
        return os.environ[name]

    return _VARIABLE.sub(value, text)
