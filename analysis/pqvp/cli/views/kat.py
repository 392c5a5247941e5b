"""What `pqvp kat` prints."""

from collections.abc import Sequence

from pqvp.cli.views import terminal
from pqvp.kat.verdicts import Verdict
from pqvp.running import captions
from pqvp.running.result import Result

_MOST_FAULTS_SHOWN = 20


def print_verdicts(platform: str, result: Result, verdicts: Sequence[Verdict], total: int) -> None:
    """`total` counts the file's records, of which a failed simulation leaves some unjudged."""
    data = result.data
    scheme = data["config"]["workload"]["scheme"]
    terminal.say(f"{platform}: {scheme}, {captions.kem_placement(data, as_run=True)}", style="bold")
    faults = [fault for verdict in verdicts for fault in verdict.faults]
    for fault in faults[:_MOST_FAULTS_SHOWN]:
        terminal.say_verbatim(fault)
    if len(faults) > _MOST_FAULTS_SHOWN:
        terminal.say(f"... and {len(faults) - _MOST_FAULTS_SHOWN:,} more")

    if faults or not result.ok:
        failed = sum(1 for verdict in verdicts if verdict.faults)
        left = f", and {total - len(verdicts):,} not run" if len(verdicts) < total else ""
        terminal.say(
            f"FAILED: {failed:,} of {captions.counted(total, 'record')}{left}", style="red"
        )
        return
    checks = [len(verdict.case.expected) for verdict in verdicts if verdict.case.expected]
    if checks:
        outputs = captions.counted(sum(checks), "output")
        records = captions.counted(len(checks), "record")
        terminal.say(f"{records} passed, with {outputs} checked", style="green")
    if unchecked := total - len(checks):
        terminal.say(f"{captions.counted(unchecked, 'record')} computed, with nothing to check")
