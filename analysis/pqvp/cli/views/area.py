"""Synthesised and published area, in a table each."""

from pqvp.base.catalogue import Json
from pqvp.cli.views import terminal
from pqvp.running import captions
from pqvp.silicon.area import FAMILY
from pqvp.silicon.papers import UNITS, PublishedArea
from pqvp.silicon.survey import DeviceArea, Survey

_NOT_GIVEN = "-"


def print_survey(survey: Survey) -> None:
    for name, device in survey.devices.items():
        print_heading(name, device.settings)
        _print_synthesised(device)
        terminal.say()
        if (assumed := device.synthesised.assumed) is not None:
            terminal.say(
                f"Its core is assumed: {captions.parameters(assumed) or 'no area is given'}.\n"
            )
        elif device.published:
            print_published(device.published)
            terminal.say()
        elif device.has_shell:
            terminal.say("No area is published for this design point.")
            terminal.say()
    terminal.say(
        f"Synthesised by Yosys {survey.yosys_version} for {FAMILY}, without place and route. LUTs "
        "include those used as RAM and as shift registers (SRL). Depth counts levels of LUTs, "
        "and is not a timing result."
    )


def print_heading(name: str, settings: Json) -> None:
    each = f", each of {count}" if (count := settings.get("count", 1)) > 1 else ""
    terminal.say(f"{name} ({settings['type']}{each})", style="bold")


def _print_synthesised(device: DeviceArea) -> None:
    table = terminal.figure_table(
        "synthesised", "LUTs", "as RAM", "as SRL", "flip-flops", "DSPs", "BRAMs", "depth"
    )
    for label, part in device.parts.items():
        counts = (part.luts, part.ram_luts, part.shift_luts, part.flip_flops, part.dsps)
        table.add_row(label, *(f"{count:,}" for count in counts), f"{part.rams:g}", str(part.depth))
    terminal.print_figures(table)


def print_published(rows: list[PublishedArea]) -> None:
    """Each unit has a column of its own."""
    units = [unit for unit in UNITS if any(unit in row.figures for row in rows)]
    table = terminal.figure_table("published core", *(UNITS[unit] for unit in units))
    for row in rows:
        cells = (f"{row.figures[unit]:,}" if unit in row.figures else _NOT_GIVEN for unit in units)
        table.add_row(f"{row.device}, {row.table}", *cells)
    terminal.print_figures(table)
