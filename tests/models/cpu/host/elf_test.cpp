#include <elf.h>

#include <fstream>
#include <functional>
#include <random>

#include "models/cpu/elf/elf_image.hpp"
#include "tests/models/cpu/host/elf_sample.hpp"
#include "tests/models/cpu/host/fakes.hpp"

namespace pqvp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using namespace elf_sample;

TEST(Elf, GivesTheSegmentsThatTakeMemory) {
  using testing::FieldsAre;
  const ElfImage image = File().image();
  EXPECT_EQ(image.entry(), text + 4);
  ASSERT_EQ(image.segments().size(), 3);
  const auto parts = [&](std::size_t index) {
    const Segment& s = image.segments()[index];
    return std::tuple(s.load_address, Bytes(s.bytes.begin(), s.bytes.end()), s.memory_bytes,
                      s.run_address);
  };
  EXPECT_THAT(parts(0), FieldsAre(text, Bytes{1, 2, 3, 4}, 4, text));
  EXPECT_THAT(parts(1), FieldsAre(text + 0x100, Bytes{3, 4}, 16, data));
  EXPECT_THAT(parts(2), FieldsAre(data + 16, Bytes{}, 64, data + 16));
}

TEST(Elf, NamesAddressesInFunctionsLabelsAndObjects) {
  const ElfImage image = File().image();
  for (const auto& [address, name] : {std::pair{text - 1, ""},
                                      {text, "main"},
                                      {text + 0x0A, "main+0xa"},
                                      {text + 0x0E, "save+0x2"},
                                      {text + 0x12, "main+0x12"},
                                      {text + 0x30, ""},
                                      {text + 0x5E, "loop+0x1e"},
                                      {text + 0x7F, "last+0x1f"},
                                      {text + 0x80, ""},
                                      {data + 4, "table+0x4"},
                                      {data + 0x10, ""}}) {
    EXPECT_EQ(image.describe(address), name);
  }
  EXPECT_EQ(image.function_at(text + 0x4A)->name, "loop");
  EXPECT_EQ(image.function_at(data), nullptr);
  EXPECT_EQ(image.address_of("main"), text) << "the global one";
  EXPECT_EQ(image.address_of("top"), text + 0x30);
  EXPECT_EQ(image.address_of("mai"), std::nullopt);
}

TEST(Elf, LoadsWithoutSections) {
  File file;
  file.header.e_shnum = 0;
  EXPECT_EQ(file.image().segments().size(), 3);
  EXPECT_EQ(file.image().describe(text), "");
}

TEST(Elf, GivesTheIsaInItsAttributes) {
  EXPECT_EQ(File("rv32i2p1_m2p0_zbb1p0").image().architecture(), "rv32i2p1_m2p0_zbb1p0");
  EXPECT_EQ(File("rv32i\x1b[2J").image().architecture(), "");
}

TEST(Elf, SaysWhatIsWrongWithAHeader) {
  const std::pair<void (*)(File&), const char*> cases[]{
      {[](File& f) { f.header.e_ident[0] = '#'; }, "is not an ELF file"},
      {[](File& f) { f.header.e_ident[EI_CLASS] = ELFCLASS64; },
       "is for RV64, but the CPU needs RV32; build it with riscv64-unknown-elf-gcc -march=rv32imc"},
      {[](File& f) { f.header.e_ident[EI_DATA] = ELFDATA2MSB; }, "is big-endian"},
      {[](File& f) { f.header.e_machine = EM_X86_64; }, "is for x86-64"},
      {[](File& f) { f.header.e_machine = EM_MIPS; }, "is for ELF machine 8"},
      {[](File& f) { f.header.e_type = ET_REL; }, "is an object file"},
      {[](File& f) { f.header.e_type = ET_DYN; }, "is a shared library or position-independent"},
      {[](File& f) { f.header.e_type = ET_CORE; }, "has ELF type 4"},
      {[](File& f) { f.header.e_flags |= EF_RISCV_FLOAT_ABI_SINGLE; }, "uses a hard-float ABI"},
      {[](File& f) { f.header.e_flags |= 8; }, "is for RV32E"},
      {[](File& f) { f.header.e_phnum = 0; }, "has no loadable segment"},
      {[](File& f) { f.header.e_phentsize = 1; }, "is damaged"},
      {[](File& f) { f.segments[0].p_memsz = 3; }, "is damaged"},
      {[](File& f) { f.segments[0].p_paddr = 0xFFFF'FFFE; }, "is damaged"},
      {[](File& f) { f.segments[0].p_offset = 0xFFFF'FFFE; }, "is truncated"},
      {[](File& f) { f.sections[3].sh_link = 6; }, "is damaged"}};
  for (const auto& [spoil, message] : cases) {
    File file;
    spoil(file);
    EXPECT_THAT([&] { return file.image(); }, is_refused_with(std::string("a.elf ") + message));
  }
}

TEST(Elf, RefusesEveryTruncation) {
  Bytes bytes = File().bytes();
  while (!bytes.empty()) {
    bytes.pop_back();
    ASSERT_THAT([&] { return ElfImage(bytes, "a.elf"); },
                is_refused_with(bytes.empty() ? "is empty" : "is truncated"));
  }
}

TEST(Elf, ReadsAPathOrSaysWhyNot) {
  const ScratchFolder folder;
  const auto path = folder.path / "a.elf";
  EXPECT_THAT([&] { return ElfImage(path); }, is_refused_with("a.elf does not exist"));
  EXPECT_THAT([&] { return ElfImage(folder.path); }, is_refused_with("is a folder"));
  const Bytes bytes = File().bytes();
  std::ofstream(path) << std::string(bytes.begin(), bytes.end());
  EXPECT_TRUE(std::ranges::equal(ElfImage(path).bytes(), bytes));
  std::filesystem::resize_file(path, ElfImage::max_file_bytes + 1);
  EXPECT_THAT([&] { return ElfImage(path); }, is_refused_with("the limit is 256 MiB"));
}

TEST(Elf, DamagedFilesAreRefusedOrStayInBounds) {
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 5000; ++round) {
    Bytes bytes = File().bytes();
    for (int i = 0; i < 6; ++i) bytes[random() % bytes.size()] = i % 2 == 0 ? random() : 0xFF;
    try {
      const ElfImage image(bytes, "a.elf");
      for (const Segment& segment : image.segments()) {
        ASSERT_LE(segment.bytes.size(), segment.memory_bytes);
        ASSERT_TRUE(segment.bytes.end() <= image.bytes().end());
      }
      ASSERT_LT(image.describe(text + random() % 0x80).size(), bytes.size());
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(500), testing::Lt(4500)));
}

}  // namespace
}  // namespace pqvp
