"""The ratios that matter, their targets, and the table of them."""

from dataclasses import dataclass

from tests.benchmarks.page import table
from tests.benchmarks.speed.native import MULTIPLIERS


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


def against_rtl(fidelity, least):
    pairs = [(f"multiplier/{each}/{fidelity}", f"multiplier/{each}/rtl") for each in MULTIPLIERS]
    return Ratio(
        f"a multiplier's job at {fidelity.upper()} (worst of 5)", "RTL", pairs, True, least
    )


def beside_traffic(how, placement):
    what = f"ML-KEM firmware at AT, {how}, beside traffic at load 0.5"
    runs = f"commands/{placement}"
    return cost(what, "the same, alone", f"{runs}/loaded", f"{runs}/alone", 15)


def since_release(what, name, least):
    return speed(what, "the release", f"release/{name}/now", f"release/{name}/then", least)


MOST_MEMORY = {"jobs": 1.05, "requests": 1.05, "devices": 10, "points": 1.25}


def tenfold(work):
    """Only devices need memory of their own."""
    for what, unit, most in (("time", "", 10), ("memory", "/bytes", MOST_MEMORY[work])):
        ours, usual = (f"scale/{work}/{size}{unit}" for size in ("tenfold", "usual"))
        yield cost(f"ten times the {work}: {what}", "the usual number", ours, usual, most)


RATIOS = [
    cost(
        "a whole LT run, a Saber job, checks included",
        "the bare product",
        "commands/job",
        "product/saber",
        6,
    ),
    beside_traffic("in software", "software"),
    beside_traffic("with x-net and Keccak", "offloaded"),
    Ratio(
        "what AT adds, a burst (worst of 5)",
        "a bare four-phase transaction",
        [(f"multiplier/{design}/burst", "transaction/bare") for design in MULTIPLIERS],
        target=2,
    ),
    speed("the CPU with caches, an instruction", "QEMU", "cpu/pqvp", "cpu/qemu", 0.5),
    since_release("a COPMA job at RTL", "copma", 2),
    since_release("a SMALL job at RTL", "small", 2),
    since_release("a cold `./dev demo`", "demo", 1),
    against_rtl("lt", 30),
    against_rtl("at", 6),
    speed(
        "an x-net job at RTL",
        "Verilator alone",
        "multiplier/xnet/rtl",
        "multiplier/xnet/bare_rtl",
        0.7,
    ),
    Ratio(
        "a cycle of VHDL (worst of 2)",
        "GHDL alone",
        [(f"vhdl/{size}/pqvp", f"vhdl/{size}/ghdl") for size in ("small", "large")],
        faster=True,
        target=0.5,
    ),
    cost("`pqvp run`, one LT job", "", "commands/one_job", None, 1),
    *(ratio for work in MOST_MEMORY for ratio in tenfold(work)),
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
