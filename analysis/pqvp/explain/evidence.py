"""An explanation in words, with the counts that go with it."""

from pqvp.base.catalogue import Json
from pqvp.base.units import format_number
from pqvp.explain.experiment import NONE, Explanation
from pqvp.running.captions import WAITS
from pqvp.running.work import accelerators, channel_loads, has_arrivals, memories_used

RESOURCES = {
    "core": "the cores",
    "cpu": "the CPU",
    "bus": "the bus",
    "memory": "the memory",
    "contention": "the other masters",
    "buffering": "the buffering",
}

_WORTH_NAMING = 0.01


def percent(gain: float) -> str:
    """Only a gain of exactly zero reads as zero."""
    if not gain:
        return "0%"
    return f"{gain:.1%}" if abs(gain) >= 0.001 else f"{format_number(100 * gain)}%"


def verdict(explanation: Explanation) -> str:
    """The bottleneck with its gain, and the best relief of another kind."""
    if explanation.bottleneck == NONE:
        return "No bottleneck: none of the changes tried makes it faster." + _hidden_by_crossings(
            explanation
        )
    best, *others = explanation.trials
    measure = " in capacity" if has_arrivals(explanation.result) else ""
    text = (
        f"The bottleneck is {RESOURCES[best.relief.kind]}: "
        f"{best.relief.what} gains {percent(best.gain)}{measure}."
    )
    second = next((each for each in others if each.relief.kind != best.relief.kind), None)
    if second and second.gain >= _WORTH_NAMING:
        text += f" Next, {second.relief.what} gains {percent(second.gain)}."
    return text + _hidden_by_crossings(explanation)


def _hidden_by_crossings(explanation: Explanation) -> str:
    text = ""
    for trial in explanation.trials:
        if trial.crossing is None:
            continue
        beyond = (1 + trial.gain) / (1 + trial.crossing) - 1
        if beyond >= _WORTH_NAMING:
            text += (
                f" But {trial.relief.what} is slower only because it adds a clock crossing, which "
                f"costs {percent(-trial.crossing)}. Apart from that it gains {percent(beyond)}, so "
                "try raising the clock that is shared with the bus."
            )
    return text


def loads(result: Json) -> str:
    """How full the channels and the memories were, and how busy the CPU."""
    text = " ".join(
        f"{'The bus' if name == 'bus' else name}'s read channel is "
        f"{load['read_utilisation']:.1%} busy, "
        f"and its write channel {load['write_utilisation']:.1%}."
        for name, load in channel_loads(result).items()
    )
    for name in memories_used(result):
        if share := result["devices"][name].get("utilisation"):
            text += f" {name} moves data for {share:.1%} of the time."
    if "cpu_share" in result["workload"]:
        text += f" The CPU is awake for {result['workload']['cpu_share']:.0%} of the time."
    return text


def cycles_by_job(result: Json) -> dict[str, dict[str, float]]:
    """For each accelerator, the counts of its mean job."""
    names = {"core_cycles": "core", "stall_cycles": "stall", **WAITS}
    return {
        name: {label: device[key] / device["jobs"] for key, label in names.items() if key in device}
        for name, device in accelerators(result).items()
    }
