"""Failures that the command reports as a message and an exit status."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path


class ExitStatus(IntEnum):
    OK = 0
    FAILED = 1
    BAD_INPUT = 2
    LIMIT = 3


def exit_status_of(failure: str) -> ExitStatus:
    """For a run's status other than `ok`."""
    if failure in ("bad_input", "impossible"):
        return ExitStatus.BAD_INPUT
    return ExitStatus.LIMIT if failure in ("hang", "time_limit") else ExitStatus.FAILED


@dataclass(frozen=True)
class Place:
    """Where the user wrote something: `soc.yaml:14`, or `--set acc.v=48`."""

    label: str
    folder: Path = Path()
    """The folder against which a relative path written there is resolved."""

    @property
    def on_command_line(self) -> bool:
        return self.label.startswith("--")


class PqvpError(Exception):
    """A failure whose message is all that the user needs."""

    exit_status = ExitStatus.FAILED
    status = "internal_error"

    def __init__(self, message: str, place: Place | None = None) -> None:
        super().__init__(f"{place.label}: {message}" if place else message)
        self.place = place


class InputError(PqvpError):
    """Something that the user must change or install."""

    exit_status = ExitStatus.BAD_INPUT
    status = "bad_input"


def closest(word: str, known: Iterable[str]) -> str | None:
    """The known word of which `word` is most likely a misspelling."""
    import difflib

    by_lower_case = {name.lower(): name for name in known}
    matches = difflib.get_close_matches(word.lower(), by_lower_case, n=1)
    return by_lower_case[matches[0]] if matches else None


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A question to end a message with, or nothing if no known word is close."""
    match = closest(word, known)
    return f"; did you mean {match}?" if match else ""


def way_out(word: str, known: Iterable[str], plural: str) -> str:
    """An end for a message: the likely word, or else all of them."""
    names = list(known)
    listing = f"; the {plural} are {', '.join(names)}" if names else f"; there are no {plural}"
    return did_you_mean(word, names) or listing


def shown(text: str) -> str:
    """The user's text for a message: short, and quoted if part of it would be invisible."""
    if len(text) > 60:
        text = text[:57] + "..."
    return text if text and text.isprintable() and text == text.strip() else repr(text)
