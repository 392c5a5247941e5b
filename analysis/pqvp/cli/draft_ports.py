"""Tells from their names what the ports of a user's top do."""

import re
from collections.abc import Iterator, Sequence

from pqvp.base.catalogue import Catalogue, Json

_RESET = re.compile(r"(?<![iou])rst|reset")
_ACTIVE_LOW = re.compile(
    r"(?:rst|reset|irq|intr?)(?:_?[nb]|_l)(?:$|_)|(?:^|_)n_?(?:rst|reset|irq)|_ni?$"
)
_INTERRUPT = re.compile(r"irq|intr|interrupt|(?:^|_)[a-z]?inta?(?:_?n)?$")
_MARK = re.compile(r"^[io]_|_(?:[io]|in|out)$")
_ADDRESS = re.compile(r"ad(?:d?r|dress)$")


class Ports:
    def __init__(self, ports: Sequence[Json], code: str, catalogue: Catalogue) -> None:
        self._code = code
        self._left = {(_bare(each["name"]), each["direction"]): each for each in ports}
        self._protocols = catalogue.protocols
        self.doubts: list[str] = []
        self.bus_width = 32
        self.window = 4096

    def lines(self) -> list[str]:
        """Those of the manifest. It also sets the attributes."""
        clocks = self._take("input", None)
        resets = [self._reset(name) for name in self._take("input", _RESET)]
        slave = self._slave()
        masters = self._masters()
        streams = [] if slave or masters else self._streams()
        interrupts = [
            f"{{port: {name}, active: low}}" if _ACTIVE_LOW.search(_bare(name)) else name
            for name in ([] if streams else self._take("output", _INTERRUPT))
        ]
        if not clocks:
            self.doubts.append("no port looks like a clock; name it in the manifest")
        keys = {
            "clock": clocks[0] if clocks else "",
            "clocks": _mapping(clocks[1:], "sys"),
            "reset": _one_or_all(resets) or "[]",
            "slave": slave,
            "streams": streams and f"[{', '.join(each or repr('') for each in streams)}]",
            "master": _one_or_all([f"{{prefix: {each or repr('')}}}" for each in masters]),
            "interrupt": _one_or_all(interrupts),
        }
        lines = [f"{key}: {value}" for key, value in keys.items() if value]
        if not slave and not streams:
            self.doubts.append(
                "it needs a slave or streams, and none was recognised; name it in the manifest"
            )
            signals = (name for name, each in self._protocols["sram"].items() if each["required"])
            lines.append(f"# slave: {{protocol: sram, ports: {_mapping(list(signals), 'PORT')}}}")
        return [*lines, *self._hints()]

    def _reset(self, name: str) -> str:
        """By its name, or else by the branch that the sources put first."""
        is_low = bool(_ACTIVE_LOW.search(_bare(name)))
        if not is_low:
            first = rf"\bif[\s(]*{name}\s*"
            low = rf"negedge\s+{name}\b|\bif[\s(]*[!~]\s*{name}\b|{first}==?\s*(?:1'b|')?0"
            high = rf"posedge\s+{name}\b|{first}(?:\)|then|==?\s*(?:1'b|')?1)"
            is_low, is_high = (bool(re.search(each, self._code, re.I)) for each in (low, high))
            is_low &= not is_high
            if not is_high:
                self.doubts.append(f"check the level at which {name} resets")
        return f"{{port: {name}, active: {'low' if is_low else 'high'}}}"

    def _masters(self) -> list[str]:
        prefixes = self._prefixes("output", "arvalid", "awvalid")
        for prefix in prefixes:
            for key in ((f"{prefix}rdata", "input"), (f"{prefix}wdata", "output")):
                self.bus_width = max(self.bus_width, self._left.get(key, {}).get("width", 0))
            self._drop(f"{prefix}(aw|w|b|ar|r)[a-z]+")
        return prefixes

    def _streams(self) -> list[str]:
        prefixes = [
            prefix
            for way, back in (("input", "output"), ("output", "input"))
            for t in ("t", "")
            for prefix in self._prefixes(way, f"{t}valid")
            if {(f"{prefix}{t}data", way), (f"{prefix}{t}ready", back)} <= self._left.keys()
            and (t or not prefix.endswith("t"))
        ]
        for prefix in prefixes:
            self._drop(f"{prefix}(t?(valid|ready|data|keep|last)|tstrb|tuser)")
        return prefixes

    def _drop(self, pattern: str) -> None:
        self._left = {
            key: port for key, port in self._left.items() if not re.fullmatch(pattern, key[0])
        }

    def _hints(self) -> Iterator[str]:
        """A wrong guess at these would give wrong figures, so they are left to the user."""
        for name in self._take("output", re.compile(r"(^|_)(idle|busy)$"))[:1]:
            yield "# Its clock stops while this says idle, and the other cycles count as busy:"
            yield f"# idle: {{port: {name}, active: {'low' if 'busy' in name.lower() else 'high'}}}"
        if inputs := [
            each["name"]
            for (_, way), each in self._left.items()
            if way == "input" and not each["has_default"]
        ]:
            self.doubts.append(
                f"these inputs are 0 until the manifest ties them: {', '.join(inputs)}"
            )
            yield f"# tie: {_mapping(inputs, '0')}"
        if outputs := [each["name"] for (_, way), each in self._left.items() if way == "output"]:
            yield f"# Outputs that nothing reads: {', '.join(outputs)}"

    def _take(self, direction: str, pattern: re.Pattern[str] | None) -> list[str]:
        """With no pattern, the clocks."""
        keys = [
            (name, way)
            for (name, way), port in self._left.items()
            if way == direction
            and (pattern.search(name) if pattern else port["is_clock"])
            and port["width"] <= (1 if way == "input" else 64)
        ]
        return [self._left.pop(key)["name"] for key in keys]

    def _prefixes(self, direction: str, *ends: str) -> list[str]:
        names = [name for name, way in self._left if way == direction]
        found = (name.removesuffix(end) for name in names for end in ends if name.endswith(end))
        return list(dict.fromkeys(found))

    def _slave(self) -> str:
        """The protocol and prefix that account for the most ports."""
        fits = [
            (protocol, prefix, keys)
            for protocol, signals in self._protocols.items()
            for first in list(signals.values())[:1]
            for prefix in self._prefixes(first["direction"], *first["names"].split())
            if (keys := self._keys(signals, prefix))
        ]
        if not fits:
            return ""
        protocol, prefix, keys = max(fits, key=lambda each: len(each[2]))
        for key in keys:
            port = self._left.pop(key)
            if _ADDRESS.search(key[0]):
                self.window = max(
                    self.window, 1 << min(port["width"] + 2 * (protocol == "sram"), 20)
                )
        if protocol in ("sram", "wishbone"):
            self.doubts.append("say in slave.addresses whether its address counts bytes or words")
        return f"{{protocol: {protocol}{f', prefix: {prefix}' if prefix else ''}}}"

    def _keys(self, signals: Json, prefix: str) -> set[tuple[str, str]]:
        """Empty if a signal that it needs is missing."""
        keys = set()
        for signal in signals.values():
            spellings = (
                (_bare(prefix + name), signal["direction"]) for name in signal["names"].split()
            )
            if key := next((each for each in spellings if each in self._left), None):
                keys.add(key)
            elif signal["required"]:
                return set()
        return keys


def _bare(name: str) -> str:
    """As the simulator finds a port: in either case, with or without a mark of its direction."""
    return _MARK.sub("", name.lower(), count=1)


def _mapping(names: Sequence[str], value: str) -> str:
    return f"{{{', '.join(f'{name}: {value}' for name in names)}}}" if names else ""


def _one_or_all(texts: Sequence[str]) -> str:
    return f"[{', '.join(texts)}]" if len(texts) > 1 else "".join(texts)
