// Jobs and programs that users write, good and bad.

#include "models/crypto/schoolbook.h"
#include "tests/models/accelerators/coprocessor/bench.hpp"
#include "tests/support/full.hpp"

namespace pqvp::test {
namespace {

using namespace coprocessor;
using enum Opcode;
using Instructions = std::vector<Instruction>;

constexpr std::uint32_t buffer = ram_base + 0x1003;
constexpr std::uint32_t ram_bytes = data_words * word_bytes;

void write_ram(Recorder& user, std::uint32_t word, const Bytes& bytes) {
  user.session->store(buffer, bytes);
  const pqvp_buffer from{buffer, static_cast<std::uint32_t>(bytes.size())};
  EXPECT_EQ(user.run(pqvp_coprocessor_write_job(word, from)), PQVP_OK);
}

Bytes read_ram(Recorder& user, std::uint32_t word, std::uint32_t bytes) {
  EXPECT_EQ(user.run(pqvp_coprocessor_read_job(word, {buffer, bytes})), PQVP_OK);
  return user.session->load(buffer, bytes);
}

pqvp_status run(Recorder& user, const Instructions& program) {
  std::vector<std::uint64_t> words;
  std::ranges::transform(program, std::back_inserter(words), &Instruction::word);
  user.session->store(buffer, bytes_of(words));
  const pqvp_buffer from{buffer, static_cast<std::uint32_t>(8 * words.size())};
  EXPECT_EQ(user.run(pqvp_coprocessor_program_job(from)), PQVP_OK);
  return user.run(pqvp_coprocessor_run_job());
}

/// Fields of so many bits, end to end.
template <typename Values>
Bytes packed(const Values& values, std::size_t bits) {
  Bytes bytes(values.size() * bits / 8);
  for (std::size_t i = 0; i < values.size() * bits; ++i) {
    bytes[i / 8] |= ((values[i / bits] >> (i % bits)) & 1) << (i % 8);
  }
  return bytes;
}

TEST(CoprocessorPrograms, ProductsAddUpUntilTheyAreRead) {
  expect_agreement({}, coprocessor_with(), [](Recorder& user) {
    Random random(1, "products");
    std::vector<std::uint16_t> sum(coefficients);
    Instructions program;
    for (std::uint32_t term = 0; term < 3; ++term) {
      std::vector<std::int8_t> small(coefficients);
      std::vector<std::uint16_t> large(coefficients);
      for (auto& value : small) value = static_cast<std::int8_t>(random.between(-5, 5));
      for (auto& value : large) value = static_cast<std::uint16_t>(random.between(0, 8191));
      // The first product is read out by itself, and must leave no trace.
      pqvp_ring_schoolbook(pqvp_ring_by_name("lightsaber"), sum.data(), small.data(), large.data(),
                           term == 2);
      write_ram(user, 200 * term, packed(large, q_bits));
      write_ram(user, (200 * term) + 100, packed(small, q_bits));
      program.push_back({.opcode = narrow, .d = 900, .a = (200 * term) + 100});
      program.push_back({.opcode = mac, .a = 200 * term, .b = 900});
      if (term != 1) program.push_back({.opcode = read, .d = 1000});
    }
    program.push_back({halt});
    EXPECT_EQ(run(user, program), PQVP_OK);
    EXPECT_EQ(read_ram(user, 1000, 416), packed(sum, q_bits)) << user.session->at();
  });
}

TEST(CoprocessorPrograms, AMistakeEndsTheRunWithItsError) {
  const std::vector<std::pair<Instructions, pqvp_status>> cases{
      {{{}}, PQVP_ERROR_COMMAND},
      {{{Opcode{18}}}, PQVP_ERROR_COMMAND},
      {{{Opcode{0x81}}}, PQVP_ERROR_COMMAND},
      {{{.opcode = sample, .width = 0, .d = 100}}, PQVP_ERROR_COMMAND},
      {{{.opcode = sample, .width = 6, .d = 100}}, PQVP_ERROR_COMMAND},
      {{{.opcode = copy, .d = 100, .n = 0}}, PQVP_ERROR_COMMAND},
      {{{.opcode = shake128, .b = 0, .n = 4}}, PQVP_ERROR_COMMAND},
      {{{.opcode = copy, .d = 2044, .n = 4}, {halt}}, PQVP_OK},
      {{{.opcode = copy, .d = 2045, .n = 4}}, PQVP_ERROR_OPERAND},
      {{{.opcode = copy, .a = 4095, .n = 1}}, PQVP_ERROR_OPERAND},
      {{{.opcode = mac, .b = 2033}}, PQVP_ERROR_OPERAND},
      {{{.opcode = round, .d = 52}, {halt}}, PQVP_OK},
      {{{.opcode = round, .d = 51}}, PQVP_ERROR_OPERAND},
      {{{.opcode = pack, .width = 1, .d = 100, .b = 103}}, PQVP_ERROR_OPERAND},
      {{{.opcode = mac, .b = 185}, {halt}}, PQVP_ERROR_OPERAND},
      {{{.opcode = narrow, .d = 300, .a = 200}, {halt}}, PQVP_ERROR_OPERAND},
      {{{read}}, PQVP_ERROR_STATE},
      {{{mac}, {halt}}, PQVP_OK},
      {{{read}}, PQVP_ERROR_STATE},
      {{{mac}, {read}, {read}}, PQVP_ERROR_STATE},
      {{{.opcode = copy, .d = 100, .n = 1}}, PQVP_ERROR_STATE},
      {Instructions(program_words, {.opcode = copy, .d = 100, .n = 1}), PQVP_ERROR_STATE},
  };
  expect_agreement({}, coprocessor_with(), [&](Recorder& user) {
    for (std::size_t i = 0; i < cases.size(); ++i) {
      Bytes data(8 * 256);
      data[8 * 200] = 6;
      write_ram(user, 0, data);
      EXPECT_EQ(run(user, cases[i].first), cases[i].second) << i << ' ' << user.session->at();
    }
    EXPECT_EQ(user.run(pqvp_coprocessor_run_job()), PQVP_ERROR_STATE) << "errors drop the program";
  });
}

TEST(CoprocessorPrograms, BadJobsAreRefused) {
  const std::vector<std::pair<pqvp_job, pqvp_status>> cases{
      {{.command = 6}, PQVP_ERROR_COMMAND},
      {{.command = 0x1'0002}, PQVP_ERROR_COMMAND},
      {{.command = 0x1000'0001, .in = {{buffer, 8}}}, PQVP_ERROR_COMMAND},
      {{.command = 2, .in = {{buffer, 8}}}, PQVP_ERROR_LENGTH},
      {{.command = 2, .out = {buffer, 8}}, PQVP_ERROR_LENGTH},
      {{.command = 1, .in = {{buffer, 8}, {buffer, 8}}}, PQVP_ERROR_LENGTH},
      {{.command = 3, .in = {{buffer, 8}}, .out = {buffer, 8}}, PQVP_ERROR_LENGTH},
      {pqvp_coprocessor_program_job({buffer, 0}), PQVP_ERROR_LENGTH},
      {pqvp_coprocessor_program_job({buffer, 12}), PQVP_ERROR_LENGTH},
      {pqvp_coprocessor_program_job({buffer, 8 * (program_words + 1)}), PQVP_ERROR_LENGTH},
      {pqvp_coprocessor_read_job(0, {buffer, 0}), PQVP_ERROR_LENGTH},
      {pqvp_coprocessor_read_job(data_words - 1, {buffer, 9}), PQVP_ERROR_OPERAND},
      {pqvp_coprocessor_write_job(0, {buffer, ram_bytes + 1}), PQVP_ERROR_OPERAND},
      {pqvp_coprocessor_write_job(0x1'0000, {buffer, 8}), PQVP_ERROR_OPERAND},
      {pqvp_coprocessor_program_job({unmapped, 8}), PQVP_ERROR_BUS_READ},
  };
  expect_agreement({}, coprocessor_with(), [&](Recorder& user) {
    for (std::size_t i = 0; i < cases.size(); ++i) {
      EXPECT_EQ(user.run(cases[i].first), cases[i].second) << i << ' ' << user.session->at();
    }
    write_ram(user, data_words - 1, Bytes(8, 0xFF));
    write_ram(user, data_words - 1, {1, 2, 3});
    EXPECT_EQ(read_ram(user, data_words - 1, 5), (Bytes{1, 2, 3, 0, 0})) << user.session->at();
  });
}

/// Every field is random, those that the instruction ignores too.
Instruction random_instruction(Random& random, Opcode opcode, bool legal) {
  const auto draw = [&](std::int64_t max) {
    return static_cast<std::uint32_t>(random.between(0, max));
  };
  for (;;) {
    // Small addresses make an instruction read what the one before it wrote.
    const std::int64_t reach = std::array{250, 2047, 4095}.at(draw(2));
    const Instruction instruction{opcode,      draw(15),    draw(reach),
                                  draw(reach), draw(reach), draw(45)};
    if (legal == !fault(instruction) && extents(instruction).d < 260) return instruction;
    if (!legal && opcode == halt) opcode = static_cast<Opcode>(draw(255));
  }
}

/// Mostly legal. Random bits are hardly ever a small polynomial, so it samples those.
Instructions random_program(Random& random) {
  Instructions program;
  const auto add = [&](Opcode opcode, const std::function<void(Instruction&)>& link) {
    Instruction instruction;
    do link(instruction = random_instruction(random, opcode, true));
    while (fault(instruction));
    program.push_back(instruction);
  };
  bool holds_sum = false;
  while (program.size() < 20) {
    const auto opcode = static_cast<Opcode>(random.between(2, static_cast<int>(copy)));
    if (random.between(0, 60) == 0) {
      program.push_back(random_instruction(random, opcode == mac ? halt : opcode, false));
    } else if (opcode == mac || (opcode == read && !holds_sum)) {
      add(sample, [](auto&) {});
      add(mac, [&](auto& next) { next.b = program.back().d; });
      holds_sum = true;
    } else if (opcode == narrow) {
      add(sample, [](auto&) {});
      for (const auto then : {widen, narrow})
        add(then, [&](auto& next) { next.a = program.back().d; });
    } else {
      const bool same = opcode == verify && random.between(0, 1) == 0;
      add(opcode, [&](auto& next) { next.b = same ? next.a : next.b; });
      holds_sum = holds_sum && opcode != read;
    }
  }
  program.push_back(random_instruction(random, halt, true));
  return program;
}

void expect_random_programs_to_agree(std::uint32_t v, std::size_t programs) {
  std::map<Fidelity, std::vector<std::pair<pqvp_status, Bytes>>> results;
  expect_agreement({}, coprocessor_with(v), [&](Recorder& user) {
    for (std::size_t seed = 0; seed < programs; ++seed) {
      Random random(seed, "programs");
      write_ram(user, 0, random_bytes(random, ram_bytes));
      const pqvp_status status = run(user, random_program(random));
      results[user.session->fidelity()].emplace_back(status, read_ram(user, 0, ram_bytes));
    }
  });
  std::size_t ended_well = 0;
  for (std::size_t seed = 0; seed < programs; ++seed) {
    const auto& rtl = results[Fidelity::rtl].at(seed);
    ended_well += rtl.first == PQVP_OK ? 1 : 0;
    for (const auto model : {Fidelity::lt, Fidelity::at}) {
      EXPECT_TRUE(results[model].at(seed) == rtl) << "seed " << seed;
    }
  }
  EXPECT_GT(ended_well, programs / 2);
  EXPECT_LT(ended_well, programs);
}

TEST(CoprocessorPrograms, RandomOnesDoTheSameInModelAndRtl) {
  expect_random_programs_to_agree(64, 40);
}

TEST(CoprocessorPrograms, ExhaustiveRandomOnesAtV128) {
  PQVP_ONLY_IN_FULL_RUNS();
  expect_random_programs_to_agree(128, 600);
}

}  // namespace
}  // namespace pqvp::test
