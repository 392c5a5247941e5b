"""Two results side by side."""

import math
from collections.abc import Callable, Iterator, Sequence

from pqvp.base.units import format_error
from pqvp.cli.views import terminal
from pqvp.diff.changes import Change, changes_between
from pqvp.diff.stored import StoredResult
from pqvp.running.captions import listed
from pqvp.running.energy import LEFT_OUT, left_out_by_only_some
from pqvp.running.work import in_words

_ABSENT = "absent"
_HASH_DIGITS = 16
_ADDRESSES = (".pc", ".mtval", ".mcause")
# Numbers that name something, so that their change means nothing.
_LABELS = (*_ADDRESSES, ".exit_code", ".mismatch.", ".departure.")


def print_diff(names: Sequence[str], first: StoredResult, second: StoredResult) -> None:
    changes = changes_between(first, second)
    results = {"A": first, "B": second}
    warnings = [
        f"Only {letter} warns: {text}"
        for letter, result in results.items()
        for text in result.warnings
        if text not in first.warnings or text not in second.warnings
    ]
    for letter, name in zip(results, names, strict=True):
        terminal.say_verbatim(f"{letter}: {name}")
    for letter, result in results.items():
        for caution in _cautions(result):
            terminal.say(f"{letter} {caution}")
    if not warnings and not any(vars(changes).values()):
        terminal.say("The two results are equal, apart from host times.")
        return
    if first.work and second.work and first.work != second.work:
        is_fair = first.work.kind == second.work.kind
        is_fair &= first.work.is_uniform and second.work.is_uniform
        advice = "compare rates and not totals" if is_fair else "no figure says which is better"
        terminal.say(
            f"They did different work, so {advice}. "
            f"A did {in_words(first.work)}, and B {in_words(second.work)}."
        )
    left_out = [each.figures.get(LEFT_OUT) for each in results.values()]
    if None not in left_out and left_out[0] != left_out[1]:
        only = listed(left_out_by_only_some(map(str, left_out)))
        terminal.say(f"Their total energies cannot be compared, since only one leaves out {only}.")
    if first.settings and second.settings and not changes.settings:
        terminal.say("\nNo setting differs.")
    _print_texts("setting", changes.settings)
    _print_texts("in a manifest or script", changes.documents)
    _print_texts("version or hash", changes.provenance, lambda each: _text(each)[:_HASH_DIGITS])
    _print_texts("outcome", [each for each in changes.outcome if each.key != "message"])
    if any(each.key == "message" for each in changes.outcome):
        said = {letter: result.outcome.get("message") for letter, result in results.items()}
        warnings[:0] = [f"{letter} says: {text}" for letter, text in said.items() if text]
    if warnings:
        terminal.say("\n" + "\n".join(warnings))
    if not changes.main_figures and not changes.other_figures:
        terminal.say("\nNo figure differs.")
        return
    table = terminal.figure_table("figure", "A", "B", "change", "")
    for group in (changes.main_figures, changes.other_figures):
        for each in (each for each in group if each.key != LEFT_OUT):
            is_unlike = each.key == "energy_nj" and left_out[0] != left_out[1]
            table.add_row(each.key, *_figure_cells(each)[: 2 if is_unlike else None])
        table.add_section()
    terminal.say()
    terminal.print_figures(table)


def _cautions(result: StoredResult) -> Iterator[str]:
    if not result.settings:
        yield "has neither settings nor figures, since the simulator gave no result."
    elif result.outcome["status"] != "ok":
        yield f"ended with {result.outcome['status']}, so its figures may cover only part of a run."
    if result.figures.get("bus.contention_modelled") is False:
        yield "has an LT master on a shared bus, so its timing is not valid."


def _text(value: object) -> str:
    if value is None:
        return _ABSENT
    return str(value).lower() if isinstance(value, bool) else str(value) or "null"


def _print_texts(
    heading: str, changes: Sequence[Change], text: Callable[[object], str] = _text
) -> None:
    table = terminal.figure_table(heading, "A", "B")
    for each in changes:
        table.add_row(each.key, text(each.first), text(each.second))
    if changes:
        terminal.say()
        terminal.print_figures(table)


def _figure_cells(change: Change) -> list[str]:
    values = change.first, change.second
    if change.key.endswith(_ADDRESSES):
        return [f"{each:#x}" if isinstance(each, int) else _text(each) for each in values]
    first, second = map(_number, values)
    if first is None or second is None or any(part in change.key for part in _LABELS):
        pairs = zip(values, (first, second), strict=True)
        return [_text(value) if number is None else _written(number) for value, number in pairs]
    # As many digits as it takes to tell the two apart.
    digits = next((n for n in range(4, 17) if _written(first, n) != _written(second, n)), 17)
    return [
        *(_written(each, digits) for each in (first, second)),
        ("+" if second > first else "") + _written(second - first),
        format_error((second - first) / abs(first)) if first else "",
    ]


def _number(value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return value if abs(value) < math.inf else None


def _written(number: float, digits: int = 4) -> str:
    """The whole part is never rounded away."""
    return f"{number:,.{max(digits, len(f'{abs(number):.0f}'))}g}"
