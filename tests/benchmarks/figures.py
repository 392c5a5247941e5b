"""Rewrites the tables of simulated cycles on the pages about KEMs, the NTT and the SoC."""

import itertools
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

from tests.benchmarks import page

import pqvp

DOCS = page.ROOT / "docs"
OPERATIONS = ("keygen", "encaps", "decaps")
MULTIPLIERS = {
    "xnet": "lightsaber saber firesaber kyber768 mlkem512 mlkem768 mlkem1024 ntruhps2048677 "
    "ntruhrss701 sntrup761 ntrulpr761",
    "copma": "saber",
    "small": "saber brlwe256",
    "lfsr": "brlwe256",
}
BUTTERFLIES = (1, 2, 4, 8)
ROUNDS = "workload.operations.sign.rounds"
KECCAK = {"keccak.enabled": True}


def kem(preset, scheme, settings=None):
    """Gives a function from a key to its figure for each operation."""
    settings = {"workload.scheme": scheme, "workload.jobs": 1} | (settings or {})
    row = pqvp.run(preset, settings, workload="kem").loc[0]
    assert row["verified"], row["message"]
    return lambda key: [row[f"workload.operations.{each}.{key}"] for each in OPERATIONS]


def multiplier_row(case):
    preset, scheme = case
    alone = kem(preset, scheme)
    software = sum(alone("software_cycles"))

    def cell(run):
        return f"{sum(run('cycles')) / 1000:,.0f} ({software / sum(run('cycles')):.2f})"

    hashed = ["", ""]
    if not scheme.startswith(("sntrup", "ntrulpr", "brlwe")):
        placements = (KECCAK | {"workload.offload_products": False}, KECCAK)
        hashed = [cell(kem(preset, scheme, each)) for each in placements]
    bound = f"{software / sum(alone('bound_cycles')):.2f}"
    return [f"`{scheme}`", f"`{preset}`", f"{software / 1000:,.0f}", cell(alone), bound, *hashed]


def isa_row(isa):
    placements = ({"workload.offload": False}, KECCAK | {"workload.offload_products": False})
    runs = (
        kem("xnet", scheme, each | {"cpu.isa": isa, "workload.baseline": False})
        for scheme in ("mlkem768", "saber")
        for each in placements
    )
    return [f"`{isa}`", *(f"{sum(run('cycles')) / 1000:,.0f}" for run in runs)]


def core_rows(name, preset, scheme):
    run = kem(preset, scheme)
    figures = zip(OPERATIONS, run("software_cycles"), run("cycles"), run("speedup"), strict=True)
    return [
        [f"{name}, `{scheme}`" if operation == "keygen" else "", operation]
        + [f"{each:,.0f}" for each in numbers]
        for operation, *numbers in figures
    ]


def ntt_rows(scheme):
    """A signature's first round is found among the runs of single seeds."""
    workload = "kem" if scheme.startswith("mlkem") else "signature"

    def run(butterflies, more):
        settings = {"workload.scheme": scheme, "workload.baseline": False} | more
        row = pqvp.run("ntt", settings | {"acc.butterflies": butterflies}, workload=workload).loc[0]
        assert row["verified"], row["message"]
        return row

    def cells(operation, more):
        key = f"workload.operations.{operation}.compute_cycles"
        return [
            f"{run(k, more | {'workload.operation': operation})[key]:,.0f}" for k in BUTTERFLIES
        ]

    jobs = {"workload.jobs": 8}
    if workload == "kem":
        rows = [[each, *cells(each, jobs)] for each in OPERATIONS]
    else:
        once = next(
            {"simulation.seed": seed, "workload.jobs": 1}
            for seed in itertools.count(1)
            if run(8, {"simulation.seed": seed, "workload.jobs": 1})[ROUNDS] == 1
        )
        rows = [
            ["keygen", *cells("keygen", jobs)],
            ["sign, in one round", *cells("sign", once)],
            ["sign, mean of 1,000", *cells("sign", {"workload.jobs": 1000})],
            ["verify", *cells("verify", jobs)],
        ]
    return [[f"`{scheme}`" if row is rows[0] else "", *row] for row in rows]


def soc_table():
    command = [sys.executable, "-m", "pqvp", "run", "soc"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    table = "\n\n".join(printed.split("\n\n")[1:3])
    return f"```text\n{table}\n```"


def main():
    warnings.simplefilter("ignore")
    cases = [(preset, each) for preset, schemes in MULTIPLIERS.items() for each in schemes.split()]
    with ThreadPoolExecutor(2) as pool:
        multipliers = list(pool.map(multiplier_row, cases))
    cores = core_rows("coprocessor", "copma-coprocessor", "saber")
    cores += core_rows("Scloud+", "scloud", "scloud128")
    placements = ["multiplier", "its bound", "Keccak alone", "multiplier and Keccak"]
    tables = {
        "multipliers": page.table(["scheme", "preset", "software", *placements], multipliers),
        "isas": page.table(
            ["`cpu.isa`", "`mlkem768`", "with Keccak", "`saber`", "with Keccak"],
            list(map(isa_row, ("rv32imc", "rv32imc_zbb", "rv32imc_zba_zbb_zbkb"))),
        ),
        "cores": page.table(
            ["core, scheme", "operation", "in software", "with the core", "speed-up"], cores
        ),
    }
    page.rewrite(DOCS / "study/kem.md", tables)
    with ThreadPoolExecutor(2) as pool:
        parts = pool.map(ntt_rows, ("mlkem768", "mlkem1024", "mldsa65", "mldsa87"))
    head = ["scheme", "operation", *(f"k = {k}" for k in BUTTERFLIES)]
    page.rewrite(
        DOCS / "designs/ntt.md", {"cycles": page.table(head, list(itertools.chain(*parts)))}
    )
    page.rewrite(DOCS / "study/soc.md", {"requests": soc_table()})


if __name__ == "__main__":
    main()
