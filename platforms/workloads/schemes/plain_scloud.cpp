#include "platforms/workloads/schemes/plain_scloud.hpp"

#include <bit>
#include <utility>

#include "models/crypto/hash/aes.h"
#include "platforms/workloads/plain_sponge.hpp"
#include "platforms/workloads/schemes/plain_code.hpp"

namespace pqvp::schemes {
namespace {

using plain::bits_at;
using plain::put_bits;
using std::size_t;
using View = std::span<const std::uint8_t>;

constexpr unsigned q = 4096;
constexpr size_t q_bits = 12;
constexpr size_t seed_bytes = 32;
constexpr size_t seed_a_bytes = 16;
enum Tag : std::uint8_t { tag_a = 1, tag_s, tag_e, tag_s_prime, tag_e1_e2, tag_h, tag_k };

struct Values {
  Bytes pk, sk, ct, ss;
};

Bytes joined(std::initializer_list<View> parts) {
  Bytes all;
  for (const View part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

/// Entries wrap at 2^16, which q divides.
struct Matrix {
  size_t rows;
  size_t columns;
  plain::Entries entries = plain::Entries(rows * columns);

  std::uint16_t& at(size_t r, size_t c) { return entries[(r * columns) + c]; }
  [[nodiscard]] std::uint16_t at(size_t r, size_t c) const { return entries[(r * columns) + c]; }
};

template <typename Entry>
Matrix matrix_of(size_t rows, size_t columns, Entry entry) {
  Matrix made{rows, columns};
  for (size_t r = 0; r < rows; ++r) {
    for (size_t c = 0; c < columns; ++c) made.at(r, c) = entry(r, c);
  }
  return made;
}

/// sum + a * b
Matrix add_product(Matrix sum, const Matrix& a, const Matrix& b) {
  for (size_t r = 0; r < a.rows; ++r) {
    for (size_t k = 0; k < a.columns; ++k) {
      const unsigned factor = a.at(r, k);
      for (size_t c = 0; c < b.columns; ++c) sum.at(r, c) += factor * b.at(k, c);
    }
  }
  return sum;
}

/// sum + a * transpose(b)
Matrix add_dot_products(const Matrix& sum, const Matrix& a, const Matrix& b) {
  return matrix_of(a.rows, b.rows, [&](size_t r, size_t c) {
    std::uint16_t entry = sum.at(r, c);
    for (size_t k = 0; k < a.columns; ++k) entry += unsigned{a.at(r, k)} * b.at(c, k);
    return entry;
  });
}

/// Where the bits of a list's entry lie: its low ones, and in a split list its high ones.
struct Slot {
  size_t low, low_bits, high = 0, high_bits = 0;
};

Slot slot_of(size_t k, size_t count, size_t bits) {
  if (bits != 9 && bits != 10) return {k * bits, bits};
  const size_t extra = bits - 8;
  return {8 * k, 8, (8 * count) + ((k * extra) ^ (8 - extra)), extra};
}

Bytes packed(const Matrix& matrix, size_t bits) {
  const size_t count = matrix.entries.size();
  Bytes bytes(((count * bits) + 7) / 8);
  for (size_t k = 0; k < count; ++k) {
    const Slot slot = slot_of(k, count, bits);
    put_bits(bytes, slot.low, slot.low_bits, matrix.entries[k]);
    put_bits(bytes, slot.high, slot.high_bits, matrix.entries[k] >> 8U);
  }
  return bytes;
}

Matrix unpacked(View bytes, size_t rows, size_t columns, size_t bits) {
  return matrix_of(rows, columns, [&](size_t r, size_t c) {
    const Slot slot = slot_of((r * columns) + c, rows * columns, bits);
    return bits_at(bytes, slot.low, slot.low_bits) +
           (bits_at(bytes, slot.high, slot.high_bits) << 8U);
  });
}

unsigned compressed(unsigned entry, size_t bits, bool half_to_odd) {
  const unsigned step = q >> bits;
  const unsigned below = entry % q / step;
  const unsigned twice_the_rest = 2 * (entry % step);
  if (twice_the_rest == step && half_to_odd) return below | 1U;
  return twice_the_rest < step ? below : below + 1;
}

int binomial(View bytes, size_t plus, size_t minus, size_t eta) {
  return std::popcount(bits_at(bytes, plus, eta)) - std::popcount(bits_at(bytes, minus, eta));
}

/// How seeds become matrices, and how keys and ciphertexts are hashed.
class Profile {
 public:
  explicit Profile(const pqvp_scloud_level& of) : level(of) {}
  Profile(const Profile&) = delete;
  Profile& operator=(const Profile&) = delete;
  virtual ~Profile() = default;

  [[nodiscard]] virtual Matrix a(View seed) const = 0;
  /// A vector in each row.
  [[nodiscard]] virtual Matrix secret(Tag tag, View seed, size_t count, size_t length) const = 0;
  /// The columns from `second` on are those of E2.
  [[nodiscard]] virtual Matrix noise(Tag tag, View seed, Matrix shape, size_t second,
                                     size_t eta) const = 0;
  [[nodiscard]] virtual Bytes input_of_h(View pk) const = 0;
  [[nodiscard]] virtual Bytes input_of_k(View key, View ct) const = 0;

  [[nodiscard]] Matrix b_in(View pk) const { return unpacked(pk, level.m, level.nbar, q_bits); }
  [[nodiscard]] Matrix c1_in(View ct) const {
    return unpacked(ct, level.mbar, level.n, level.c1_bits);
  }
  [[nodiscard]] Matrix c2_in(View ct) const {
    const size_t c1_bytes = size_t{level.mbar} * level.n * level.c1_bits / 8;
    return unpacked(ct.subspan(c1_bytes), level.mbar, level.nbar, level.c2_bits);
  }

  const pqvp_scloud_level& level;
};

class Hardware final : public Profile {
 public:
  using Profile::Profile;

  [[nodiscard]] Matrix a(View seed) const override {
    return drawn(tag_a, seed, {level.m, level.n},
                 [](View fields, size_t bit) { return bits_at(fields, bit, q_bits); });
  }

  [[nodiscard]] Matrix secret(Tag tag, View seed, size_t count, size_t length) const override {
    Matrix vectors{count, length};
    std::vector<Bytes> steps;
    for (size_t lane = 0; lane < count; ++lane) {
      size_t zeros = length / 2;
      size_t ones = length / 4;
      for (size_t step = 0, left = length; left != 0; ++step) {
        if (step == steps.size()) steps.push_back(draw(tag, seed, step, 0));
        const size_t x = bits_at(steps[step], field_bits * lane, std::bit_width(left - 1));
        if (x >= left) continue;
        const int entry = x < zeros ? 0 : x < zeros + ones ? 1 : -1;
        vectors.at(lane, length - left--) = entry;
        if (entry == 0) --zeros;
        if (entry == 1) --ones;
      }
    }
    return vectors;
  }

  [[nodiscard]] Matrix noise(Tag tag, View seed, Matrix shape, size_t /*second*/,
                             size_t eta) const override {
    return drawn(tag, seed, std::move(shape),
                 [&](View fields, size_t bit) { return binomial(fields, bit, bit + 7, eta); });
  }

  [[nodiscard]] Bytes input_of_h(View pk) const override {
    return frames(tag_h, joined({pk.last(seed_a_bytes), Bytes(16)}), b_in(pk), 0);
  }

  [[nodiscard]] Bytes input_of_k(View key, View ct) const override {
    const Matrix c1 = c1_in(ct);
    const Matrix c2 = c2_in(ct);
    const Matrix both = matrix_of(level.mbar, level.n + level.nbar, [&](size_t r, size_t c) {
      return c < level.n ? c1.at(r, c) : c2.at(r, c - level.n);
    });
    return frames(tag_k, key, both, level.id == 3 ? ct.back() >> 4U : 0);
  }

 private:
  static constexpr size_t field_bits = 14;

  [[nodiscard]] Bytes draw(Tag tag, View seed, size_t i, size_t j) const {
    std::array<std::uint8_t, 6> suffix{0, 0, 0, 0, tag, static_cast<std::uint8_t>(level.id)};
    put_bits(suffix, 0, 16, i);
    put_bits(suffix, 16, 16, j);
    return PlainSponge(PQVP_SHAKE256, joined({seed, suffix})).take(64 * field_bits / 8);
  }

  /// `entry` gets a block's draw, and the first bit of a cell's field.
  template <typename Entry>
  [[nodiscard]] Matrix drawn(Tag tag, View seed, Matrix matrix, Entry entry) const {
    for (size_t top = 0; top < matrix.rows; top += 8) {
      for (size_t left = 0; left < matrix.columns; left += 8) {
        const Bytes fields = draw(tag, seed, top / 8, left / 8);
        for (size_t r = 0; r < 8 && top + r < matrix.rows; ++r) {
          for (size_t c = 0; c < 8 && left + c < matrix.columns; ++c) {
            matrix.at(top + r, left + c) = entry(fields, field_bits * ((8 * r) + c));
          }
        }
      }
    }
    return matrix;
  }

  [[nodiscard]] Bytes frames(Tag tag, View side, const Matrix& matrix, std::uint8_t filler) const {
    const std::array<std::uint8_t, 8> end{tag, static_cast<std::uint8_t>(level.id), filler};
    Bytes all;
    for (size_t top = 0; top < matrix.rows; top += 8) {
      for (size_t left = 0; left < matrix.columns; left += 8) {
        const Matrix block = matrix_of(8, 8, [&](size_t r, size_t c) {
          const bool inside = top + r < matrix.rows && left + c < matrix.columns;
          return inside ? matrix.at(top + r, left + c) : 0;
        });
        const Bytes frame = joined({side, packed(block, q_bits), end});
        all.insert(all.end(), frame.begin(), frame.end());
      }
    }
    all.pop_back();
    return all;
  }
};

class Reference final : public Profile {
 public:
  using Profile::Profile;

  [[nodiscard]] Matrix a(View seed) const override {
    const size_t blocks = size_t{level.m} * level.n / 8;
    Bytes stream(16 * blocks);
    for (size_t i = 0; i < blocks; ++i) put_bits(stream, 128 * i, 24, i);
    pqvp_aes_key key;
    pqvp_aes128_expand(&key, seed.data());
    pqvp_aes_encrypt(&key, stream.data(), stream.data(), blocks);
    return unpacked(stream, level.m, level.n, 16);
  }

  [[nodiscard]] Matrix secret(Tag tag, View seed, size_t count, size_t length) const override {
    constexpr std::array<std::array<size_t, 3>, 3> formats{
        {{28, 194, 3}, {11, 488, 1}, {51, 106, 5}}};
    const auto [bits, words, digits] = formats.at(level.id - 1);
    // At level 192 the designers' software leaves the last columns of S' empty.
    const size_t radix = level.id == 2 && tag == tag_s_prime ? level.n : length;
    PlainSponge stream(PQVP_SHAKE256, seed);
    Matrix vectors{count, length};
    const size_t weight = length / 2;
    for (size_t placed = 0; placed < count * weight;) {
      const Bytes chunk = stream.take(680);
      for (size_t k = 0; k < words; ++k) {
        std::uint64_t word = bits_at(chunk, k * bits, bits);
        std::vector<size_t> positions;
        for (; positions.size() < digits; word /= radix) positions.push_back(word % radix);
        for (const size_t position : positions) {
          if (word != 0 || placed == count * weight) break;
          std::uint16_t& entry = vectors.at(placed / weight, position);
          if (entry == 0) entry = placed++ % 2 == 0 ? 1 : -1;
        }
      }
    }
    return vectors;
  }

  [[nodiscard]] Matrix noise(Tag /*tag*/, View seed, Matrix shape, size_t second,
                             size_t eta) const override {
    const Bytes stream =
        PlainSponge(PQVP_SHAKE256, seed).take((shape.entries.size() * eta / 4) + 1);
    return matrix_of(shape.rows, shape.columns, [&](size_t r, size_t c) {
      const size_t in_second = (shape.rows * second) + (r * (shape.columns - second)) + c - second;
      const size_t bit = 2 * eta * (c < second ? (r * second) + c : in_second);
      return binomial(stream, bit, bit + eta, eta);
    });
  }

  [[nodiscard]] Bytes input_of_h(View pk) const override { return joined({pk}); }
  [[nodiscard]] Bytes input_of_k(View key, View ct) const override { return joined({key, ct}); }
};

Values make_keys(const Profile& profile, View alpha) {
  const pqvp_scloud_level& level = profile.level;
  PlainSponge seeds(PQVP_SHAKE256, alpha);
  const Bytes seed_a = seeds.take(seed_a_bytes);
  const Matrix s = profile.secret(tag_s, seeds.take(seed_bytes), level.nbar, level.n);
  const Matrix e =
      profile.noise(tag_e, seeds.take(seed_bytes), {level.m, level.nbar}, level.nbar, level.eta1);
  const Matrix b = add_dot_products(e, profile.a(seed_a), s);
  return {.pk = joined({packed(b, q_bits), seed_a}), .sk = packed(s, 2)};
}

Bytes encrypt(const Profile& profile, View pk, View message, View coins) {
  const pqvp_scloud_level& level = profile.level;
  PlainSponge seeds(PQVP_SHAKE256, coins);
  const Matrix s = profile.secret(tag_s_prime, seeds.take(seed_bytes), level.mbar, level.m);
  const Matrix e = profile.noise(tag_e1_e2, seeds.take(seed_bytes),
                                 {level.mbar, level.n + level.nbar}, level.n, level.eta2);
  const Matrix sa = add_product({level.mbar, level.n}, s, profile.a(pk.last(seed_a_bytes)));
  const Matrix sb_and_message =
      add_product({level.mbar, level.nbar, plain::encode(level, message)}, s, profile.b_in(pk));
  const Matrix c1 = matrix_of(level.mbar, level.n, [&](size_t r, size_t c) {
    return compressed(sa.at(r, c) + e.at(r, c), level.c1_bits, false);
  });
  const Matrix c2 = matrix_of(level.mbar, level.nbar, [&](size_t r, size_t c) {
    return compressed(sb_and_message.at(r, c) + e.at(r, level.n + c), level.c2_bits, true);
  });
  return joined({packed(c1, level.c1_bits), packed(c2, level.c2_bits)});
}

Bytes decrypt(const Profile& profile, View sk, View ct) {
  const pqvp_scloud_level& level = profile.level;
  Matrix s = unpacked(sk, level.nbar, level.n, 2);
  for (std::uint16_t& entry : s.entries) entry = std::array{0, 1, 0, -1}.at(entry);
  const Matrix c1_s = add_dot_products({level.mbar, level.nbar}, profile.c1_in(ct), s);
  const Matrix c2 = profile.c2_in(ct);
  const Matrix received = matrix_of(level.mbar, level.nbar, [&](size_t r, size_t c) {
    return (c2.at(r, c) * (q >> level.c2_bits) - c1_s.at(r, c) * (q >> level.c1_bits)) % q;
  });
  return plain::decode(level, received.entries);
}

Values compute(const Profile& profile, Operation operation, const Values& in,
               const std::function<Bytes(size_t)>& draw) {
  const pqvp_scloud_level& level = profile.level;
  const auto h = [&](View pk) {
    return PlainSponge(PQVP_SHA3_256, profile.input_of_h(pk)).take(seed_bytes);
  };
  const auto k = [&](View key, View ct) {
    return PlainSponge(PQVP_SHAKE256, profile.input_of_k(key, ct)).take(level.message_bytes);
  };
  const auto ciphertext_and_key = [&](View pk, View digest, View message) {
    const Bytes g = PlainSponge(PQVP_SHA3_512, joined({message, digest})).take(2 * seed_bytes);
    return std::pair(encrypt(profile, pk, message, View(g).first(seed_bytes)),
                     joined({View(g).last(seed_bytes)}));
  };
  switch (operation) {
    case PQVP_KEYGEN: {
      const Values keys = make_keys(profile, draw(seed_bytes));
      return {.pk = keys.pk, .sk = joined({keys.sk, keys.pk, h(keys.pk), draw(seed_bytes)})};
    }
    case PQVP_ENCAPS: {
      const auto [ct, key] = ciphertext_and_key(in.pk, h(in.pk), draw(level.message_bytes));
      return {.ct = ct, .ss = k(key, ct)};
    }
    case PQVP_DECAPS: {
      const View sk = in.sk;
      const auto [ct, key] = ciphertext_and_key(sk.subspan(level.pke_sk_bytes, level.pk_bytes),
                                                sk.last(2 * seed_bytes).first(seed_bytes),
                                                decrypt(profile, sk, in.ct));
      return {.ss = k(ct == in.ct ? View(key) : sk.last(seed_bytes), in.ct)};
    }
    case PQVP_PKE_KEYGEN:
      return make_keys(profile, draw(seed_bytes));
    case PQVP_PKE_ENCRYPT: {
      const Bytes message = draw(level.message_bytes);
      return {.ct = encrypt(profile, in.pk, message, draw(seed_bytes))};
    }
    default:
      return {.ss = decrypt(profile, in.sk, in.ct)};
  }
}

}  // namespace

FieldValues plain_scloud(const pqvp_scheme& scheme, Operation operation, const FieldValues& inputs,
                         const std::function<Bytes(size_t)>& draw) {
  const auto& kem = *static_cast<const pqvp_kem*>(scheme.code);
  const auto& level = *static_cast<const pqvp_scloud_level*>(kem.parameters);
  const Values in{inputs[PQVP_PK], inputs[PQVP_SK], inputs[PQVP_CT]};
  const auto [pk, sk, ct, ss] = std::string_view(kem.name).ends_with("-reference")
                                    ? compute(Reference(level), operation, in, draw)
                                    : compute(Hardware(level), operation, in, draw);
  return {Bytes{}, pk, sk, ct, ss};
}

}  // namespace pqvp::schemes
