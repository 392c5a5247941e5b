// ML-DSA (FIPS 204). To keep the RAM small, each round of signing samples the matrix again, and
// transforms the secret vectors again.
#include "models/accelerators/ntt/rom.hpp"
#include "models/accelerators/schemes.hpp"
#include "models/crypto/mldsa/mldsa.h"

namespace pqvp::ntt {
namespace {

struct Mldsa {
  static constexpr Slot handover = Slot::handover;
  static constexpr Slot challenge = Slot::twin;
  static constexpr Coding t1_coding{Format::top, 10};
  static constexpr Coding t0_coding{Format::offset, 13, 1U << 12U};

  RomWriter& out;
  const pqvp_scheme& scheme;
  std::uint32_t rows, columns, eta, tau, omega, gamma1_bits, gamma2, commitment_bytes;

  std::uint32_t margin = (tau * eta) + 1;  ///< beta + 1, since the bounds are strict
  Coding s_coding{Format::offset, eta == 2 ? 3U : 4U, eta};
  Coding y_coding{Format::offset, gamma1_bits + 1, 1U << gamma1_bits};
  Coding z_coding{Format::offset, y_coding.bits, y_coding.value, margin};
  std::uint32_t w1_bits = gamma2 == (dsa_q - 1) / 88 ? 6 : 4;
  std::uint32_t w1_bytes = rows * w1_bits * n / 8;

  Region random{0, 32};
  Region mu = random.then(64);
  Region seed = mu.then(64);
  // The secret key.
  Region rho = seed.then(32);
  Region key = rho.then(32);
  Region tr = key.then(64);
  Region s1 = tr.then(columns * s_coding.bytes());
  Region s2 = s1.then(rows * s_coding.bytes());
  Region t0 = s2.then(rows * t0_coding.bytes());
  Region sk = rho.through(t0);
  // The signature.
  Region commitment = t0.then(commitment_bytes);
  Region z = commitment.then(columns * z_coding.bytes());
  Region hints = z.then(omega + rows);
  Region signature = commitment.through(hints);
  std::uint32_t pk_bytes = rho.bytes + (rows * t1_coding.bytes());

  /// Adds column j of the matrix, times the polynomial that was decoded last, to the rows.
  void column() const {
    out.forward(handover, Slot::y);
    out.loop(Index::i, rows, [&] {
      out.sample_matrix(rho, Index::j, 24);
      out.add({.op = Op::pointwise,
               .d = Slot::row,
               .a = Slot::row,
               .b = Slot::y,
               .c = handover,
               .fresh = true});
    });
  }

  void sample_secret(std::uint32_t first, Index index, Region vector) const {
    out.hash(PQVP_SHAKE256, {seed}, nonce(first, index, 2));
    out.sample({Format::bounded, 4, eta});
    out.pack(handover, s_coding, vector, index);
  }

  void keygen() const {
    const Region pk = t0.then(pk_bytes);
    out.begin(scheme, PQVP_KEYGEN, dsa_q, {random.bytes, 0, 0, pk.bytes});
    out.move(Source::port0, Sink::ram, random);
    out.hash(PQVP_SHAKE256, {random}, nonce(rows | columns << 8U, Index::none, 2));
    for (const Region& part : {rho, seed, key}) out.squeeze(part);
    out.copy(rho, pk);
    out.loop(Index::j, columns, [&] {
      sample_secret(0, Index::j, s1);
      column();
    });
    out.loop(Index::i, rows, [&] {
      out.inverse(Slot::row, Slot::y);
      sample_secret(columns, Index::i, s2);
      out.add_to(handover, Slot::y);
      out.pack(handover, t1_coding, {pk.at + rho.bytes}, Index::i);
      out.pack(handover, {Format::bottom, t0_coding.bits, t0_coding.value}, t0, Index::i);
    });
    out.hash(PQVP_SHAKE256, {pk});
    out.squeeze(tr);
    out.finish(pk, sk);
  }

  /// The entries for a message and for mu, which both go on with what is written next.
  void begin_both(unsigned operation, std::array<std::uint32_t, stream_count> lengths,
                  std::size_t stream, const std::function<void()>& load,
                  const std::function<Region()>& key_hash) const {
    const auto port = static_cast<Source>(static_cast<std::size_t>(Source::port0) + stream);
    lengths.at(stream) = mu.bytes;
    out.begin(scheme, operation == PQVP_SIGN ? PQVP_SIGN_MU : PQVP_VERIFY_MU, dsa_q, lengths);
    load();
    out.move(port, Sink::ram, mu);
    const std::uint32_t jump = out.here();
    out.add({.op = Op::jump});

    lengths.at(stream) = Entry::any_length;
    out.begin(scheme, operation, dsa_q, lengths);
    load();
    out.hash(PQVP_SHAKE256, {key_hash()}, {.source = port});
    out.squeeze(mu);
    out.rom.instructions[jump].to = out.here();
  }

  void sample_challenge() const {
    out.hash(PQVP_SHAKE256, {commitment});
    out.add({.op = Op::ball, .source = Source::sponge, .fresh = true, .limit = tau});
    out.sample({Format::small, 2, 1}, Source::marks);
    out.forward(handover, challenge);
  }

  void sample_mask() const {
    out.hash(PQVP_SHAKE256, {seed}, nonce(0, Index::j, 2));
    out.sample(y_coding);
  }

  /// Of the polynomial that was transformed last.
  void times_challenge(Slot to) const {
    out.add({.op = Op::pointwise, .d = handover, .b = handover, .c = challenge});
    out.inverse(handover, to);
  }

  void transform(Coding coding, Region vector, Index index) const {
    out.unpack(coding, vector, index);
    out.forward(handover, handover);
  }

  void hints_at(Op op, std::uint32_t row, Index index) const {
    const std::uint32_t word = hints.at / word_bytes;
    const bool reads = op == Op::read_hints;
    out.add({.op = op,
             .source = reads ? Source::ram : Source::zero,
             .index = index,
             .fresh = reads,
             .from = reads ? word : 0,
             .to = reads ? 0 : word,
             .bytes = hints.bytes,
             .value = omega + row,
             .limit = omega});
  }

  void round() const {
    const Instruction retry{.op = Op::retry,
                            .to = out.here(),
                            .value = PQVP_MLDSA_MOST_ROUNDS * columns,
                            .limit = columns};
    const Region w1 = commitment.then(w1_bytes);
    out.loop(Index::j, columns, [&] {
      sample_mask();
      column();
    });
    out.loop(Index::i, rows, [&] {
      out.inverse(Slot::row, Slot::row);
      out.pack(Slot::row, {Format::high, w1_bits, gamma2}, w1, Index::i);
    });
    out.hash(PQVP_SHAKE256, {mu, w1});
    out.squeeze(commitment);
    sample_challenge();
    out.loop(Index::i, rows, [&] {
      transform(s_coding, s2, Index::i);
      times_challenge(handover);
      out.add_to(Slot::row, handover, /*subtract=*/true);
      out.inspect(Slot::row, {Format::low, 0, gamma2, margin});
      out.add(retry);
    });
    out.loop(Index::j, columns, [&] {
      transform(s_coding, s1, Index::j);
      times_challenge(Slot::y);
      sample_mask();
      out.add_to(handover, Slot::y);
      out.pack(handover, z_coding, z, Index::j);
      out.add(retry);
    });
    // A hint is where c t0 changes the high part. It moves that by one at most, and so its parity.
    out.move(Source::zero, Sink::ram, hints);
    out.loop(Index::i, rows, [&] {
      transform(t0_coding, t0, Index::i);
      out.inspect(Slot::row, {Format::parity, 0, gamma2}, /*fresh=*/true);
      times_challenge(handover);
      out.add_to(Slot::row, handover);
      out.inspect(handover, {Format::offset, 0, gamma2, 1});
      out.inspect(Slot::row, {Format::parity, 0, gamma2});
      hints_at(Op::write_hints, 0, Index::i);
    });
    out.add(retry);
  }

  void sign() const {
    const auto load = [&] {
      out.move(Source::port0, Sink::ram, random);
      out.move(Source::port1, Sink::ram, sk);
    };
    begin_both(PQVP_SIGN, {random.bytes, sk.bytes, 0, signature.bytes}, 2, load,
               [&] { return tr; });
    out.loop(Index::j, columns + rows, [&] { out.unpack(s_coding, s1.through(s2), Index::j); });
    out.add({.op = Op::refuse});
    out.hash(PQVP_SHAKE256, {key, random.through(mu)});
    out.squeeze(seed);
    round();
    out.finish(signature);
  }

  void verify() const {
    const Region pk{rho.at, pk_bytes};
    const Region w1 = pk.then(w1_bytes);
    const auto load = [&] {
      out.move(Source::port0, Sink::ram, pk);
      out.move(Source::port2, Sink::ram, signature);
    };
    begin_both(PQVP_VERIFY, {pk.bytes, 0, signature.bytes, 1}, 1, load, [&] {
      out.hash(PQVP_SHAKE256, {pk});
      out.squeeze(seed);
      return seed;
    });
    sample_challenge();
    hints_at(Op::read_hints, 0, Index::none);
    out.loop(Index::j, columns, [&] {
      out.unpack(z_coding, z, Index::j);
      column();
    });
    out.loop(Index::i, rows, [&] {
      transform(t1_coding, rho.then(0), Index::i);
      hints_at(Op::read_hints, 1, Index::i);
      out.add({.op = Op::pointwise,
               .d = Slot::row,
               .a = Slot::row,
               .b = handover,
               .c = challenge,
               .subtract = true});
      out.inverse(Slot::row, Slot::y);
      out.pack(Slot::y, {Format::hinted, w1_bits, gamma2}, w1, Index::i);
    });
    out.hash(PQVP_SHAKE256, {mu, w1});
    out.squeeze(commitment, Sink::compare);
    out.move(Source::verdict, Sink::port, {0, 1});
    out.add({.op = Op::end});
  }
};

}  // namespace

void write_mldsa(RomWriter& out) {
  constexpr std::uint32_t narrow = (dsa_q - 1) / 88;
  constexpr std::uint32_t wide = (dsa_q - 1) / 32;
  for (const Mldsa& each : {Mldsa{out, scheme_named("mldsa44"), 4, 4, 2, 39, 80, 17, narrow, 32},
                            Mldsa{out, scheme_named("mldsa65"), 6, 5, 4, 49, 55, 19, wide, 48},
                            Mldsa{out, scheme_named("mldsa87"), 8, 7, 2, 60, 75, 19, wide, 64}}) {
    each.keygen();
    each.sign();
    each.verify();
  }
}

}  // namespace pqvp::ntt
