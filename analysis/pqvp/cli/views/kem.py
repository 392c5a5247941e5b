"""The table of where a scheme's cycles go."""

from collections.abc import Callable

from pqvp.base.catalogue import Json
from pqvp.base.units import format_number, format_time
from pqvp.cli.views import terminal
from pqvp.running import captions

_DEVICE_ROWS = ("products", "busy_cycles", "compute_cycles")


def print_split(result: Json) -> None:
    workload = result["workload"]
    operations = list(workload["operations"].values())
    table = terminal.figure_table("mean CPU cycles", *workload["operations"])

    def row(label: str, cell: Callable[[Json], str]) -> None:
        table.add_row(label, *map(cell, operations))

    def figure(label: str, key: str, text: Callable[[float], str] = format_number) -> None:
        if any(key in each for each in operations):
            row(label, lambda each: text(each[key]) if key in each else "")

    def part(label: str, group: str, name: str) -> None:
        if any(each[group][name] for each in operations):
            row(label, lambda each: _with_share(each[group][name], each["cycles"]))

    for name in operations[0]["split"]:
        part(f"  {name}", "split", name)
        if name == "waiting" and workload["device"] and workload["keccak"]:
            part(f"    for {workload['device']}", "waiting_for", "device")
            part(f"    for {workload['keccak']}", "waiting_for", "keccak")
    row("total", lambda each: _with_share(each["cycles"], each["cycles"]))
    table.add_row()
    figure("time", "time_ns", format_time)
    if any(each["min_cycles"] != each["max_cycles"] for each in operations):
        figure("fewest cycles", "min_cycles")
        figure("most cycles", "max_cycles")
        figure("standard deviation", "stddev_cycles")
    figure("rounds", "rounds", lambda mean: f"{mean:.2f}")
    figure("  fewest", "min_rounds")
    figure("  most", "max_rounds")
    figure("  expected", "expected_rounds", lambda mean: f"{mean:.2f}")
    if workload["device"]:
        for key in _DEVICE_ROWS:
            figure(f"{workload['device']} {key.replace('_', ' ')}", key)
    figure("program load (not in total)", "program_cycles")
    if workload["device"] or workload["keccak"]:
        figure("cycles in software", "software_cycles")
        figure("speed-up", "speedup", captions.speedup)
        figure("  if products took no time", "bound_speedup", captions.speedup)
    terminal.print_figures(table)
    if invalid := workload.get("invalid_signatures"):
        terminal.say(f"Verification rejected {captions.counted(invalid, 'signature')}.")


def _with_share(cycles: float, total: float) -> str:
    return f"{cycles:,.0f} {cycles / total:4.0%}"
