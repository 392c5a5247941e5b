"""Byte strings as vector files write them."""

import re

from pqvp.base.errors import InputError, Place

NOT_HEX = re.compile(r"[^0-9A-Fa-f]")


def bytes_of(text: str, subject: str, place: Place) -> bytes:
    digits = digits_of(text, subject, place)
    if len(digits) % 2:
        raise InputError(f"{subject} has {len(digits)} digits; give two for each byte", place)
    return bytes.fromhex(digits)


def digits_of(text: str, subject: str, place: Place) -> str:
    """Spaces do not matter. `subject` names the value in a message."""
    digits = "".join(text.split())
    if stray := NOT_HEX.search(digits):
        raise InputError(
            f"{subject} has {stray[0]!r} in byte {stray.start() // 2}, "
            "which is no hexadecimal digit; write only the digits, with no 0x, quotes or commas",
            place,
        )
    return digits
