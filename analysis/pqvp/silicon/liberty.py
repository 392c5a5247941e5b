"""The syntax of a Liberty file, and of the Boolean functions in it."""

import gzip
import re
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pqvp.base.errors import InputError, Place, shown
from pqvp.inputs.input_files import check_file

MAX_FILES = 64
MAX_BYTES = 256 << 20
MAX_STATEMENTS = 4_000_000
MAX_LEVELS = 16

_GAP = r"(?:[\s\\;]++|/\*.*?\*/|//[^\n]*+)*+"
_TEXT = r'"[^"]*+"'
_STATEMENT = re.compile(
    rf"""{_GAP} (?: (?P<close>\}}) | (?P<name>[\w.]++) [\s\\]*+
        (?: : [\s\\]*+ (?P<value> {_TEXT} | (?:[^;\n}}"/]|/(?![*/]))++ )
          | \( (?P<arguments> (?:{_TEXT}|[^()"])*+ ) \) (?P<opens> {_GAP} \{{ )? ) )""",
    re.VERBOSE | re.DOTALL,
)
_SKIPPED = re.compile(_GAP, re.DOTALL)
_CONTINUATION = re.compile(r"\\[ \t]*+(?:\n|\Z)")
_AGAIN = "copy the library again"
_SMALLER = "take its NLDM form, not CCS or ECSM"


@dataclass(slots=True)
class Group:
    kind: str
    arguments: str
    start: int
    """Where it begins in the text."""
    values: dict[str, str] = field(default_factory=dict)
    """Without their quotes."""
    body: list["str | Group"] = field(default_factory=list)
    """Its groups, and each attribute as a line, in their order."""

    @property
    def name(self) -> str:
        return _unquoted(self.arguments)

    @property
    def groups(self) -> Iterator["Group"]:
        return (each for each in self.body if isinstance(each, Group))

    def all(self, *kinds: str) -> Iterator["Group"]:
        return (group for group in self.groups if group.kind in kinds)

    def lines(self) -> Iterator[str]:
        """In one plain layout, since Yosys, ABC and OpenSTA each fail on some others."""
        yield f"{self.kind} ({self.arguments}) {{"
        for each in self.body:
            yield from each.lines() if isinstance(each, Group) else (each,)
        yield "}"


def check_files(paths: Sequence[Path], named_at: Place) -> None:
    """What can be refused without reading them."""
    if len(paths) > MAX_FILES:
        problem = f"{len(paths)} files pass the limit of {MAX_FILES} in technology.liberty"
        raise InputError(f"{problem}; name one corner of each library", named_at)
    for path in paths:
        check_file(path, "a Liberty file", MAX_BYTES, _SMALLER)


def read(path: Path) -> str:
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            data = file.read(MAX_BYTES + 1)
    except (EOFError, zlib.error):
        raise InputError(f"is cut off or damaged; {_AGAIN}", Place(str(path))) from None
    except OSError as error:
        problem = f"cannot be read ({error.strerror or error}); name a .lib or .lib.gz file"
        raise InputError(problem, Place(str(path))) from None
    if len(data) > MAX_BYTES:
        problem = f"passes the limit of {MAX_BYTES >> 20} MiB, unpacked; {_SMALLER}"
        raise InputError(problem, Place(str(path)))
    return str(data.decode("utf-8-sig", errors="replace")).replace("\r\n", "\n").replace("\r", "\n")


def place_in(path: Path, text: str, position: int) -> Place:
    line = text.count("\n", 0, position) + 1
    return Place(f"{path}:{line}")


def parse(path: Path, text: str) -> Group:
    """Gives the library."""
    # Each statement has one of these. Counting them bounds the parser's time and memory.
    if text.count(":") + text.count("(") > MAX_STATEMENTS:
        problem = f"passes the limit of {MAX_STATEMENTS:,} attributes and groups; {_SMALLER}"
        raise InputError(problem, Place(str(path)))
    top = Group("", "", 0)
    inside, position = [top], 0
    while found := _STATEMENT.match(text, position):
        if found["close"] and len(inside) == 1:
            break
        position, name = found.end(), found["name"]
        given = " ".join(_CONTINUATION.sub("", found["value"] or found["arguments"] or "").split())
        if found["close"]:
            inside.pop()
        elif found["opens"]:
            if len(inside) > MAX_LEVELS:
                problem = f"passes the limit of {MAX_LEVELS} levels; close the groups above"
                raise InputError(problem, place_in(path, text, position))
            group = Group(name, given, found.start("name"))
            inside[-1].body.append(group)
            inside.append(group)
        elif name == "include_file":
            problem = "include_file is not followed; put that file's text in its place"
            raise InputError(problem, place_in(path, text, position))
        else:
            inside[-1].values[name] = _unquoted(given)
            inside[-1].body.append(f"{name} : {given};" if found["value"] else f"{name} ({given});")
    if skipped := _SKIPPED.match(text, position):
        position = skipped.end()
    place, roots = place_in(path, text, position), list(top.groups)
    if [group.kind for group in roots[:1]] != ["library"]:
        problem = "is not a Liberty library, which is UTF-8 text that begins `library (NAME) {`"
        raise InputError(
            f"{problem}; name one, with .gz at its end if it is gzipped", Place(str(path))
        )
    if len(inside) > 1 and text.count("}", position) < len(inside):
        within = inside[:3][-1]
        raise InputError(
            f"is cut off inside {shown(within.kind)} {shown(within.name)}; {_AGAIN}", place
        )
    if position < len(text) or len(roots) > 1:
        rest = text[position : position + 40].partition("\n")[0] or "a second library"
        raise InputError(f"{shown(rest)} is out of place here; mend it, or {_AGAIN}", place)
    return roots[0]


def _unquoted(text: str) -> str:
    return text.replace('"', "").strip()


def truth_table(function: str, variables: Mapping[str, int], size: int) -> int:
    """Each table has `size` bits. Raises a ValueError for what is no function of the variables."""
    words = ["", *reversed(re.findall(r"[\w.\[\]]+|[^\s\\]", function))]
    ones = (1 << size) - 1
    known = {"0": 0, "1": ones, **variables}

    def takes(*symbols: str) -> bool:
        return words[-1] in symbols and bool(words.pop())

    def either() -> int:
        table = both()
        while takes("+", "|"):
            table |= both()
        return table

    def both() -> int:
        table = exclusive()
        while takes("*", "&") or words[-1] not in ("", ")", "+", "|"):
            table &= exclusive()
        return table

    def exclusive() -> int:
        table = operand()
        while takes("^"):
            table ^= operand()
        return table

    def operand() -> int:
        if takes("!"):
            return ones ^ operand()
        if takes("("):
            table = either()
            if not takes(")"):
                raise ValueError(function)
        elif words[-1] in known:
            table = known[words.pop()]
        else:
            raise ValueError(function)
        while takes("'"):
            table ^= ones
        return table

    table = either()
    if words[-1]:
        raise ValueError(function)
    return table
