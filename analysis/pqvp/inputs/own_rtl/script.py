"""Register scripts, which the `registers` workload follows."""

from collections.abc import Callable
from pathlib import Path

from pqvp.base.catalogue import Json
from pqvp.base.errors import InputError, shown, way_out
from pqvp.inputs.document import Items, Node, Scalar, Table, is_blank, is_null, spelled
from pqvp.inputs.own_rtl.fields import Fields, Resolved, integer, number_kind, read_root, scalars

_ALL_BITS = 2**32 - 1
_DEFAULT_TIMEOUT_NS = 10**6
_EXAMPLE = "- write: {offset: 0x10, value: 1}"

_WORD = number_kind("integer", "a whole number from 0 to 0xFFFF_FFFF", 0, _ALL_BITS)
_BYTE = number_kind("integer", "a whole number from 0 to 0xFF", 0, 0xFF)
_MASK = number_kind("integer", "a whole number from 1 to 0xFFFF_FFFF", 1, _ALL_BITS)
_SIZE = number_kind("size", "", 1, 2**30)
_TIME = number_kind("duration", "", 1, 1000 * 10**9)


def read_script(path: Path) -> Resolved:
    root = read_root(path, "a script", ("steps",), "steps: [read: {offset: 0}]")
    steps = root.node("steps")
    if not isinstance(steps, Items) or not steps.items:
        found = "empty" if isinstance(steps, Items) else spelled(steps)
        raise InputError(f"steps is {found}, but needs lines such as `{_EXAMPLE}`", steps.place)
    return Resolved({"steps": [_step(node) for node in steps.items]})


def _step(node: Node) -> Json:
    if isinstance(node, Scalar) and node.text in _STEPS:
        node = Table({node.text: Scalar("", node.place)}, node.place)
    if not isinstance(node, Table) or not node.entries:
        raise InputError(f"a step is {spelled(node)}; write it as `{_EXAMPLE}`", node.place)
    (name, arguments), *others = node.entries.items()
    if name not in _STEPS:
        raise InputError(f"{shown(name)} is not a step{way_out(name, _STEPS, 'steps')}", node.place)
    if others:
        other, value = others[0]
        fix = "start it with a dash" if other in _STEPS else f"indent it further than {name}"
        raise InputError(f"{shown(other)} stands beside {name} in one step; {fix}", value.place)
    # The file's name alone, so that a result does not depend on the current folder.
    return {"op": name, "place": Path(node.place.label).name} | _STEPS[name](arguments)


def _write(node: Node) -> Json:
    step = Fields(node, "write", ("offset", "value"), "write: {offset: 0x10, value: 1}")
    return {"offset": _offset(step), "value": step.integer("value", _WORD)}


def _read(node: Node) -> Json:
    step = Fields(node, "read", ("offset", "expect", "mask"), "read: {offset: 0x10, expect: 1}")
    mask = step.integer("mask", _MASK, _ALL_BITS)
    expect = _expected(step, "expect", mask) if "expect" in step else None
    return {"offset": _offset(step), "mask": mask, "expect": expect}


def _poll(node: Node) -> Json:
    keys = ("offset", "until", "mask", "timeout")
    step = Fields(node, "poll", keys, "poll: {offset: 0x4, until: 1, mask: 1, timeout: 1 ms}")
    mask = step.integer("mask", _MASK, _ALL_BITS)
    return {
        "offset": _offset(step),
        "mask": mask,
        "expect": _expected(step, "until", mask),
        "timeout_ns": step.integer("timeout", _TIME, _DEFAULT_TIMEOUT_NS),
    }


def _wait_irq(node: Node) -> Json:
    if is_blank(node) or is_null(node):
        node = Table({}, node.place)
    step = Fields(node, "wait_irq", ("timeout",), "wait_irq: {timeout: 1 ms}")
    return {"timeout_ns": step.integer("timeout", _TIME, _DEFAULT_TIMEOUT_NS)}


def _wait(node: Node) -> Json:
    return {"ns": integer(node, "wait", _TIME)}


def _memory(name: str, node: Node) -> Json:
    keys = ("address", "bytes", "words", "value", "size")
    step = Fields(node, name, keys, f"{name}: {{address: 0x8000_0000, value: 0xFF, size: 64}}")
    address = step.integer("address", _WORD)
    forms = [key for key in ("bytes", "words", "value") if key in step]
    if len(forms) != 1 or ("size" in step and forms != ["value"]):
        raise InputError(
            f"{name} needs one of `bytes: [1, 2]`, `words: [1, 2]` and `value: 0xFF, size: 64`",
            step.place,
        )
    (form,) = forms
    if form == "value":
        pattern, repeat = bytes([step.integer("value", _BYTE)]), step.integer("size", _SIZE)
    else:
        kind, width = (_BYTE, 1) if form == "bytes" else (_WORD, 4)
        items = scalars(step.node(form), form)
        values = (integer(item, f"an item of {name}.{form}", kind) for item in items)
        pattern, repeat = b"".join(value.to_bytes(width, "little") for value in values), 1
    if not pattern:
        raise InputError(f"{name}.{form} is empty; give it values", step.place)
    if address + len(pattern) * repeat > 2**32:
        raise InputError(f"{name} runs past the last address, 0xFFFF_FFFF", step.place)
    return {"address": address, "hex": pattern.hex(), "repeat": repeat}


def _offset(step: Fields) -> int:
    offset = step.integer("offset", _WORD)
    if offset % 4:
        raise InputError(
            f"offset is {spelled(step.node('offset'))}, but a 32-bit register needs a multiple "
            "of 4; an offset counts bytes, and hexadecimal starts with 0x",
            step.node("offset").place,
        )
    return offset


def _expected(step: Fields, key: str, mask: int) -> int:
    value = step.integer(key, _WORD)
    if value & ~mask:
        raise InputError(
            f"{key} is {value:#x}, which has bits outside the mask {mask:#x} and so can never be "
            "met; change one of them",
            step.node(key).place,
        )
    return value


_STEPS: dict[str, Callable[[Node], Json]] = {
    "write": _write,
    "read": _read,
    "poll": _poll,
    "wait_irq": _wait_irq,
    "wait": _wait,
    "fill": lambda node: _memory("fill", node),
    "check": lambda node: _memory("check", node),
}
