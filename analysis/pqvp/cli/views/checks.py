"""What `pqvp doctor` prints."""

from collections.abc import Sequence

from pqvp.cli.doctor import Check
from pqvp.cli.views import terminal


def print_checks(checks: Sequence[Check]) -> None:
    width = max(len(check.name) for check in checks)
    for check in checks:
        verdict = "PROBLEM" if check.remedy else "ok"
        terminal.say_verbatim(f"{verdict:7}  {check.name:{width}}  {check.finding}")
    terminal.say()
    problems = [check for check in checks if check.remedy]
    for check in problems:
        terminal.say_verbatim(f"{check.name}, needed for {check.needed_for}: {check.remedy}")
    if not problems:
        terminal.say("Everything is in place for LT, AT and RTL.")
