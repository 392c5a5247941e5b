"""Seeded expressions of numeric_std, against the same in Python's integers."""

import operator
import random
from dataclasses import dataclass

import pytest
from tests.user_rtl.designs import write_vhdl, writes

EXPRESSIONS = 120
OPERANDS = 8
WIDEST = 64
COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "/=": operator.ne,
}


def wrap(value, bits, signed):
    half = 2 ** (bits - 1) if signed else 0
    return (value + half) % 2**bits - half


def towards_zero(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


@dataclass(frozen=True)
class Term:
    text: str
    bits: int
    value: object
    """A function of the two input words."""


class Generator:
    """All terms of one expression are signed, or all are unsigned."""

    def __init__(self, rng, signed):
        self.rng, self.signed = rng, signed
        self.kind = "signed" if signed else "unsigned"

    def term(self, text, bits, value):
        return Term(text, bits, lambda words: wrap(value(words), bits, self.signed))

    def draw(self, depth):
        if depth == 0:
            return self.rng.choice([self.slice, self.slice, self.slice, self.constant])()
        kinds = [self.binary, self.binary, self.with_integer, self.division, self.shift]
        kinds += [self.resized, self.comparison, *([self.negated] if self.signed else [])]
        made = self.rng.choice(kinds)(self.draw(depth - 1), self.draw(self.rng.randrange(depth)))
        return made if made.bits <= WIDEST else self.resized(made, made)

    def slice(self):
        word, bits = self.rng.randrange(2), self.rng.randint(2, 32)
        low = self.rng.randint(0, 32 - bits)
        text = f"{self.kind}(x({word})({low + bits - 1} downto {low}))"
        return self.term(text, bits, lambda words: words[word] >> low)

    def constant(self):
        bits = self.rng.randint(2, 48)
        number = self.rng.getrandbits(bits)
        return self.term(f'{self.kind}\'("{number:0{bits}b}")', bits, lambda _: number)

    def integer(self, bits):
        return wrap(self.rng.getrandbits(30), min(bits, 30), self.signed)

    def binary(self, a, b):
        sign, do = self.rng.choice([("+", operator.add), ("-", operator.sub), ("*", operator.mul)])
        bits = a.bits + b.bits if sign == "*" else max(a.bits, b.bits)
        return self.term(f"({a.text} {sign} {b.text})", bits, lambda w: do(a.value(w), b.value(w)))

    def with_integer(self, a, _):
        number = self.integer(a.bits)
        return self.binary(a, Term(f"({number})", a.bits, lambda _: number))

    def division(self, a, b):
        odd = self.term(
            f"({b.text} or to_{self.kind}(1, {b.bits}))", b.bits, lambda w: b.value(w) | 1
        )
        sign, bits, do = self.rng.choice(
            [
                ("/", a.bits, towards_zero),
                ("rem", b.bits, lambda x, y: x - y * towards_zero(x, y)),
                ("mod", b.bits, operator.mod),
            ]
        )
        return self.term(
            f"({a.text} {sign} {odd.text})", bits, lambda w: do(a.value(w), odd.value(w))
        )

    def shift(self, a, _):
        way, do = self.rng.choice([("left", operator.lshift), ("right", operator.rshift)])
        text = f"shift_{way}({a.text}, to_integer(unsigned(x(1)(3 downto 0))))"
        return self.term(text, a.bits, lambda w: do(a.value(w), w[1] & 15))

    def resized(self, a, _):
        """A signed number keeps its sign, and loses the bits below that."""
        bits = self.rng.randint(2, WIDEST)

        def value(words):
            number = a.value(words)
            return (
                number % 2 ** (bits - 1) - (number < 0) * 2 ** (bits - 1) if self.signed else number
            )

        return self.term(f"resize({a.text}, {bits})", bits, value)

    def negated(self, a, _):
        word, do = self.rng.choice([("-", operator.neg), ("abs", abs)])
        return self.term(f"({word} {a.text})", a.bits, lambda w: do(a.value(w)))

    def comparison(self, a, b):
        sign, do = self.rng.choice(list(COMPARISONS.items()))
        if self.rng.random() < 0.5:
            number = self.integer(a.bits + 2)
            b = Term(f"({number})", 0, lambda _: number)
        text = f"to_{self.kind}(boolean'pos({a.text} {sign} {b.text}), 2)"
        return self.term(text, 2, lambda w: int(do(a.value(w), b.value(w))))


@pytest.mark.parametrize(
    "seed", [1, *(pytest.param(n, marks=pytest.mark.full) for n in range(2, 21))]
)
def test_every_draw_agrees_with_python(project, seed):
    rng = random.Random(seed)
    terms = [Generator(rng, n % 2 == 0).draw(rng.randint(1, 3)) for n in range(EXPRESSIONS)]
    assignments = "\n".join(
        f"y({n}) <= std_logic_vector(resize({term.text}, 64));" for n, term in enumerate(terms)
    )
    body = f"""type words is array (0 to 1) of std_logic_vector(31 downto 0);
      type results is array (0 to 511) of std_logic_vector(63 downto 0);
      signal x : words := (others => (others => '0')); signal y : results;
    begin
      process (clk) begin
        if rising_edge(clk) and (psel and penable and pwrite) = '1' then
          x(to_integer(paddr(2 downto 2))) <= pwdata;
        end if;
      end process;
      {assignments}
      prdata <= y(to_integer(paddr(11 downto 3)))(63 downto 32) when paddr(2) = '1'
        else y(to_integer(paddr(11 downto 3)))(31 downto 0);"""
    write_vhdl(project, body)
    drawn = [(rng.getrandbits(32), rng.getrandbits(32)) for _ in range(OPERANDS - 2)]
    steps, expected = [], []
    for words in [(2**31, 2**32 - 1), (2**32 - 1, 2**31), *drawn]:
        steps += [*writes(*words), *(f"read: {{offset: {4 * n}}}" for n in range(2 * len(terms)))]
        expected += [(term.text, words, term.value(words) % 2**64) for term in terms]
    halves = [
        int(line.split()[-1], 16) for line in project.run("top", steps).result["workload"]["reads"]
    ]
    got = [high << 32 | low for low, high in zip(halves[::2], halves[1::2], strict=True)]
    assert [each for each, value in zip(expected, got, strict=True) if each[2] != value] == []
