"""Says in words what was simulated, for the heads of tables and plots."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pqvp.base.catalogue import Json
from pqvp.base.units import format_frequency, format_number, format_rounded
from pqvp.running.result import assumed_devices, count_of, follows_script, ring_of, runs_own_program

BESIDE_CPU_NOTE = "LT ignores the CPU's bus traffic, so these times may be too low; AT is exact."
CONTENTION_MARK = "*"
CONTENTION_NOTE = (
    f"{CONTENTION_MARK} Timing is not valid: several masters share the bus, "
    "and LT ignores contention."
)
ASSUMED_NOTE = "Assumed cycles and area, with no design behind them"
ROUGH_MARK = "~"
ROUGH_NOTE = f"{ROUGH_MARK} The run was too short to time accurately; raise workload.jobs."
WAITS = {
    "grant_wait_cycles": "grant wait",
    "own_wait_cycles": "own wait",
    "memory_wait_cycles": "memory wait",
    "beat_cycles": "beats",
}

_SHELL_KEYS = (
    "type",
    "enabled",
    "base",
    "irq",
    "clock",
    "fidelity",
    "priority",
    "fifo",
    "rtl_seed",
    "count",
    "queue",
    "unaligned",
    "counters",
)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Sequence[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def citation(title: str, authors: Sequence[str]) -> str:
    return f'"{title}", by {listed(authors)}.'


def parameters(values: Mapping[str, object]) -> str:
    """A flag is named if it is on."""
    shown = {key: value for key, value in values.items() if value is not False}
    return ", ".join(key if value is True else f"{key} {value}" for key, value in shown.items())


def speedup(ratio: float) -> str:
    return f"{ratio:.2f}x" if ratio < 10 else f"{format_rounded(ratio)}x"


def runs_scheme(result: Json) -> bool:
    """Whether it has the cycles of a scheme's operations."""
    return "operations" in result["workload"]


def is_of_a_scheme(workload: Json) -> bool:
    """Whether these settings are those of a workload that runs one scheme, as `kem` does."""
    return "baseline" in workload


def manner(workload: Json) -> str:
    """What is special about a scheme's seeded jobs, to follow their name."""
    words = []
    signs = "prehash" in workload
    if signs and not workload["input"] and workload["operation"] != "keygen":
        context, prehash = workload["context_bytes"], workload["prehash"]
        words = [
            f"{workload['message_bytes']:,}-byte messages",
            f"{context}-byte contexts" if context else "",
            f"a {prehash} pre-hash" if prehash != "none" else "",
            "external mu" if workload["external_mu"] else "",
            "deterministic signing" if workload["deterministic"] else "",
        ]
    if workload["corrupt"] != "none":
        words.append(f"a corrupted {'signature' if signs else 'ciphertext'}")
    return f" with {listed([*filter(None, words)])}" if words else ""


def kem_placement(result: Json, *, as_run: bool = False) -> str:
    """What a run of a scheme did where. `as_run` adds each device's fidelity."""

    def on(name: str) -> str:
        fidelity = result["devices"][name]["fidelity"].upper()
        return f"on {name} ({fidelity})" if as_run else f"on {name}"

    device, keccak = result["workload"]["device"], result["workload"]["keccak"]
    parts = [f"hashing {on(keccak)}"] if keccak else []
    if device:
        parts.insert(0, f"{'products' if _multiplies(result) else 'all'} {on(device)}")
    return ", ".join(parts) or "all in software"


def workload_caption(result: Json) -> str:
    workload = result["config"]["workload"]
    if follows_script(result):
        return f"{counted(result['workload']['steps'], 'step')} of {Path(workload['script']).name}"
    if runs_own_program(result):
        return Path(workload["elf"]).name
    if is_of_a_scheme(workload):
        return counted(result["workload"]["jobs"], f"{workload['scheme']} job") + manner(workload)
    caption = counted(result["workload"]["jobs"], f"{workload['name']} job")
    if rate := workload.get("rate"):
        return f"{caption} at {format_number(rate)} per second"
    terms = workload.get("accumulate", 1)
    return f"{caption} in sums of {terms}" if terms > 1 else caption


def assumed_notes(result: Json) -> list[str]:
    names = assumed_devices(result)
    return [f"{ASSUMED_NOTE}: {listed(names)}."] if names else []


def platform_caption(result: Json) -> str:
    """The bus, memories and background load."""
    config = result["config"]
    bus = config["bus"]
    kind = "crossbar" if bus.get("topology") == "crossbar" else "bus"
    parts = [f"{bus['width']}-bit {kind} at {format_frequency(config['clocks'][bus['clock']])}"]
    for name, device in config["devices"].items():
        if device["type"] == "memory":
            parts.append(_memory_caption(name, device, config))
        if device["type"] == "traffic" and device["load"]:
            parts.append(f"{name} load {device['load']:g}")
    return ", ".join(parts)


def _memory_caption(name: str, memory: Json, config: Json) -> str:
    words = [name]
    if memory.get("width"):
        words.append(f"{memory['width']}-bit")
    if memory.get("standard", "none") != "none":
        words.append(memory["standard"].upper())
    elif memory["banks"]:
        words.append("DRAM")
    if memory["clock"] != config["bus"]["clock"]:
        words.append(f"at {format_frequency(config['clocks'][memory['clock']])}")
    return " ".join([*words, f"latency {memory['latency']}"])


def accelerator_caption(result: Json, name: str) -> str:
    """The design point: the clock, and the parameters of the core."""
    config = result["config"]
    device = config["devices"][name]
    if device["type"] == "rtl":
        return _block_caption(result, name)
    ran, is_assumed = result["devices"][name], name in assumed_devices(result)
    kind = f"{device['type']} (assumed)" if is_assumed else device["type"]
    parts = [f"{_several(result, name)}{kind} at {format_frequency(ran['clock_hz'])}"]
    if (ring := ring_of(result, name)) and not _runs_whole_scheme(result, name):
        parts.append(" ".join(config["workload"].get("rings") or [ring]))
    if is_assumed:
        return ", ".join([*parts, ran["assumptions"], *_shell_options(device)])
    core = {key: value for key, value in device.items() if key not in (*_SHELL_KEYS, "ring")}
    if not core.get("lose_irq"):
        core.pop("lose_irq", None)
    if manifest := core.pop("core_rtl", ""):
        core["core_rtl"] = config["documents"][manifest]["top"]
    return ", ".join(filter(None, [*parts, parameters(core), *_shell_options(device)]))


def _runs_whole_scheme(result: Json, name: str) -> bool:
    done = result["workload"]
    if request := done.get("by_device", {}).get(name, {}).get("request"):
        return not request.endswith(" product")
    return done.get("device") == name and not _multiplies(result)


def _multiplies(result: Json) -> bool:
    return any("products" in each for each in result["workload"].get("operations", {}).values())


def _several(result: Json, name: str) -> str:
    return f"{count} x " if (count := count_of(result, name)) > 1 else ""


def _shell_options(device: Json) -> list[str]:
    words = [f"queue {device['queue']}"] if device.get("queue", 1) > 1 else []
    lean = {"unaligned": "aligned buffers only", "counters": "no counters"}
    return words + [text for key, text in lean.items() if not device.get(key, True)]


def _block_caption(result: Json, name: str) -> str:
    """Of a user's RTL: the top module, its clock and its parameters."""
    config = result["config"]
    manifest = config["documents"][config["devices"][name]["manifest"]]
    clocked = f"{manifest['top']} at {format_frequency(result['devices'][name]['clock_hz'])}"
    values = manifest["parameters"] | config["devices"][name].get("parameters", {})
    is_free = "driver" in manifest and config["workload"]["name"] == "polymul"
    note = "not counting its driver's CPU time" if is_free else ""
    words = [_several(result, name) + clocked, ring_of(result, name), parameters(values)]
    return ", ".join(filter(None, [*words, *_shell_options(config["devices"][name]), note]))


def technology_caption(made_by: Json) -> str:
    return (
        f"In the cells of {made_by['library']}, before placement: no clock tree, routed wires or "
        f"RAM delays. Mapped by Yosys {made_by['yosys']} with `{made_by['script']}`, and timed "
        f"by OpenSTA {made_by['opensta']}."
    )
