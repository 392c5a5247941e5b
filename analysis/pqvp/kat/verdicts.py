"""Runs a vector file's cases as firmware, and compares the answers with the file's."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from pqvp import technology
from pqvp.base.catalogue import Catalogue, Json
from pqvp.inputs.config import Config, with_fidelity
from pqvp.kat.cases import Answers, Case, Job
from pqvp.kat.dialect import Dialect
from pqvp.running import simulator
from pqvp.running.result import Result

OWN_PARAMETERS = ("name", "scheme", "operation", "jobs", "corrupt", "input", "baseline")
"""Those of the workload that follow from the command's arguments."""

_CASES_A_RUN = 100


@dataclass(frozen=True)
class Verdict:
    case: Case
    answers: Answers = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)
    """The first for each field of the file."""
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Batch:
    result: Result
    verdicts: list[Verdict]
    """If the run failed, the last is that of the case at which it did."""


def dialect_of(config: Config, catalogue: Catalogue) -> Dialect:
    """A run with no jobs tells which scheme `auto` is, or refuses the scheme."""
    data = _simulate(with_fidelity(config, "lt", force_accelerators=True), []).data
    scheme = data["config"]["workload"]["scheme"]
    return Dialect.of(scheme, catalogue.schemes[scheme])


def run_cases(config: Config, cases: Sequence[Case]) -> Iterator[Batch]:
    """It ends early if a simulation fails."""
    for first in range(0, len(cases), _CASES_A_RUN):
        some = cases[first : first + _CASES_A_RUN]
        result = _simulate(config, [job.request for case in some for job in case.jobs])
        yield Batch(result, list(_verdicts(some, result)))
        if not result.ok:
            return


def _simulate(config: Config, jobs: list[Json]) -> Result:
    with tempfile.TemporaryDirectory(prefix="pqvp-") as scratch:
        file = Path(scratch, "jobs.json")
        file.write_text(json.dumps(jobs), encoding="utf-8")
        own = {"operation": "all", "jobs": 0, "corrupt": "none", "baseline": False}
        workload = config.data["workload"] | own | {"input": str(file)}
        listed = replace(config, data=config.data | {"workload": workload})
        return simulator.simulate(technology.clocked(listed))


def _verdicts(cases: Sequence[Case], result: Result) -> Iterator[Verdict]:
    workload = result.data["workload"]
    finished = iter(workload.get("outputs", [])[: workload["jobs"]])
    for case in cases:
        outputs = list(islice(finished, len(case.jobs)))
        if len(outputs) < len(case.jobs):
            problem = _breakdown(case.jobs[len(outputs)], result)
            yield Verdict(case, faults={"": case.about(problem)})
            return
        yield _judge(case, outputs)


def _judge(case: Case, outputs: list[Json]) -> Verdict:
    verdict = Verdict(case)
    if case.misfit:
        for name in case.outputs:
            _note(verdict, name, False, f"the check of lengths ({case.misfit})")
    for job, made in zip(case.jobs, outputs, strict=True):
        if job.verdict:
            _note(verdict, job.verdict, _is_accepted(made), job.request["operations"][-1])
        elif not job.complaint:
            _note_outputs(verdict, job, made)
        elif not verdict.faults and not _is_accepted(made):
            verdict.faults[""] = case.about(job.complaint)
    return verdict


def _is_accepted(outputs: Json) -> bool:
    made = outputs.values()
    secrets = {each["ss"] for each in made if "ss" in each}
    is_rejected = any("refused" in each or each.get("valid") == "00" for each in made)
    return not is_rejected and len(secrets) <= 1


def _note_outputs(verdict: Verdict, job: Job, outputs: Json) -> None:
    for operation, made in outputs.items():
        if refused := made.get("refused"):
            own = job.names.get(refused, refused)
            verdict.faults[own] = verdict.case.about(f"{own} fails the input check of {operation}")
            return
        for name, own in job.names.items():
            if name in made and own in verdict.case.outputs:
                _note(verdict, own, bytes.fromhex(made[name]), operation)


def _note(verdict: Verdict, name: str, got: bytes | bool, maker: str) -> None:
    """An answer must equal the file's, or with none there, that of an earlier operation."""
    case = verdict.case
    first = verdict.answers.setdefault(name, got)
    if case.may_fail and got != first:
        # The simulator has checked that the native code fails too.
        problem = "does not decrypt to its message, which is the scheme's own failure"
        verdict.warnings.append(case.about(problem))
        return
    expected = case.expected.get(name)
    wanted, source = (expected.value, "the file") if expected else (first, "encaps")
    if got == wanted:
        return
    if isinstance(got, bytes) and isinstance(wanted, bytes):
        byte = next(i for i in range(len(got)) if got[i] != wanted[i])
        problem = (
            f"{name} differs first at byte {byte}: {maker} gives {got[byte]:02X}, "
            f"and {source} has {wanted[byte]:02X}"
        )
    else:
        problem = f"{name} is {json.dumps(wanted)} in {source}, but {maker} gives {json.dumps(got)}"
    verdict.faults.setdefault(name, case.about(problem, expected.place if expected else None))


def _breakdown(job: Job, result: Result) -> str:
    wrong = result.data["workload"].get("wrong_output")
    if not wrong:
        return f"the simulation failed ({result.status})"
    return (
        f"{job.names.get(wrong['field'], wrong['field'])} is wrong at byte {wrong['byte']}: "
        f"the platform's {wrong['operation']} differs from the native code's"
    )
