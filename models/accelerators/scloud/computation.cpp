#include "models/accelerators/scloud/computation.hpp"

namespace pqvp::scloud {
namespace {

/// Of pqvp_scloud_hashf. Every micro-operation travels beside them, whether it draws or not.
constexpr std::int64_t keccak_stages = 4;
/// The cycle in which a stage's result goes from a pipeline's last register to where it is kept.
constexpr std::int64_t write_back = 1;
/// A hash must wait for its first block to come out of the RAM.
constexpr std::int64_t ram_read = 1;
/// The cycle in which the control unit sees that the sampler's counters are all zero.
constexpr std::int64_t sampler_done = 1;

// The message function.
constexpr std::int64_t butterflies = 4;                  ///< layers of BW32's tensor product
constexpr std::int64_t labelling = 1 + butterflies + 1;  ///< with a load before, a store after
constexpr std::int64_t edc = 2;                          ///< the candidates; then their distances
constexpr std::int64_t bdd4 = 1 + edc;                   ///< the rounders come first
constexpr std::int64_t bdd8 = (2 * bdd4) + edc;          ///< unfolded: two pairs of decoders
/// pqvp_scloud_bdd_fold loads a target, and runs the next smaller decoder four times.
constexpr std::int64_t folded(std::int64_t half) { return 1 + (4 * half) + edc; }
constexpr std::int64_t bdd32 = folded(folded(bdd8));

/// A product of `vectors` ternary vectors and `lines` rows or columns of a large matrix.
struct Product {
  std::int64_t vectors;
  std::int64_t lines;
  std::int64_t length;   ///< of a vector, and of a line
  std::int64_t addends;  ///< that each block of the result gets, one a cycle
};

std::int64_t blocks(std::int64_t entries) { return (entries + block_side - 1) / block_side; }

class Control {
 public:
  Control(const Level& level, std::uint32_t multipliers, std::uint32_t draws)
      : level_(level), multipliers_(multipliers), draws_(draws) {}

  void generate() {
    hash_seed();
    sample(level_.nbar, level_.n);
    const Product as{level_.nbar, level_.m, level_.n, 1};
    count(permutations, multiply(as));
    add_noise(as);
    count(ram_b_writes, result_words(as));
    spend(keccak_stages + write_back);
  }

  /// `c1` says what is done with the result: it is written, or read and compared.
  void encrypt(Event c1) {
    hash_seed();
    sample(level_.mbar, level_.m);
    count(encoder_cycles, labelling * level_.groups);  // beside the sampler
    const Product sb{level_.mbar, level_.nbar, level_.m, 2};
    multiply(sb);
    count(ram_b_reads, operand_words(sb));
    add_noise(sb);
    const Product sa{level_.mbar, level_.n, level_.m, 1};
    count(permutations, multiply(sa));
    add_noise(sa);
    count(c1, result_words(sa));
    spend(keccak_stages + write_back);
  }

  void decrypt() {
    const Product cs{level_.nbar, level_.mbar, level_.n, 1};
    multiply(cs);
    count(ram_c_reads, operand_words(cs));
    spend(keccak_stages + write_back);
    const std::int64_t decoding = (bdd32 + labelling) * level_.groups;
    count(decoder_cycles, decoding);
    spend(decoding);
  }

  /// F or G.
  void hash_seed() { absorb(1); }

  void hash_key() {
    spend(ram_read);
    count(ram_b_reads, blocks(level_.m) * level_.nbar);
    absorb(blocks(level_.m) * blocks(level_.nbar));
  }

  void hash_ciphertext() {
    spend(ram_read);
    count(ram_c_reads, blocks(level_.n) * level_.mbar);
    absorb(blocks(level_.mbar) * (blocks(level_.n) + blocks(level_.nbar)));
  }

  [[nodiscard]] const Computation& total() const { return total_; }

 private:
  void spend(std::int64_t cycles) { total_.cycles += Cycles{cycles}; }
  void count(Event event, std::int64_t times) {
    total_.events.at(event) += static_cast<std::uint32_t>(times);
  }

  /// Each frame waits for the permutation before it.
  void absorb(std::int64_t frames) {
    count(permutations, frames);
    spend((frames * keccak_stages) + write_back);
  }

  /// The draws that are in the pipeline when the last lane finishes are wasted.
  void sample(std::int64_t vectors, std::int64_t length) {
    count(sampler_steps, draws_);
    count(permutations, draws_ + keccak_stages);
    count(ram_s_writes, vectors * blocks(length));
    spend(draws_ + keccak_stages + sampler_done);
  }

  /// A block multiplier takes eight vectors; the others need a second one, or a second pass.
  [[nodiscard]] std::int64_t passes(const Product& product) const {
    return (blocks(product.vectors) + multipliers_ - 1) / multipliers_;
  }
  [[nodiscard]] std::int64_t operand_words(const Product& product) const {
    return passes(product) * product.lines * blocks(product.length);
  }
  static std::int64_t result_words(const Product& product) {
    return product.vectors * blocks(product.lines);
  }
  static std::int64_t result_blocks(const Product& product) {
    return blocks(product.vectors) * blocks(product.lines);
  }

  /// Gives the number of blocks of the large matrix that it consumes.
  std::int64_t multiply(const Product& product) {
    const std::int64_t large_blocks = blocks(product.lines) * blocks(product.length);
    count(block_products, large_blocks * blocks(product.vectors));
    count(ram_s_reads, large_blocks * product.vectors);
    spend((large_blocks * passes(product)) + (result_blocks(product) * product.addends));
    return large_blocks * passes(product);
  }

  void add_noise(const Product& product) {
    count(permutations, result_blocks(product));
    count(noise_blocks, result_blocks(product));
  }

  const Level& level_;
  std::int64_t multipliers_;
  std::int64_t draws_;
  Computation total_;
};

}  // namespace

Computation computation_of(const Level& level, Operation operation, std::uint32_t multipliers,
                           std::uint32_t draws) {
  Control control(level, multipliers, draws);
  switch (operation) {
    case Operation::pke_keygen:
      control.generate();
      break;
    case Operation::pke_encrypt:
      control.encrypt(ram_c_writes);
      break;
    case Operation::pke_decrypt:
      control.decrypt();
      break;
    case Operation::keygen:
      control.generate();
      control.hash_key();
      break;
    case Operation::encaps:
      control.hash_key();
      control.hash_seed();
      control.encrypt(ram_c_writes);
      control.hash_ciphertext();
      break;
    case Operation::decaps:
      control.decrypt();
      control.hash_seed();
      control.encrypt(ram_c_reads);
      control.hash_ciphertext();
      break;
  }
  return control.total();
}

}  // namespace pqvp::scloud
