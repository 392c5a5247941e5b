"""The NTT coprocessor's arithmetic at RTL, on values that whole operations seldom reach."""

import subprocess
from pathlib import Path

import pytest

RTL = Path(__file__).parents[2] / "rtl-bridge/rtl/ntt"

# It prints how many values it tried, and how many of them were wrong.
BENCH = """
module bench;
  import pqvp_ntt_pkg::*;
  localparam longint Q = DsaQ;
  logic clk = 0, setup = 0, mark, dsa, inverse, fails;
  instruction_t how = '0;
  coefficient_t x, v, w, first, second;
  logic [19:0] field;
  longint tried = 0, wrong = 0;

  pqvp_ntt_encoder #(1) encoder (.clk_i(clk), .setup_i(setup), .enable_i(1), .how_i(how),
      .coefficients_i(x), .marks_i(mark), .fields_o(field), .fails_o(fails));
  pqvp_ntt_butterfly butterfly (clk, 1, dsa, inverse, x, v, w, first, second);

  task tick(int count);
    repeat (count) begin #1 clk = 1; #1 clk = 0; end
  endtask

  task check(bit holds);
    tried++;
    wrong += !holds;
  endtask

  task encode(format_e format, int bits, int value, int limit);
    {how.format, how.bits, how.value, how.limit} = {format, 5'(bits), 20'(value), 8'(limit)};
    setup = 1; tick(1); setup = 0; tick(4);
  endtask

  function longint centred(longint a, longint m);
    return a % m > m / 2 ? a % m - m : a % m;
  endfunction

  initial begin
    longint r, low, high, gamma, parts, q;
    for (r = 0; r < Q; r++) begin
      x = r;
      if (r < KemQ) for (int d = 1; d < 12; d++) begin
        encode(Compressed, d, 0, 0);
        check(field == ((r << d + 1) + KemQ) / (2 * KemQ) % (1 << d));
      end
      encode(Top, 10, 0, 0);
      check(field == (r - centred(r, 8192)) / 8192);
      for (parts = 16; parts <= 44; parts += 28) begin
        gamma = (Q - 1) / parts / 2;
        low = centred(r, 2 * gamma);
        high = (r - low) / (2 * gamma);
        if (high == parts) begin high = 0; low--; end
        mark = r[0] ^ r[1];
        encode(Hinted, 6, gamma, 0);
        check(field == (high + parts + (!mark ? 0 : low > 0 ? 1 : -1)) % parts);
        encode(Low, 0, gamma, 79);
        check(fails == (low >= gamma - 78 || -low >= gamma - 78));
      end
    end
    for (r = 0; r < 4000000; r++) begin
      {dsa, inverse} = r;
      q = dsa ? Q : KemQ;
      // Half of the operands lie near the ends of their range.
      x = r[2] ? (q - 8 + $urandom % 16) % q : $urandom % q;
      v = r[3] ? (q - 8 + $urandom % 16) % q : $urandom % q;
      w = r[4] ? (q - 8 + $urandom % 16) % q : $urandom % q;
      tick(5);
      check(first < q && second < q);
      if (inverse) check(2 * first % q == (x + v) % q && 2 * second % q == (q + v - x) * w % q);
      else check(first == (x + q + v * w) % q && (second + q + v * w) % q == x);
    end
    $display("%0d %0d", tried, wrong);
    $finish;
  end
endmodule
"""


@pytest.mark.full
def test_rounding_is_the_standards_for_every_coefficient_and_butterflies_are_exact(tmp_path):
    (tmp_path / "bench.sv").write_text(BENCH)
    options = ("--binary", "-Wno-fatal", "-Wno-lint", "--top", "bench", "-y", RTL)
    command = ("verilator", *options, RTL / "pqvp_ntt_pkg.sv", "bench.sv")
    subprocess.run(command, cwd=tmp_path, check=True)
    tried, wrong = subprocess.check_output(tmp_path / "obj_dir/Vbench", text=True).split()[:2]
    assert (int(tried), int(wrong)) == (5 * 8380417 + 11 * 3329 + 8_000_000, 0)
