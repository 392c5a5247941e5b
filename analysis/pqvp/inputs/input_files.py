"""Reads a user's file, so that none can stall a command or fill the memory."""

import os
import stat
import struct
from pathlib import Path

from pqvp.base.errors import InputError, Place
from pqvp.base.units import format_size

MAX_CODE_BYTES = 16 << 20
MAX_SHARED_OBJECT_BYTES = 256 << 20

_NOT_UTF8 = "is not UTF-8 text; save the file as UTF-8 (PowerShell's > writes UTF-16)"


def read_bytes(path: Path, kind: str, most: int, fix: str) -> bytes:
    """`kind` is as in "a YAML file", and `fix` is the advice for one of over `most` bytes."""
    place = Place(str(path))
    try:
        # Opening a named pipe would otherwise wait for a writer, perhaps for ever.
        with open(path, "rb", opener=lambda name, how: os.open(name, how | os.O_NONBLOCK)) as file:
            os.set_blocking(file.fileno(), True)
            status = os.fstat(file.fileno())
            data = file.read(most + 1) if status.st_size <= most else b""
    except IsADirectoryError:
        raise InputError(f"is a folder; name {kind}", place) from None
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}); name {kind}", place) from None
    if max(len(data), status.st_size) > most:
        raise InputError(f"passes the limit of {format_size(most)} for {kind}; {fix}", place)
    if not data and stat.S_ISFIFO(status.st_mode):
        raise InputError(f"is a pipe that nothing writes to; name {kind}", place)
    return data


def read_text(path: Path, kind: str, most: int, fix: str, *, errors: str = "strict") -> str:
    """With every line ending as a newline."""
    data = read_bytes(path, kind, most, fix)
    if b"\0" in data:
        raise InputError(_NOT_UTF8, Place(str(path)))
    try:
        text = data.decode("utf-8-sig", errors)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(_NOT_UTF8, Place(f"{path}:{line}")) from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def check_file(path: Path, kind: str, most: int, fix: str) -> bytes:
    """For a file that is read more than once, or by a tool. Gives its first bytes.

    One that is missing or unreadable gives none, and is left for its reader to report.
    """
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            what = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
            raise InputError(f"is {what}; name {kind}", Place(str(path)))
        if status.st_size > most:
            problem = f"passes the limit of {format_size(most)} for {kind}; {fix}"
            raise InputError(problem, Place(str(path)))
        with path.open("rb") as file:
            return file.read(64)
    except (OSError, ValueError):
        return b""


def check_code(path: Path) -> None:
    """A C or C++ source. For UTF-16, the compiler would print an error for each character."""
    if b"\0" in check_file(path, "a C or C++ file", MAX_CODE_BYTES, "move its tables to a header"):
        raise InputError(_NOT_UTF8, Place(str(path)))


def check_plugin(path: Path) -> None:
    head = check_file(path, "a plug-in", MAX_SHARED_OBJECT_BYTES, "make it smaller, as with strip")
    if not head.startswith(b"\x7fELF"):
        check_code(path)
    elif head.startswith(b"\x7fELF\2"):
        # A 64-bit ELF ends with its section table. Loading one that is cut off raises SIGBUS.
        table, entry_bytes, entries = struct.unpack("=40xQ10xHH2x", head.ljust(64))
        if table + entry_bytes * entries > path.stat().st_size:
            raise InputError("is cut off; copy or build it again", Place(str(path)))
