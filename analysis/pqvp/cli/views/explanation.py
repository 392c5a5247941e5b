"""What `pqvp explain` prints."""

from pqvp.base.units import format_number, format_time
from pqvp.cli.views import terminal
from pqvp.explain import evidence
from pqvp.explain.experiment import Explanation, as_options
from pqvp.running import captions


def print_explanation(platform: str, explanation: Explanation) -> None:
    result = explanation.result
    rate = result["workload"].get("jobs_per_second")
    speed = f"{format_number(rate)} jobs per second" if rate else format_time(result["time_ns"])
    if capacity := result["workload"].get("capacity_per_second"):
        speed = f"with a capacity of {format_number(capacity)} per second"
    terminal.say(f"{platform}: {captions.workload_caption(result)}, {speed}", style="bold")
    terminal.say(" ".join([evidence.verdict(explanation), *captions.assumed_notes(result)]))
    terminal.say()
    for trial in explanation.trials:
        relief = trial.relief
        terminal.say_verbatim(f"{evidence.percent(trial.gain):>7}  {relief.kind}: {relief.what}")
        terminal.say_verbatim(f"{'':9}  {as_options(relief.settings)}")
    for relief, reason in explanation.untried:
        terminal.say_verbatim(f"untried  {relief.kind}: {relief.what}")
        terminal.say_verbatim(f"{'':9}  {reason}")
    terminal.say()
    terminal.say(evidence.loads(result))
    if counts := evidence.cycles_by_job(result):
        labels = list(dict.fromkeys(label for each in counts.values() for label in each))
        table = terminal.figure_table("cycles per job", *labels)
        for name, each in counts.items():
            table.add_row(name, *(format_number(each[k]) if k in each else "" for k in labels))
        terminal.say()
        terminal.print_figures(table)
        if labels[2:]:
            terminal.say(
                "Waits and beats are in bus cycles, summed over bursts, which can overlap."
            )
