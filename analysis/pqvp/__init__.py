"""Run, compare and sweep, as docs/study/python.md describes. Other modules are internal."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pqvp.api import InputError, PqvpError, compare, load, run, sweep

__all__ = ["InputError", "PqvpError", "compare", "load", "run", "sweep"]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """pandas takes longer to import than most commands take to run."""
        if name not in __all__:
            raise AttributeError(f"module 'pqvp' has no attribute {name!r}")
        from pqvp import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return __all__
