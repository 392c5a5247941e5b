"""Check what is installed, and tell how to get the rest."""

from argparse import ArgumentParser, Namespace

from pqvp.base.errors import ExitStatus

SUMMARY = "check what is installed, and tell how to get the rest"


def add_arguments(_: ArgumentParser) -> None:
    """It has none."""


def execute(_: Namespace) -> int:
    from pqvp.cli.doctor import run_checks
    from pqvp.cli.views.checks import print_checks

    checks = run_checks()
    print_checks(checks)
    return ExitStatus.FAILED if any(check.remedy for check in checks) else ExitStatus.OK
