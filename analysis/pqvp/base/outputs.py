"""Output files: checked before a run, written whole or not at all, and never over a user's."""

import hashlib
import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from pqvp.base import ownership
from pqvp.base.catalogue import Json
from pqvp.base.errors import InputError, Place, PqvpError
from pqvp.base.ownership import behind_links, digest_of, json_bytes

Content = bytes | IO[bytes]
"""An open file is copied from its start."""


def is_stdout(path: Path | None) -> bool:
    return str(path) in ("-", "/dev/stdout")


def prepare_folder(folder: Path, place: Place) -> None:
    """Makes the folder, and proves that files can be made in it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _try_writing_in(folder)
    except FileExistsError:
        raise InputError("is a file; name a folder", place) from None
    except OSError as error:
        raise _unwritable(error, place) from None


def check_files(files: Iterable[tuple[Path, Place]], inputs: Iterable[Path]) -> None:
    """Refuses a file that cannot be written, that is an input, or that is named twice."""
    sources = [path for path in inputs if os.access(path, os.F_OK)]
    taken: dict[Path, Place] = {}
    for path, place in files:
        if is_stdout(path):
            continue
        try:
            _check_file(path, place, sources)
        except OSError as error:
            raise _unwritable(error, place) from None
        target = _target(path)
        if target in taken and not _is_stream(path):
            raise InputError(
                f"{path} is also written by {taken[target].label}; choose another name", place
            )
        taken[target] = place


def write_json(path: Path, data: Json) -> None:
    if is_stdout(path):
        sys.stdout.write(json_bytes(data).decode())
    else:
        write_file(path, json_bytes(data))


def write_file(path: Path, content: Content) -> None:
    """A lone file that the user has named."""
    _write(path if _is_stream(path) else behind_links(path), content, lone=True)


def write_in_folder(path: Path, content: Content) -> str:
    """A file of a folder that pqvp fills. Gives its digest."""
    return _write(path, content, lone=False)


def fill_folder(folder: Path, files: Mapping[str, bytes], stale: Iterable[Path] = ()) -> list[Path]:
    """Gives the files written. Those others in `stale` that pqvp wrote earlier are removed."""
    for name, content in files.items():
        write_in_folder(folder / name, content)
    for path in stale:
        if path.name not in files:
            ownership.remove(path)
    return [folder / name for name in files]


def write_whole(path: Path, content: bytes) -> None:
    """For the cache, where no file is a user's. A reader sees the old file or the new one."""
    source, target = io.BytesIO(content), behind_links(path)
    with _reporting(path), _draft(target, source, _digest(source)) as draft:
        draft.replace(target)


def remove_drafts(folder: Path) -> None:
    """Those that a killed command left. A draft's name holds its digest, which is the proof."""
    for path in folder.glob(".pqvp-*.tmp"):
        if (digest := digest_of(path)) and path.name.startswith(f".pqvp-{digest}-"):
            path.unlink(missing_ok=True)


def _write(path: Path, content: Content, *, lone: bool) -> str:
    source = io.BytesIO(content) if isinstance(content, bytes) else content
    with _reporting(path):
        digest = _digest(source)
        if _is_stream(path):
            with path.open("wb") as stream:
                shutil.copyfileobj(source, stream)
        else:
            with _draft(behind_links(path), source, digest) as draft:
                ownership.replace(path, draft, digest, lone=lone)
    return digest


def _digest(source: IO[bytes]) -> str:
    digest = hashlib.sha256()
    source.seek(0)
    while block := source.read(1 << 16):
        digest.update(block)
    source.seek(0)
    return digest.hexdigest()


@contextmanager
def _draft(target: Path, source: IO[bytes], digest: str) -> Iterator[Path]:
    """For the caller to rename."""
    draft = target.with_name(f".pqvp-{digest}-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            shutil.copyfileobj(source, file)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise PqvpError(f"cannot be written: {error.strerror}", Place(str(path))) from None


def _check_file(path: Path, place: Place, inputs: list[Path]) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file", place)
    if _is_stream(path):
        return
    if path.exists():
        if any(path.samefile(source) for source in inputs):
            raise InputError(f"{path} is an input of this run; choose another name", place)
        if not os.access(path, os.W_OK):
            raise InputError(f"{path} is read-only; choose another name", place)
    folder = _target(path).parent
    if not folder.is_dir():
        raise InputError(f"there is no folder {folder}; make it first", place)
    _try_writing_in(folder)


def _target(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _is_stream(path: Path) -> bool:
    """A device or a pipe must be written to, never replaced."""
    return os.access(path, os.F_OK) and (path.is_char_device() or path.is_fifo())


def _try_writing_in(folder: Path) -> None:
    tempfile.TemporaryFile(dir=folder).close()


def _unwritable(error: OSError, place: Place) -> InputError:
    return InputError(f"cannot be written ({error.strerror}); choose another place", place)
