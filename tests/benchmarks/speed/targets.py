"""The ratios that matter, their targets, and the table of them."""

from dataclasses import dataclass
from itertools import product

from tests.benchmarks.page import table
from tests.benchmarks.speed.native import MULTIPLIERS

SCLOUD_JOBS = [
    f"scloud/{bits}/{operation}"
    for bits, operation in product((128, 192, 256), ("keygen", "encaps", "decaps"))
]


@dataclass(frozen=True)
class Ratio:
    """Of two measured figures, or a figure itself. Of several pairs, the worst counts."""

    what: str
    against: str
    pairs: list[tuple[str, str | None]]
    """Ours, and the yardstick."""
    faster: bool = False
    """Whether it is stated as a speed, which should be high, or as a cost, which should be low."""
    target: float | None = None

    def worst(self, figures):
        """Gives its value, and the two figures; None unless all were measured."""
        if any(name not in figures for pair in self.pairs for name in pair if name):
            return None
        ours, other = max(
            ((figures[ours], figures.get(other, 1)) for ours, other in self.pairs),
            key=lambda pair: pair[0] / pair[1],
        )
        return (other / ours if self.faster else ours / other), ours, other

    def is_missed(self, figures):
        worst = self.worst(figures)
        if worst is None or self.target is None:
            return False
        return worst[0] < self.target if self.faster else worst[0] > self.target


def cost(what, against, ours, other, most=None):
    return Ratio(what, against, [(ours, other)], target=most)


def speed(what, against, ours, other, least=None):
    return Ratio(what, against, [(ours, other)], faster=True, target=least)


def scloud(ours, other):
    return [(f"{job}/{ours}", f"{job}/{other}") for job in SCLOUD_JOBS]


def lt_job(what, subject, ring):
    return cost(f"LT job, {what}", "bare arithmetic", subject, f"product/{ring}", 2)


def against_rtl(fidelity, least):
    as_ = fidelity.upper()
    for design, (name, _, _) in MULTIPLIERS.items():
        job = f"multiplier/{design}"
        yield speed(f"{as_} job, {name}", "RTL", f"{job}/{fidelity}", f"{job}/rtl", least)
    yield Ratio(f"{as_} job, Scloud+ (worst of 9)", "RTL", scloud(fidelity, "rtl"), faster=True)


XNET = "multiplier/xnet"
ONE_JOB = "`pqvp run`, one LT job"
BARE_LOOP = "the same model in a bare loop"
RATIOS = [
    lt_job("x-net, Saber", f"{XNET}/lt", "saber"),
    lt_job("COPMA, Saber", "multiplier/copma/lt", "saber"),
    lt_job("SMALL, Saber", "multiplier/small/lt", "saber"),
    lt_job("x-net, Kyber", f"{XNET}/lt/kyber768", "kyber768"),
    lt_job("x-net, ntruhrss701", f"{XNET}/lt/ntruhrss701", "ntruhrss701"),
    lt_job("x-net, sntrup1277", f"{XNET}/lt/sntrup1277", "sntrup1277"),
    lt_job("LFSR I, n = 512", "multiplier/lfsr1/lt/brlwe512", "brlwe512"),
    Ratio("LT job, Scloud+ (worst of 9)", "bare arithmetic", scloud("lt", "arithmetic"), target=2),
    lt_job("x-net, Saber, core at 413.943 MHz", f"{XNET}/lt/own_clock", "saber"),
    lt_job("x-net, Saber, four banks", f"{XNET}/lt/banks", "saber"),
    lt_job("x-net, Saber, no DMI", f"{XNET}/lt/no_dmi", "saber"),
    speed("bare Saber product", "AVX2 schoolbook loop", "product/saber", "product/loop", 2),
    Ratio(
        "what AT adds to LT, a burst (worst of 5)",
        "bare four-phase transaction",
        [(f"multiplier/{design}/burst", "transaction/bare") for design in MULTIPLIERS],
        target=4,
    ),
    *against_rtl("lt", 30),
    speed("LT job, x-net, no DMI", "RTL", f"{XNET}/lt/no_dmi", f"{XNET}/rtl", 30),
    *against_rtl("at", 6),
    speed("RTL job, x-net", BARE_LOOP, f"{XNET}/rtl", f"{XNET}/bare_rtl", 0.7),
    Ratio("RTL job, Scloud+ (worst of 9)", BARE_LOOP, scloud("rtl", "bare_rtl"), True, 0.7),
    speed(
        "VHDL, a cycle of a bare counter",
        "GHDL alone",
        "vhdl/small/pqvp",
        "vhdl/small/ghdl",
        0.5,
    ),
    speed(
        "VHDL, a cycle with one multiplier", "GHDL alone", "vhdl/large/pqvp", "vhdl/large/ghdl", 0.5
    ),
    speed("four-way Keccak, a permutation", "OpenSSL's SHAKE", "keccak/avx2", "keccak/openssl", 2),
    speed("portable Keccak", "OpenSSL's SHAKE", "keccak/portable", "keccak/openssl"),
    speed("CPU, an instruction", "QEMU", "cpu/pqvp", "cpu/qemu", 0.25),
    speed("CPU, an instruction", "riscv-vp-plusplus (quoted, not run)", "cpu/pqvp", "cpu/peer", 2),
    cost(ONE_JOB, "imports with Rich's console and table", "commands/job", "commands/imports", 2),
    cost(ONE_JOB, "imports with a bare `import rich`", "commands/job", "commands/packages", 2),
    cost("`pqvp run`, Saber's three operations at LT", "", "commands/kem", None, 1),
    cost("`pqvp run`, a million LT jobs, with their checks", "", "scale/million", None),
    cost("its memory", "10,000 jobs", "scale/million/bytes", "scale/ten_thousand/bytes", 1.05),
    cost("sweep of 1,000 AT points, by the clock", "", "scale/1000_points/wall", None, 120),
    cost("its CPU time", "100 points", "scale/1000_points", "scale/100_points", 12),
    cost("its memory", "100 points", "scale/1000_points/bytes", "scale/100_points/bytes", 1.25),
    cost("sweep of 2,000 jobs a point", "200 jobs", "scale/2000_jobs", "scale/200_jobs", 12),
    cost("its memory", "200 jobs", "scale/2000_jobs/bytes", "scale/200_jobs/bytes", 1.25),
]


def digits(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def quantity(name, value):
    if name.endswith("/bytes"):
        return f"{value / 2**20:.1f} MiB"
    scale, unit = next(
        (scale, unit)
        for scale, unit in ((1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"))
        if value >= scale or unit == "ns"
    )
    return f"{digits(value / scale)} {unit}"


def row(ratio, figures):
    name, yardstick = ratio.pairs[0]
    unit = "×" if yardstick else " s"
    target = "" if ratio.target is None else f"{'≥' if ratio.faster else '≤'} {ratio.target}{unit}"
    if (worst := ratio.worst(figures)) is None:
        return ratio.what, "", ratio.against, "", "", target, "not measured"
    value, ours, other = worst
    verdict = "**missed**" if ratio.is_missed(figures) else "met" if target else ""
    if not yardstick:
        return ratio.what, quantity(name, ours), "", "", "", target, verdict
    kind = "speed" if ratio.faster else "memory" if name.endswith("/bytes") else "time"
    against = ratio.against, quantity(name, other), f"{digits(value)}× the {kind}"
    return ratio.what, quantity(name, ours), *against, target, verdict


def table_of(ratios, figures):
    headings = ("what", "takes", "against", "which takes", "ratio", "target", "verdict")
    return table(headings, [row(ratio, figures) for ratio in ratios])
