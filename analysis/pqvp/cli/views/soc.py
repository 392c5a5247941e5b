"""The table of the `soc` workload: a row for each accelerator."""

from pqvp.base.catalogue import Json
from pqvp.base.units import format_number, format_time
from pqvp.cli.views import terminal


def print_requests(result: Json) -> None:
    workload = result["workload"]
    table = terminal.figure_table(
        "", "as", "requests", "a second", "median", "99th pct", "busy", "bus share"
    )
    table.padding = (0, 1, 0, 0)  # A narrower gap, to fit 80 columns.
    for name, own in workload["by_device"].items():
        table.add_row(
            name,
            result["devices"][name]["fidelity"].upper(),
            format_number(own["requests"]),
            format_number(own["requests_per_second"]),
            format_time(own["latency_median_ns"]),
            format_time(own["latency_p99_ns"]),
            f"{own['busy_share']:.0%}" if "busy_share" in own else "-",
            f"{own['bus_share']:.1%}" if own["bus_share_valid"] else "not valid",
        )
    terminal.print_figures(table)
    terminal.say()
    terminal.say(f"The CPU was awake for {workload['cpu_share']:.0%} of that time.")
    terminal.say(
        "; ".join(f"{name}: {own['request']}" for name, own in workload["by_device"].items()) + "."
    )
