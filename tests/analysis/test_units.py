import pytest

from pqvp.base import units


@pytest.mark.parametrize(
    ("parse", "text", "value"),
    [
        (units.parse_integer, "016", 16),
        (units.parse_integer, "0x8000_0000", 2**31),
        (units.parse_integer, "0X1B", 27),
        (units.parse_integer, "0b101", 5),
        (units.parse_integer, "1e6", 1_000_000),
        (units.parse_integer, "9007199254740993", 2**53 + 1),
        (units.parse_integer, "-3", -3),
        (units.parse_real, ".5", 0.5),
        (units.parse_real, "70 %", 0.7),
        (units.parse_size, "4 MiB", 4 * 2**20),
        (units.parse_size, "1.5kib", 1536),
        (units.parse_size, "0x1000", 4096),
        (units.parse_size, "4096 bytes", 4096),
        (units.parse_duration, "0", 0),
        (units.parse_duration, "10ms", 10**7),
        (units.parse_duration, "1.5 us", 1500),
        (units.parse_duration, "2 \N{MICRO SIGN}s", 2000),
        (units.parse_duration, "2 \N{GREEK SMALL LETTER MU}s", 2000),
        (units.parse_frequency, "333.3 MHz", 333_300_000),
        (units.parse_frequency, "250\N{NO-BREAK SPACE}MHz", 250_000_000),
    ],
)
def test_a_quantity_is_read_as_meant(parse, text, value):
    assert parse(text) == value


@pytest.mark.parametrize(
    ("parse", "text", "advice"),
    [
        (units.parse_integer, "1.5", "^$"),
        (units.parse_integer, "1,000", "no comma"),
        (units.parse_integer, "2 ns", "without a unit"),
        (units.parse_integer, "1e999999999", "limit is 41 digits"),
        (units.parse_integer, "9" * 5000, "limit is 41 digits"),
        (units.parse_real, "nan", "^$"),
        (units.parse_real, "0,5", "a point for decimals"),
        (units.parse_size, "4 MB", "write 4 MiB"),
        (units.parse_size, "64k", "write 64 KiB"),
        (units.parse_duration, "10", "add a unit"),
        (units.parse_duration, "0.5 ns", "^$"),
        (units.parse_frequency, "250e6", "as in 250 MHz"),
        (units.parse_frequency, "4 ns", "the units are Hz"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else None,
)
def test_a_doubtful_quantity_is_refused_and_not_guessed(parse, text, advice):
    with pytest.raises(units.UnitError, match=advice):
        parse(text)


def test_only_an_error_of_zero_reads_as_none():
    assert units.format_error(0) == "exact"
    assert units.format_error(-0.0123) == "-1.23%"
    assert units.format_error(0.00002) == "+0.002%"
    assert units.format_error(-3e-8) == "-0.000003%"


def test_times_that_are_compared_share_a_unit():
    assert units.format_time(1_200_000, like=990_000) == "1,200.000 µs"
