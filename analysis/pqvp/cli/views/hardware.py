"""The tables that `pqvp reproduce --synth` adds."""

from pqvp.cli.views import terminal
from pqvp.reproduce.hardware import AREAS, RATIOS, Table
from pqvp.running import captions

_NAMES = {"lut": "LUTs", "ff": "flip-flops", "gates": "gates", "fmax_mhz": "MHz", "power_mw": "mW"}


def print_hardware(hardware: dict[str, list[Table]]) -> None:
    if not hardware:
        terminal.say("--synth also compares area, Fmax and power.")
        return
    for design, tables in hardware.items():
        for table in tables:
            terminal.say()
            terminal.say(f"{design}: {table.series.table}, {table.series.device}", style="bold")
            if table.series.fixed:
                terminal.say(captions.parameters(table.series.fixed))
            _print_table(table)
    terminal.say()
    terminal.say(
        "All figures are for the core alone. Our LUTs come from Yosys, for UltraScale+. Our MHz "
        "and mW (at that clock) are for a different technology than the paper's, so compare only "
        "the ratios to each table's first row."
    )
    made_by = [table.made_by for tables in hardware.values() for table in tables]
    for caption in dict.fromkeys(map(captions.technology_caption, made_by)):
        terminal.say(caption)


def _print_table(table: Table) -> None:
    keys = [key for key in (*AREAS, *RATIOS) if all(key in row.ours for row in table.rows)]
    shown = terminal.figure_table("", "", *(_NAMES[key] for key in keys))
    for row in table.rows:
        for side in ("paper", "ours"):
            cells = (
                f"{getattr(row, side)[key]:,.0f}"
                + (f" ({table.ratios(row, key)[side]:.2f})" if key in RATIOS else "")
                for key in keys
            )
            shown.add_row(row.label if side == "paper" else "", side, *cells)
    terminal.print_figures(shown)
