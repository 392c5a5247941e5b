"""Values that a user gives to a design's parameters and inputs."""

import re

from pqvp.base import units
from pqvp.base.errors import InputError
from pqvp.inputs.document import Scalar, spelled

IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_$]*")

_LITERAL = re.compile(
    r"""-? \d* ' s? (?: b[01_]+ | o[0-7_]+ | d[0-9_]+ | h[0-9a-f_]+ )
      | -? \d+ \. \d+ (?: e[+-]?\d+ )?
      | "[^"\\]*" """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_NEGATED = re.compile(r"-(\d*)'(s?)([bodh])(.+)", re.IGNORECASE)
_BASES = {"b": 2, "o": 8, "d": 10, "h": 16}
_MOST_DIGITS = 1000
_BOOLEANS = {"true": "1", "false": "0"}
_INT_LIMIT = 2**31


def literal(key: str, node: Scalar) -> str:
    """The value as SystemVerilog spells it. As in a platform, YAML's quotes make no difference."""
    text = node.text.strip()
    if text.isprintable() and _LITERAL.fullmatch(text):
        negated = _NEGATED.fullmatch(text)
        return _number(-_value_of(key, node, *negated.groups())) if negated else text
    if text.lower() in _BOOLEANS:
        return _BOOLEANS[text.lower()]
    if text.lower() in ("yes", "no", "on", "off"):
        raise InputError(
            f"{key} is {text}, which may be a number or a text; write 1 or 0, or '\"{text}\"'",
            node.place,
        )
    if text.isprintable() and re.fullmatch(r"""(?![-+.]?\d|['$])[^"\\]+""", text):
        return f'"{text}"'
    try:
        number = units.parse_integer(text)
    except units.UnitError:
        raise InputError(
            f"{key} is {spelled(node)}, but needs a number such as 32, 0x20, 1.5 or "
            "8'h20, or a text; to make a text of something like a number, write '\"1st\"'",
            node.place,
        ) from None
    # Unlike bits in hexadecimal, a decimal number must also keep its sign.
    in_decimal = number >= _INT_LIMIT and text.replace("_", "").isdecimal()
    return f"{_width(number)}'d{number}" if in_decimal else _number(number)


def _value_of(key: str, node: Scalar, size: str, signed: str, base: str, digits: str) -> int:
    """Of a based literal. The tools drop or refuse a minus sign before one."""
    if (size and not signed) or len(size) > 4 or len(digits) > _MOST_DIGITS:
        problem = f"{key} is {spelled(node)}, whose value depends on where it is used"
        raise InputError(f"{problem}; write it as a plain number", node.place)
    value = int(digits.replace("_", "") or "0", _BASES[base.lower()])
    bits = int(size or 0) or (32 if value < 2**32 else value.bit_length() + 1)
    if signed and value.bit_length() >= bits:
        value = (value + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)
    return value


def _number(number: int) -> str:
    if -_INT_LIMIT <= number < _INT_LIMIT:
        return str(number)
    bits = _width(number)
    return f"{bits}'{'s' if number < 0 else ''}h{number % 2**bits:x}"


def _width(number: int) -> int:
    """The bits that hold it, in whole words: a literal with no size has only 32."""
    return -(-(number.bit_length() + (number < 0)) // 32) * 32


def bits(key: str, node: Scalar) -> int:
    """A whole number from 0 on, in any of `literal`'s spellings."""
    text = literal(key, node)
    if text.isdecimal():
        return int(text)
    if based := _NEGATED.fullmatch(f"-{text}"):
        size, _, base, digits = based.groups()
        value = _value_of(key, node, "", "", base, digits)
        if not size or (len(size) <= 4 and value.bit_length() <= int(size)):
            return value
    raise InputError(
        f"{key} is {spelled(node)}, but needs its bits as a number such as 1, 0xFF or 8'hFF",
        node.place,
    )
