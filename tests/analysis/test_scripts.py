"""Register scripts: what they resolve to, and how a mistake is reported."""

import pytest

from pqvp.base.errors import InputError
from pqvp.inputs.own_rtl.script import read_script

ALL = 0xFFFF_FFFF


@pytest.fixture
def read(platform):
    return lambda step: read_script(platform(f"steps:\n  - wait: 1 ns\n  - {step}\n", "s.yaml"))


@pytest.mark.parametrize(
    ("step", "resolved"),
    [
        ("write: {offset: 016, value: 0x8000_0000}", {"offset": 16, "value": 2**31}),
        ("read: {offset: 4}", {"offset": 4, "mask": ALL, "expect": None}),
        ("read: {offset: 4, expect: 0, mask: 0xF0}", {"offset": 4, "mask": 240, "expect": 0}),
        (
            "poll: {offset: 0, until: 1, timeout: 2 us}",
            {"offset": 0, "mask": ALL, "expect": 1, "timeout_ns": 2000},
        ),
        ("wait_irq", {"timeout_ns": 10**6}),
        ("wait: 1.5 us", {"ns": 1500}),
        ("fill: {address: 8, bytes: [1, 0xAB]}", {"address": 8, "hex": "01ab", "repeat": 1}),
        ("check: {address: 8, words: [0x102]}", {"address": 8, "hex": "02010000", "repeat": 1}),
        ("fill: {address: 8, value: 0, size: 1 KiB}", {"address": 8, "hex": "00", "repeat": 1024}),
    ],
)
def test_a_step_resolves_with_its_place(read, step, resolved):
    named = {"op": step.partition(":")[0], "place": "s.yaml:3"}
    assert read(step).data["steps"][1] == named | resolved


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("wirte: {offset: 0, value: 1}", "did you mean write?"),
        ("write: {offset: 0}", "write has no value"),
        ("write: {offset: 10, value: 1}", "needs a multiple of 4"),
        ("write: {offset: 0, value: 0x1_0000_0000}", "from 0 to 0xFFFF_FFFF"),
        ("write: {offset: 0, value: 1,000}", "write numbers without one"),
        ("read: {offset: 0, expected: 1}", "did you mean expect?"),
        ("read: {offset: 0, expect: }", "give a value"),
        ("read: {offset: 0, expect: 2, mask: 1}", "outside the mask"),
        ("read: {offset: 0, expect: 0, mask: 0}", "from 1 to"),
        ("{read: {offset: 0}, wait: 1 ns}", "start it with a dash"),
        ("wait: 100", "add a unit"),
        ("fill: {address: 0, bytes: [256]}", "from 0 to 0xFF"),
        ("fill: {address: 0, bytes: [1], words: [1]}", "needs one of"),
        ("check: {address: 0, words: []}", "is empty"),
        ("check: {address: 0, value: 1}", "check has no size"),
        ("check: {address: 0xFFFF_FFFF, words: [1]}", "past the last address"),
    ],
)
def test_a_mistake_is_given_with_its_line_and_fix(read, step, words):
    with pytest.raises(InputError, match=r"s\.yaml:3: ") as error:
        read(step)
    assert words in str(error.value)


@pytest.mark.parametrize("text", ["", "steps:\n", "steps: []\n", "- wait: 1 ns\n"])
def test_a_script_with_no_steps_is_refused(platform, text):
    with pytest.raises(InputError, match="such as"):
        read_script(platform(text))
