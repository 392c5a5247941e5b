"""The summary that `pqvp run` prints."""

from rich.table import Table
from rich.text import Text

from pqvp.base.catalogue import Json, Model
from pqvp.base.units import format_number, format_time
from pqvp.cli.views import terminal
from pqvp.cli.views.kem import print_split
from pqvp.cli.views.soc import print_requests
from pqvp.inputs.config import Config
from pqvp.running import captions
from pqvp.running.result import Result, follows_script, runs_own_program
from pqvp.running.work import channel_loads

_PARTS_OF_A_TOTAL = ("load_cycles", "compute_cycles", "output_cycles", "drain_cycles")
_BURST_TIMES = captions.WAITS | {"transit_cycles": "transit"}
_SAID_ELSEWHERE = (
    "clock_hz",
    "waited_for",
    "energy_nj",
    "above_fmax",
    "burst_cycles",
    *_BURST_TIMES,
)
_SHARES = ("utilisation", "achieved_load")
_ACCELERATOR_ROWS = (
    "jobs",
    "failed_jobs",
    "busy_cycles",
    "core_cycles",
    "load_cycles",
    "compute_cycles",
    "output_cycles",
    "stall_cycles",
    "drain_cycles",
)


def print_summary(config: Config, result: Result) -> None:
    data = result.data
    if not result.ok:
        when = f" at {format_time(data['time_ns'])}" if "time_ns" in data else ""
        terminal.say(f"{config.name}: failed{when} ({result.status})", style="bold red")
        return
    terminal.say(
        f"{config.name}: {captions.workload_caption(data)}, {_checked(data)}", style="bold"
    )
    terminal.say(captions.platform_caption(data))
    for name in (*config.accelerators, *config.blocks):
        terminal.say(f"{name}: {captions.accelerator_caption(data, name)}")
    if captions.runs_scheme(data):
        terminal.say(f"placement: {captions.kem_placement(data)}")
        terminal.say()
        print_split(data)
    terminal.say()

    if data["config"]["workload"]["name"] == "soc":
        print_requests(data)
        _print_bursts(result)
        return
    mark = "" if data["bus"]["contention_modelled"] else captions.CONTENTION_MARK
    headings = ["total", "per job"] if _jobs(data) else ["total"]
    table = terminal.figure_table("", *(heading + mark for heading in headings))
    _add_platform(table, data)
    for name, device in result.devices.items():
        # One of a scheme's jobs is many of a device's.
        jobs = _jobs(data) if captions.runs_scheme(data) else _jobs(data) and device.get("jobs", 0)
        _add_device(table, name, device, config.models[name], jobs)
    terminal.print_figures(table)
    _print_bursts(result)
    if reads := data["workload"].get("reads"):
        terminal.say()
        terminal.say("registers read", style="bold")
        terminal.say_verbatim("\n".join(f"  {read}" for read in reads))
    if mark:
        terminal.say()
        terminal.say(captions.CONTENTION_NOTE, style="yellow")
    elif data["bus"]["lt_beside_cpu"]:
        terminal.say()
        terminal.say(captions.BESIDE_CPU_NOTE)


def _print_bursts(result: Result) -> None:
    """A mean, since bursts overlap and a sum could be taken for a part of the run's time."""
    masters = {name: each for name, each in result.devices.items() if each.get("burst_cycles")}
    if not masters:
        return
    table = terminal.figure_table("per burst", *_BURST_TIMES.values(), "bus cycles")
    for name, master in masters.items():
        bursts = master["bursts_read"] + master["bursts_written"]
        means = (master[key] / bursts for key in (*_BURST_TIMES, "burst_cycles"))
        table.add_row(name, *(f"{mean:,.1f}" for mean in means))
    terminal.say()
    terminal.print_figures(table)


def _jobs(data: Json) -> int:
    """Those among which it makes sense to divide the whole run."""
    return 0 if runs_own_program(data) else int(data["workload"].get("jobs", 0))


def _checked(data: Json) -> str:
    if runs_own_program(data):
        failed = sum(device.get("failed_jobs", 0) for device in data["devices"].values())
        ending = "no exit code" if "exit_without_code" in data["firmware"] else "exit code 0"
        return ending + (f", but {captions.counted(failed, 'job')} failed" if failed else "")
    if not data["verified"]:
        return "nothing checked"
    if follows_script(data):
        return f"{captions.counted(data['workload']['checks'], 'check')} passed"
    products = data["config"]["workload"]["name"] == "polymul"
    return f"every {'product' if products else 'output'} checked and correct"


def _add_platform(table: Table, data: Json) -> None:
    jobs = _jobs(data)

    def times(nanoseconds: float) -> list[str]:
        return [format_time(nanoseconds), *([format_time(nanoseconds / jobs)] if jobs else [])]

    table.add_row("simulated time", *times(data["time_ns"]))
    if jobs:
        table.add_row("jobs per second", format_number(data["workload"]["jobs_per_second"]))
    for name, load in channel_loads(data).items():
        for channel in ("read", "write"):
            share = load[f"{channel}_utilisation"]
            table.add_row(f"{name} utilisation, {channel}", f"{share:.1%}")
    if firmware := data.get("firmware"):
        for part in ("code", "data", "stack"):
            table.add_row(f"firmware {part} bytes", format_number(firmware[f"{part}_bytes"]))
    table.add_row("host CPU time", *times(data["host"]["simulate_s"] * 1e9))


def _add_device(table: Table, name: str, device: Json, model: Model, jobs: int) -> None:
    """Every figure that the device reports, so that a new model needs no code here."""
    keys = [key for key in _ACCELERATOR_ROWS if key in device]
    keys += [
        key
        for key, value in device.items()
        if isinstance(value, int | float) and key not in (*keys, *_SAID_ELSEWHERE)
    ]
    if not model.accelerator and not any(device[key] for key in keys):
        return
    fidelity = f", as {device['fidelity'].upper()}" if "fidelity" in device else ""
    table.add_row()
    table.add_row(Text(name + fidelity, "bold"))
    for key in keys:
        if key == "failed_jobs":
            for error, count in device.get("errors", {}).items():
                label = f"  failed jobs, {error.replace('_', ' ')} error"
                table.add_row(label, format_number(count), style="red")
            continue
        if key in _SHARES:
            table.add_row("  " + key.replace("_", " "), f"{device[key]:.1%}")
            continue
        indent = "    " if key in _PARTS_OF_A_TOTAL and "core_cycles" in device else "  "
        each = (
            [format_number(device[key] / jobs)]
            if jobs and (key, device[key]) != ("jobs", jobs)
            else []
        )
        table.add_row(indent + key.replace("_", " "), format_number(device[key]), *each)
