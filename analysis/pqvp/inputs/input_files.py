"""Reads a user's file, so that none can stall a command or fill the memory."""

import os
import stat
from pathlib import Path

from pqvp.base.errors import InputError, Place
from pqvp.base.units import format_size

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
