"""What `pqvp kat` prints."""

from collections.abc import Sequence

from pqvp.cli.views import terminal
from pqvp.kat.cases import Suite
from pqvp.kat.verdicts import Verdict
from pqvp.running import captions
from pqvp.running.result import Result

_MOST_SHOWN = 20


def print_verdicts(
    platform: str, result: Result, suite: Suite, verdicts: Sequence[Verdict]
) -> None:
    """A failed simulation leaves some of the suite's cases with no verdict."""
    data = result.data
    scheme = data["config"]["workload"]["scheme"]
    terminal.say(f"{platform}: {scheme}, {captions.kem_placement(data, as_run=True)}", style="bold")
    print_not_run(suite)
    faults = [fault for verdict in verdicts for fault in verdict.faults.values()]
    for line in _first_few(faults):
        terminal.say_verbatim(line)

    ran = [verdict.case for verdict in verdicts if verdict.case.jobs]
    not_run = suite.runs - len(ran) + sum(map(len, suite.not_run.values()))
    left = f", and {not_run:,} not run" if not_run else ""
    if faults or not result.ok:
        failed = sum(1 for verdict in verdicts if verdict.faults)
        total = captions.counted(len(suite.cases), suite.noun)
        terminal.say(f"FAILED: {failed:,} of {total}{left}", style="red")
        return
    checks = [len(case.expected) for case in ran if case.expected]
    if checks:
        outputs = captions.counted(sum(checks), "output")
        passed = captions.counted(len(checks), suite.noun)
        terminal.say(f"{passed} passed, with {outputs} checked{left}", style="green")
    if unchecked := len(ran) - len(checks):
        computed = captions.counted(unchecked, suite.noun)
        terminal.say(f"{computed} computed, with nothing to check{'' if checks else left}")


def print_not_run(suite: Suite) -> None:
    lines = [
        f"not run: {captions.counted(len(numbers), suite.noun)} "
        f"({key} {', '.join(_first_few([*map(str, dict.fromkeys(numbers))]))}): {reason}"
        for (reason, key), numbers in suite.not_run.items()
    ]
    for line in _first_few(lines):
        terminal.say_verbatim(line)


def _first_few(items: list[str]) -> list[str]:
    more = len(items) - _MOST_SHOWN
    return [*items[:_MOST_SHOWN], f"... and {more:,} more"] if more > 0 else items
