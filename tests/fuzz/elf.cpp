#include "models/cpu/isa.hpp"
#include "platforms/machine/loader.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/models/cpu/host/elf_sample.hpp"

namespace pqvp::fuzz {
namespace {

using elf_sample::data;
using elf_sample::text;

/// Two memories that touch, with the last 4 KiB of the second taken.
const std::vector<Window> memories{{"rom", text, 0x1'0000}, {"ram", data, 0x4000}};
const Window scratch{"traffic", data + 0x3000, 0x1000};

struct CheckedMemory final : GuestMemory {
  std::size_t read(std::uint32_t /*address*/, std::span<std::uint8_t> /*bytes*/) override {
    return 0;
  }
  std::size_t write(std::uint32_t address, std::span<const std::uint8_t> source) override {
    if (source.empty()) return 0;
    require(address >= text && address + source.size() <= scratch.base,
            "the loader writes only to free memory");
    std::ranges::copy(source, bytes.begin() + (address - text));
    return source.size();
  }

  std::vector<std::uint8_t> bytes = std::vector<std::uint8_t>(scratch.base - text);
};

void check_names(const ElfImage& image, std::uint32_t address) {
  const std::string place = image.describe(address);
  const Symbol* function = image.function_at(address);
  if (function == nullptr) return;
  require(function->address <= address && address - function->address < function->bytes,
          "a function covers the address that it was found by");
  require(place.starts_with(function->name), "an address is described by its function");
  require(image.address_of(function->name).has_value(), "a function can be found by its name");
}

bool run(std::string_view input) try {
  const ElfImage image({input.begin(), input.end()}, "a.elf");
  for (const Segment& segment : image.segments()) {
    require(segment.bytes.size() <= segment.memory_bytes, "a segment holds its bytes");
    require(std::uint64_t{segment.run_address} + segment.memory_bytes <= std::uint64_t{1} << 32U,
            "a segment does not wrap");
    check_names(image, segment.run_address);
  }
  for (const std::uint32_t address : {0U, image.entry(), UINT32_MAX}) check_names(image, address);
  for (std::uint32_t offset = 0; offset < 0x90; offset += 6) check_names(image, text + offset);
  const Loader loader(image, "a.elf", memories, {scratch});
  CheckedMemory memory;
  loader.load(memory);
  Isa::parse("rv32imac").require(image.architecture(), "a.elf", "cpu.isa");
  return true;
} catch (const InputError& refusal) {
  require_clear(refusal, refusal.key().empty() ? "a.elf " : "is ");
  return false;
}

std::vector<std::string> seeds() {
  // As -Ttext alone links it: the file's own headers lie in the page below the code.
  elf_sample::File with_headers;
  with_headers.segments[0] = {PT_LOAD, 0, text - 0x1000, text - 0x1000, 0x1010, 0x1010};
  std::vector<std::string> all;
  for (const auto& file :
       {elf_sample::File("rv32i2p1_m2p0_a2p1_zicsr2p0_zmmul1p0"), with_headers}) {
    const auto bytes = file.bytes();
    all.emplace_back(bytes.begin(), bytes.end());
  }
  all.back().resize(0x1010);
  return all;
}

}  // namespace

const Target elf_target{"elf", run, seeds};

}  // namespace pqvp::fuzz
