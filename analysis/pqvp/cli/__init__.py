"""The entry point: whatever ends a command becomes a message and an exit status."""

import atexit
import codecs
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence

from pqvp.base.errors import ExitStatus, PqvpError

_SIGNAL_STATUS_BASE = 128
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main(argv: Sequence[str] | None = None) -> int:
    # Start-up makes many objects and little garbage, so the default threshold only costs time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Python's last collection would only free what the system is about to.
    atexit.register(gc.freeze)
    # As an exception, the signal stops the simulator and removes scratch files on its way out.
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) != signal.SIG_IGN:  # As under nohup.
            signal.signal(ending, lambda number, _: sys.exit(_SIGNAL_STATUS_BASE + number))
    if isinstance(sys.stdout, io.TextIOWrapper):
        codecs.register_error("pqvp", _stand_in)
        sys.stdout.reconfigure(errors="pqvp")
    try:
        status = _dispatch(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except PqvpError as error:
        print(error if error.place else f"pqvp: {error}", file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        print("pqvp: interrupted", file=sys.stderr)
        return _SIGNAL_STATUS_BASE + signal.SIGINT
    except BrokenPipeError:
        _discard_stdout()
        return _SIGNAL_STATUS_BASE + signal.SIGPIPE
    except OSError as error:
        _discard_stdout()
        print(f"pqvp: {error}", file=sys.stderr)
        return ExitStatus.FAILED
    return status


def _dispatch(argv: Sequence[str]) -> int:
    # Imported here so that Ctrl-C during the imports is handled like any other.
    from pqvp.base import ownership
    from pqvp.cli.commands import make_parser

    ownership.tell = lambda text: print(f"warning: {text}", file=sys.stderr, flush=True)
    parser = make_parser(*argv[:1])
    try:
        arguments = parser.parse_args(argv)
    except SystemExit as stop:
        # Returning lets main flush the help, and so notice a closed pipe.
        return int(stop.code or 0)
    if arguments.version:
        from importlib import metadata

        print("pqvp", metadata.version("pqvp"))
        return ExitStatus.OK
    if arguments.command is None:
        parser.print_help(sys.stderr)
        return ExitStatus.BAD_INPUT
    return int(arguments.execute(arguments))


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    """One character for each that stdout cannot encode, so that columns stay aligned."""
    assert isinstance(error, UnicodeEncodeError)
    return ("u" if error.object[error.start] == "µ" else "?"), error.start + 1


def _discard_stdout() -> None:
    """Python would otherwise fail again when it flushes stdout at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
