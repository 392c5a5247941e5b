#pragma once

#include <elf.h>

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "models/cpu/elf/elf_image.hpp"

namespace pqvp::elf_sample {

using Bytes = std::vector<std::uint8_t>;

inline constexpr std::uint32_t text = 0x8000'0000;
inline constexpr std::uint32_t data = 0x8001'0000;

/// A whole small file, laid out as the compiler lays out this struct.
struct File {
  Elf32_Ehdr header{.e_ident = {0x7F, 'E', 'L', 'F', ELFCLASS32, ELFDATA2LSB, 1},
                    .e_type = ET_EXEC,
                    .e_machine = EM_RISCV,
                    .e_entry = text + 4,
                    .e_phoff = offsetof(File, segments),
                    .e_shoff = offsetof(File, sections),
                    .e_flags = EF_RISCV_RVC,
                    .e_phentsize = sizeof(Elf32_Phdr),
                    .e_phnum = 5,
                    .e_shentsize = sizeof(Elf32_Shdr),
                    .e_shnum = 6};
  // Type, offset, run address, load address, bytes in the file and in memory.
  Elf32_Phdr segments[5]{{PT_LOAD, offsetof(File, code), text, text, 4, 4},
                         {PT_LOAD, offsetof(File, code) + 2, data, text + 0x100, 2, 16},
                         {PT_LOAD, 0xFFFF'0000, data + 16, data + 16, 0, 64},
                         {PT_LOAD, 0, 0x1234, 0x1234, 0, 0},
                         {PT_TLS, 0, data, data, 4, 4}};
  std::uint8_t code[4]{1, 2, 3, 4};
  char names[64]{"\0main\0loop\0$x\0.L1\0inner\0table\0top\0last\0__edge\0save"};
  // Name, address, size, kind, visibility, section.
  Elf32_Sym symbols[12]{{},
                        {1, data + 0x30, 4, STT_OBJECT, 0, 2},
                        {1, text, 0x20, STB_GLOBAL << 4 | STT_FUNC, 0, 1},
                        {39, text + 0x40, 0, STB_GLOBAL << 4, 0, 1},
                        {6, text + 0x40, 0, STT_NOTYPE, 0, 1},
                        {11, text + 0x44, 0, STT_NOTYPE, 0, 1},
                        {14, text + 0x48, 0, STT_NOTYPE, 0, 1},
                        {18, text + 0x08, 0, STT_NOTYPE, 0, 1},
                        {24, data, 0x10, STT_OBJECT, 0, 2},
                        {30, text + 0x30, 0, STT_NOTYPE, 0, SHN_ABS},
                        {34, text + 0x60, 0, STT_FUNC, 0, 1},
                        {46, text + 0x0C, 4, STT_FUNC, 0, 1}};
  // The lengths 127 and 117, then a stack alignment of 16, then the architecture's tag.
  char attributes[128]{"A\x7F\0\0\0riscv\0\x01\x75\0\0\0\x04\x10\x05"};
  // Name, type, flags, address, offset, size, link, info, alignment, size of an entry.
  Elf32_Shdr sections[6]{
      {},
      {0, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, text, 0, 0x80},
      {0, SHT_NOBITS, SHF_ALLOC | SHF_WRITE, data, 0, 0x50},
      {0, SHT_SYMTAB, 0, 0, offsetof(File, symbols), sizeof symbols, 4, 0, 0, sizeof(Elf32_Sym)},
      {0, SHT_STRTAB, 0, 0, offsetof(File, names), sizeof names},
      {0, 0x7000'0003, 0, 0, offsetof(File, attributes), sizeof attributes}};

  explicit File(std::string_view arch = "rv32i2p0_m2p0_c2p0") {
    std::ranges::copy(arch, attributes + 19);
  }

  [[nodiscard]] Bytes bytes() const {
    Bytes all(sizeof(File));
    std::memcpy(all.data(), this, all.size());
    return all;
  }
  [[nodiscard]] ElfImage image() const { return {bytes(), "a.elf"}; }
};

}  // namespace pqvp::elf_sample
