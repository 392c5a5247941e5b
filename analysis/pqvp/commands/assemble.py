"""Not built yet."""

from argparse import ArgumentParser, Namespace

SUMMARY = "not built yet"


def add_arguments(_: ArgumentParser) -> None:
    """It has none."""


def execute(_: Namespace) -> int:
    raise NotImplementedError
