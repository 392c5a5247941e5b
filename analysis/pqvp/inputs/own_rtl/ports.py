"""The part of a manifest that says which ports do what."""

from collections.abc import Sequence

from pqvp.base.catalogue import Catalogue, Json
from pqvp.base.errors import InputError, shown, way_out
from pqvp.inputs.document import Items, Node, Scalar, is_blank
from pqvp.inputs.literals import bits
from pqvp.inputs.own_rtl.fields import Fields, Resolved, name_of, named, number_kind

PORT_KEYS = ("clock", "reset", "slave", "master", "interrupt", "idle", "streams", "clocks", "tie")

_RESET = "reset: {port: rst_n, active: low}"
_SLAVE = "slave: {protocol: axi4-lite, prefix: s_axi_}"
_STREAMS = "streams: [s_axis_, m_axis_]"
_SLAVE_KEYS = ("protocol", "prefix", "ports", "addresses", "latency")
_LATENCY = number_kind("integer", "a whole number of cycles from 0 to 64", 0, 64)


def read_ports(root: Fields, catalogue: Catalogue) -> Resolved:
    clock = name_of(root.node("clock", "clock: clk"), "clock", "a port")
    resets = [_line(each, "reset", _RESET) for each in _each(root.node("reset", _RESET))]
    masters = [
        {"prefix": _prefix(each, "master", "master: {prefix: m_axi_}")}
        for each in _each(root.entries.get("master"))
    ]
    streams = [_prefix(each, "streams", _STREAMS) for each in _each(root.entries.get("streams"))]
    interrupts = [_output(each, "interrupt") for each in _each(root.entries.get("interrupt"))]
    data: Json = {
        "clock": clock,
        "reset": _one_or_all(resets, []),
        "slave": None if streams else _slave(root, catalogue),
        "master": _one_or_all(masters, None),
        "interrupt": _one_or_all(interrupts, ""),
        "idle": _output(root.node("idle"), "idle") if "idle" in root else "",
    }
    for key, prefixes in (("master", [each["prefix"] for each in masters]), ("streams", streams)):
        if len({each.lower() for each in prefixes}) < len(prefixes):
            raise InputError(f"{key} has one prefix twice; keep one", root.node(key).place)
    for key in ("slave", "master", "interrupt") if streams else ():
        if key in root:
            raise InputError(
                f"a core with streams has no {key}, since the shell's stands for it; remove "
                f"{key} or streams",
                root.node(key).place,
            )
    clocks = named(root, "clocks", "core_clk: fast")
    ties = {
        port: bits(f"tie.{port}", node) for port, node in named(root, "tie", "scan_en: 0").items()
    }
    more = {
        "streams": streams,
        "clocks": {port: node.text for port, node in clocks.items()},
        "tie": {
            port: n.to_bytes((n.bit_length() + 7) // 8, "little").hex() for port, n in ties.items()
        },
    }
    data |= {key: value for key, value in more.items() if value}
    return Resolved(data, clocks=tuple((f"clocks.{port}", node) for port, node in clocks.items()))


def _each(node: Node | None) -> Sequence[Node]:
    return () if node is None else node.items if isinstance(node, Items) else (node,)


def _one_or_all(values: Sequence[object], nothing: object) -> object:
    return nothing if not values else values[0] if len(values) == 1 else values


def _line(node: Node, key: str, example: str) -> Json:
    line = Fields(node, key, ("port", "active"), example)
    return {
        "port": name_of(line.node("port"), f"{key}.port", "a port"),
        "active_high": line.choice("active", "low", "high") == "high",
    }


def _output(node: Node, key: str) -> str | Json:
    """A name alone is that of a port which is active while high."""
    if isinstance(node, Scalar):
        return name_of(node, key, "a port")
    return _line(node, key, f"{key}: {{port: {'busy' if key == 'idle' else 'irq_n'}, active: low}}")


def _prefix(node: Node | None, key: str, example: str) -> str:
    """Ports such as PSEL have none."""
    if node is not None and (not isinstance(node, Scalar) or (key != "slave" and is_blank(node))):
        node = Fields(node, key, ("prefix",), example).entries.get("prefix")
    if node is None or (isinstance(node, Scalar) and not node.text):
        return ""
    return name_of(node, "prefix", "the ports' common start")


def _slave(root: Fields, catalogue: Catalogue) -> Json:
    slave = Fields(
        root.node("slave", f"{_SLAVE}`, or for a core `{_STREAMS}"), "slave", _SLAVE_KEYS, _SLAVE
    )
    protocol = slave.choice("protocol", *catalogue.protocols)
    data: Json = {
        "protocol": protocol,
        "prefix": _prefix(slave.entries.get("prefix"), "slave", _SLAVE),
    }
    signals = catalogue.protocols[protocol]
    by_alias = {
        alias: name for name, each in reversed(signals.items()) for alias in each["names"].split()
    }
    by_alias |= {name: name for name in signals}
    for word, node in named(slave, "ports", f"{next(iter(signals))}: my_port").items():
        if word.lower() not in by_alias:
            advice = way_out(word, signals, "signals")
            raise InputError(f"{shown(word)} is no signal of {protocol}{advice}", node.place)
        signal = by_alias[word.lower()]
        if signal in data.setdefault("ports", {}):
            raise InputError(f"slave.ports names {signal} twice; keep one", node.place)
        data["ports"][signal] = name_of(node, f"slave.ports.{word}", "a port")
    if "addresses" in slave:
        data["addresses"] = slave.choice("addresses", "bytes", "words")
    if "latency" in slave:
        if protocol != "sram":
            problem = f"slave.latency is for sram, since {protocol} has a handshake; remove it"
            raise InputError(problem, slave.node("latency").place)
        data["latency"] = slave.integer("latency", _LATENCY)
    return data
