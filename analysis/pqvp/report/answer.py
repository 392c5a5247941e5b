"""The findings in words."""

from collections import Counter
from dataclasses import dataclass

from pqvp.base.units import format_error
from pqvp.explain import evidence
from pqvp.report.findings import MOST_ANSWERS, Findings
from pqvp.report.points import Point
from pqvp.running.captions import ASSUMED_NOTE, counted, listed

_MOST_PARTS = 3
_MOST_WARNED = 8


@dataclass(frozen=True)
class Answer:
    heading: str
    verdict: str
    reasons: list[str]
    point: Point | None = None


def answers(findings: Findings) -> list[Answer]:
    """One for each of the first few sets of points that compete."""
    if not findings.finished:
        return [Answer("No answer", "No point ran successfully.", [])]
    return [_answer(findings, name) for name in list(findings.fronts)[:MOST_ANSWERS]]


def cautions(findings: Findings) -> list[str]:
    """What a reader must know before trusting the answer."""
    failures = Counter(str(each.cells["status"]) for each in findings.points if not each.run)
    found = []
    if failures:
        kinds = ", ".join(f"{count:,} {status}" for status, count in failures.most_common())
        found.append(f"No results for {counted(failures.total(), 'point')} ({kinds}).")
    if invalid := sum(not each.is_valid for each in findings.finished):
        found.append(
            f"The ranking leaves out {counted(invalid, 'point')} whose timing is not valid: an LT "
            "master shares the bus, and LT ignores contention."
        )
    if assumed := sum(each.run.is_assumed for each in findings.points if each.run):
        found.append(f"{ASSUMED_NOTE}: {counted(assumed, 'point')}.")
    if warned := [f"#{each.number}" for each in findings.points if each.warnings]:
        first = ", ".join(warned[:_MOST_WARNED]) + (", ..." if warned[_MOST_WARNED:] else "")
        found.append(f"The table has warnings for {counted(len(warned), 'point')} ({first}).")
    if unchecked := sum(not each.run.is_verified for each in findings.points if each.run):
        found.append(f"pqvp did not check the outputs of {counted(unchecked, 'point')}.")
    parallel = sum(each.run.is_parallel for each in findings.points if each.run)
    if parallel and "latency" not in findings.measure:
        found.append(
            f"In {counted(parallel, 'point')}, several accelerators work in parallel, so the time "
            "per job is the inverse of their total throughput, not a latency."
        )
    if _memory_misses_the_cpu(findings):
        found.append(
            "The memory's timing varies, but the CPU's private port ignores it, so only the "
            "accelerators feel it; with cpu.port: cached the CPU pays for its misses."
        )
    if doubted := [each for each in findings.points if _is_refuted(each)]:
        found.append(f"RTL does not confirm {counted(len(doubted), 'point')} of the front.")
    found += [f"{text[0].upper()}{text[1:]}." for text in findings.study.rules.notices()]
    if (more := len(findings.fronts) - MOST_ANSWERS) > 0:
        found.append(
            f"The answer leaves out {counted(more, 'more front')}; see the table of points."
        )
    return found


def confirmation(point: Point) -> str:
    """What the point's run at RTL showed, if it had one."""
    status = point.cells.get("confirm.status")
    if status != "ok":
        return f"{status}: {point.cells.get('confirm.message', '')}" if status else ""
    error = point.figure("confirm.time_error")
    timing = "the same time" if not error else f"the model's time is off by {format_error(error)}"
    missed = ", but a constraint is missed" if _is_refuted(point) else ""
    compared = point.settings.get("workload.name") not in ("firmware", "registers")
    outputs = "the same outputs" if compared else "it finished, with no outputs compared"
    return f"{outputs}, and {timing}{missed}"


def _memory_misses_the_cpu(findings: Findings) -> bool:
    timing = (".latency", ".banks", ".row_size", ".row_hit", ".row_miss", ".standard")
    return any(axis.endswith(timing) for axis in findings.study.axes) and any(
        each.settings.get("workload.name") in ("kem", "signature", "firmware")
        and "private" in (text for key, text in each.settings.items() if key.endswith(".port"))
        for each in findings.finished
    )


def _is_refuted(point: Point) -> bool:
    cells = point.cells
    return cells.get("confirm.status", "ok") != "ok" or not cells.get("confirm.feasible", True)


def _answer(findings: Findings, contest: str) -> Answer:
    front, rivals = findings.fronts[contest], findings.contests[contest]
    among = f" for {contest}" if contest else ""
    if not front:
        return Answer(f"No answer{among}", _why_none(rivals), _beyond(findings, rivals, None))
    best = front[0]
    reasons = [*_bottleneck(findings, best), *_largest_parts(best)]
    reasons += [f"Warning: {text}." for text in best.warnings]
    if equals := sum(findings.cost(each) == findings.cost(best) for each in front[1:]):
        reasons.append(f"It ties with {counted(equals, 'other point')}.")
    if confirmed := confirmation(best):
        reasons.append(f"At RTL: {confirmed}.")
    heading = "Best feasible point" if findings.study.constraints else "Best point"
    return Answer(
        heading + among, _stated(findings, best), reasons + _beyond(findings, rivals, best), best
    )


def _bottleneck(findings: Findings, point: Point) -> list[str]:
    if explanation := findings.explanations.get(point):
        return [evidence.verdict(explanation), evidence.loads(explanation.result)]
    reason = findings.unexamined.get(point)
    return [f"Its bottleneck was not examined{f': {reason}' if reason else ''}."]


def _largest_parts(point: Point) -> list[str]:
    parts = Counter(point.run.parts if point.run and not point.run.is_parallel else {})
    shares = [f"{name} {share:.0%}" for name, share in parts.most_common(_MOST_PARTS)]
    return [f"The largest parts of its time are {listed(shares)}."] if len(parts) > 1 else []


def _why_none(rivals: list[Point]) -> str:
    valid = [each for each in rivals if each.is_valid]
    if not valid:
        return "No point's timing is valid."
    if any(each.is_feasible for each in valid):
        return "An objective is unknown for every feasible point."
    unmet = Counter(part for each in valid for part in str(each.cells["unmet"]).split("; "))
    counts = (f"{text} ({counted(count, 'point')})" for text, count in unmet.most_common())
    return f"No point meets the constraints: {'; '.join(counts)}."


def _beyond(findings: Findings, rivals: list[Point], best: Point | None) -> list[str]:
    """What the constraints cost."""
    key, direction = next(iter(findings.objectives.items()))
    sign = 1 if direction == "min" else -1
    costs = {each: sign * (each.figure(key) or 0) for each in rivals if key in each.cells}
    sound = (each for each in costs if each.is_valid and each.run and each.run.can_be_an_answer)
    leader = min(sound, key=costs.__getitem__, default=None)
    if leader is None or (best and costs[leader] >= costs[best]):
        return []
    return [f"With no constraint, the best is {_stated(findings, leader)}"]


def _stated(findings: Findings, point: Point) -> str:
    figures = [
        f"{each.name} {each.quantity(point.figure(each.key))}"
        + (f" ({each.source})" if each.source and each.key in point.cells else "")
        for each in findings.shown
    ]
    return f"#{point.number} {point.label}".strip() + f", with {listed(figures)}."
