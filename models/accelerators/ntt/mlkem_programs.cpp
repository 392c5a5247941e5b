// ML-KEM (FIPS 203), and products in its ring. The matrix is never stored: each column's entries
// are sampled while the ones before are multiplied into the rows' sums.
#include "models/accelerators/ntt/rom.hpp"
#include "models/accelerators/schemes.hpp"

namespace pqvp::ntt {
namespace {

constexpr Slot handover = Slot::handover;
constexpr std::uint32_t seed = 32;
constexpr Coding twelve_bits{Format::plain, 12};
constexpr Coding message_bit{Format::compressed, 1};

/// sum += y times the polynomial that was decoded last.
void accumulate(RomWriter& out, Slot sum, bool fresh, bool twists = true) {
  out.add({.op = Op::pairs,
           .d = sum,
           .a = sum,
           .b = Slot::y,
           .c = handover,
           .fresh = fresh,
           .twists = twists});
}

struct Mlkem {
  RomWriter& out;
  const pqvp_scheme& scheme;
  std::uint32_t rank, eta, du, dv;

  Region message{0, seed};
  Region secret = message.then(seed);
  Region coins = secret.then(seed);
  Region s = coins.then(rank * twelve_bits.bytes());
  Region t = s.then(s.bytes);
  Region rho = t.then(seed);
  Region key_hash = rho.then(seed);
  Region z = key_hash.then(seed);
  Coding u_coding{Format::compressed, du}, v_coding{Format::compressed, dv};
  Region u = z.then(rank * u_coding.bytes());
  Region v = u.then(v_coding.bytes());
  Region ek = t.through(rho), dk = s.through(z), ciphertext = u.through(v);

  void noise(std::uint32_t width, std::uint32_t first, Index index) const {
    out.hash(PQVP_SHAKE256, {coins}, nonce(first, index, 1));
    out.sample({Format::binomial, 2 * width});
  }

  /// Draws the secret's polynomial j into y, and adds its column of the matrix to the rows.
  void column(bool transposed) const {
    noise(eta, 0, Index::j);
    out.forward(handover, Slot::y);
    out.loop(Index::i, rank, [&] {
      out.sample_matrix(rho, transposed ? Index::i : Index::j, 12);
      accumulate(out, Slot::row, /*fresh=*/transposed);
    });
  }

  void keygen() const {
    out.begin(scheme, PQVP_KEYGEN, kem_q, {2 * seed, 0, 0, ek.bytes});
    out.move(Source::port0, Sink::ram, coins);
    out.move(Source::port0, Sink::ram, z);
    out.hash(PQVP_SHA3_512, {coins}, nonce(rank, Index::none, 1));
    out.squeeze(rho);
    out.squeeze(coins);
    out.loop(Index::i, rank, [&] {
      noise(eta, rank, Index::i);
      out.forward(handover, Slot::row);
    });
    out.loop(Index::j, rank, [&] {
      column(/*transposed=*/false);
      out.pack(Slot::y, twelve_bits, s, Index::j);
    });
    out.loop(Index::i, rank, [&] { out.pack(Slot::row, twelve_bits, t, Index::i); });
    out.hash(PQVP_SHA3_256, {ek});
    out.squeeze(key_hash);
    out.finish(ek, dk);
  }

  /// Derives the secret from the message, and encrypts that.
  void encrypt(Format key_format, Sink sink) const {
    out.hash(PQVP_SHA3_512, {message, key_hash});
    out.squeeze(secret.through(coins));
    out.loop(Index::j, rank, [&] {
      column(/*transposed=*/true);
      out.unpack({key_format, 12}, t, Index::j);
      accumulate(out, Slot::last_row, /*fresh=*/true, /*twists=*/false);
    });
    out.loop(Index::i, rank, [&] {
      out.inverse(Slot::row, Slot::y);
      noise(2, rank, Index::i);
      out.add_to(handover, Slot::y);
      out.pack(handover, u_coding, u, Index::i, sink);
    });
    out.inverse(Slot::last_row, Slot::y);
    noise(2, 2 * rank, Index::none);
    out.add_to(Slot::y, handover);
    out.unpack(message_bit, message, Index::none);
    out.add_to(handover, Slot::y);
    out.pack(handover, v_coding, v, Index::none, sink);
  }

  void encaps() const {
    out.begin(scheme, PQVP_ENCAPS, kem_q, {seed, ek.bytes, 0, ciphertext.bytes});
    out.move(Source::port0, Sink::ram, message);
    out.move(Source::port1, Sink::ram, ek);
    out.hash(PQVP_SHA3_256, {ek});
    out.squeeze(key_hash);
    encrypt(Format::reduced, Sink::ram);
    out.add({.op = Op::refuse});
    out.finish(ciphertext, secret);
  }

  void decaps() const {
    out.begin(scheme, PQVP_DECAPS, kem_q, {dk.bytes, ciphertext.bytes, 0, seed});
    out.move(Source::port0, Sink::ram, dk);
    out.move(Source::port1, Sink::ram, ciphertext);
    out.loop(Index::j, rank, [&] {
      out.unpack(u_coding, u, Index::j);
      out.forward(handover, Slot::y);
      out.unpack(twelve_bits, s, Index::j);
      accumulate(out, Slot::last_row, /*fresh=*/true);
    });
    out.inverse(Slot::last_row, Slot::y);
    out.hash(PQVP_SHA3_256, {ek});
    out.squeeze(key_hash, Sink::compare);
    out.add({.op = Op::refuse});
    out.unpack(v_coding, v, Index::none);
    out.add_to(handover, Slot::y, /*subtract=*/true);
    out.pack(handover, message_bit, message, Index::none);
    encrypt(Format::plain, Sink::compare);
    out.hash(PQVP_SHAKE256, {z.through(v)});
    out.squeeze(secret, Sink::ram_if_failed);
    out.finish(secret);
  }
};

/// The sum stays in the NTT's domain, so it may be of any length.
void write_product(RomWriter& out, int small_max, bool adds, bool keeps) {
  constexpr std::uint32_t sum_tag = 1;
  constexpr Region small{0, n};
  const Region large = small.then(2 * n);
  for (std::size_t i = 0; i < pqvp_ring_count(); ++i) {
    const pqvp_ring& ring = *pqvp_ring_at(i);
    if (ring.q != kem_q || ring.small_max != small_max) continue;
    out.begin({.command = (ring.id * 0x100U) + (keeps ? 2 : 0) + (adds ? 1 : 0),
               .lengths = {small.bytes, large.bytes, 0, keeps ? 0 : large.bytes},
               .needs = adds ? sum_tag : 0,
               .leaves = sum_tag});
  }
  out.move(Source::port0, Sink::ram, small);
  out.unpack({Format::small, 8, static_cast<std::uint32_t>(small_max)}, small, Index::none);
  out.forward(handover, Slot::y);
  out.move(Source::port1, Sink::ram, large);
  out.unpack({Format::reduced, 16}, large, Index::none);
  out.add({.op = Op::refuse});
  out.forward(handover, handover);
  accumulate(out, Slot::last_row, /*fresh=*/!adds);
  if (keeps) return out.add({.op = Op::end});
  out.inverse(Slot::last_row, Slot::y);
  out.pack(Slot::y, {Format::plain, 16}, large, Index::none);
  out.finish(large);
}

}  // namespace

void write_mlkem(RomWriter& out) {
  for (const Mlkem& each : {Mlkem{out, scheme_named("mlkem512"), 2, 3, 10, 4},
                            Mlkem{out, scheme_named("mlkem768"), 3, 2, 10, 4},
                            Mlkem{out, scheme_named("mlkem1024"), 4, 2, 11, 5}}) {
    each.keygen();
    each.encaps();
    each.decaps();
  }
}

void write_products(RomWriter& out) {
  for (const int small_max : {2, 3}) {
    for (const bool adds : {false, true}) {
      for (const bool keeps : {false, true}) write_product(out, small_max, adds, keeps);
    }
  }
}

}  // namespace pqvp::ntt
