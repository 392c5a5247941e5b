#include "models/cpu/elf/elf_image.hpp"

#include <elf.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <utility>

#include "models/cpu/elf/attributes.hpp"
#include "models/cpu/elf/elf_reader.hpp"

namespace pqvp {
namespace {

constexpr std::string_view flags = "-march=rv32imc -mabi=ilp32 -misa-spec=2.2";
constexpr std::string_view compiler = "riscv64-unknown-elf-gcc";
constexpr std::uint64_t address_space = std::uint64_t{1} << 32U;
constexpr std::size_t max_name_length = 1024;
constexpr std::size_t max_symbols = 1'000'000;
// Older C libraries' <elf.h> lacks these two.
constexpr std::uint32_t flag_rve = 0x8;
constexpr std::uint32_t section_attributes = 0x70000003;

void check_size(const ElfReader& file, std::uintmax_t size) {
  if (size <= ElfImage::max_file_bytes) return;
  file.refuse(
      fmt::format("has {} bytes, but the limit is {} MiB; strip it with "
                  "riscv64-unknown-elf-strip --strip-debug",
                  size, ElfImage::max_file_bytes >> 20U));
}

std::vector<std::uint8_t> read_file(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  const ElfReader file({}, path.native());
  const auto refuse_as_unreadable = [&](const std::string& why) {
    file.refuse(fmt::format("cannot be read ({}); check the path and its permissions", why));
  };
  std::error_code error;
  const fs::file_type type = fs::status(path, error).type();
  if (type == fs::file_type::not_found) {
    file.refuse("does not exist; build the firmware first, or correct the path");
  }
  if (error) refuse_as_unreadable(error.message());
  if (type != fs::file_type::regular) {
    file.refuse(fmt::format("is {}; name the ELF file that the linker wrote",
                            type == fs::file_type::directory ? "a folder" : "not a regular file"));
  }
  const std::uintmax_t size = fs::file_size(path, error);
  if (error) refuse_as_unreadable(error.message());
  check_size(file, size);
  std::vector<std::uint8_t> bytes(size);
  std::ifstream stream(path, std::ios::binary);
  if (!stream) refuse_as_unreadable(std::generic_category().message(errno));
  stream.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size));
  bytes.resize(static_cast<std::size_t>(stream.gcount()));
  return bytes;
}

std::string machine_name(unsigned machine) {
  switch (machine) {
    case EM_386:
      return "x86";
    case EM_X86_64:
      return "x86-64";
    case EM_ARM:
      return "Arm";
    case EM_AARCH64:
      return "AArch64";
    default:
      return fmt::format("ELF machine {}", machine);
  }
}

[[noreturn]] void refuse_target(const ElfReader& file, std::string_view found,
                                std::string_view needed) {
  file.refuse(
      fmt::format("{}, but the CPU needs {}; build it with {} {}", found, needed, compiler, flags));
}

/// The fields that it tests first lie at the same offsets in a 64-bit file.
Elf32_Ehdr read_header(const ElfReader& file, std::string_view text) {
  if (text.empty()) file.refuse("is empty; link the firmware again");
  if (!std::string_view(ELFMAG).starts_with(text.substr(0, SELFMAG))) {
    file.refuse(
        fmt::format("is not an ELF file; name the linker's output from {} {}, not a source, "
                    "archive, .bin or .hex file",
                    compiler, flags));
  }
  const auto header = file.table<Elf32_Ehdr>(0, 1, sizeof(Elf32_Ehdr), "its header").front();
  if (header.e_ident[EI_DATA] == ELFDATA2MSB) {
    refuse_target(file, "is big-endian", "little-endian RV32");
  }
  if (header.e_machine != EM_RISCV) {
    refuse_target(file, "is for " + machine_name(header.e_machine), "RV32");
  }
  if (header.e_ident[EI_CLASS] == ELFCLASS64) refuse_target(file, "is for RV64", "RV32");
  if (header.e_ident[EI_CLASS] != ELFCLASS32 || header.e_ident[EI_DATA] != ELFDATA2LSB) {
    file.refuse_as_damaged("its header names no known word size and byte order");
  }
  if (header.e_type == ET_REL) {
    file.refuse(
        fmt::format("is an object file, but the CPU needs a linked program; link it with "
                    "{} {}, without -c",
                    compiler, flags));
  }
  if (header.e_type == ET_DYN) {
    file.refuse(
        fmt::format("is a shared library or position-independent (PIE), but the CPU needs "
                    "fixed addresses; link it with {} {} -static -no-pie",
                    compiler, flags));
  }
  if (header.e_type != ET_EXEC) {
    refuse_target(file, fmt::format("has ELF type {}", header.e_type), "an executable");
  }
  if ((header.e_flags & EF_RISCV_FLOAT_ABI) != EF_RISCV_FLOAT_ABI_SOFT) {
    refuse_target(file, "uses a hard-float ABI", "soft-float code");
  }
  if ((header.e_flags & flag_rve) != 0) refuse_target(file, "is for RV32E", "the ilp32 ABI");
  return header;
}

std::vector<Segment> read_segments(const ElfReader& file, const Elf32_Ehdr& header) {
  std::vector<Segment> segments;
  std::uint64_t memory_bytes = 0;
  for (const Elf32_Phdr& part : file.table<Elf32_Phdr>(header.e_phoff, header.e_phnum,
                                                       header.e_phentsize, "its segment table")) {
    if (part.p_type != PT_LOAD) continue;
    const std::string what = fmt::format("the segment at {:#010x}", part.p_paddr);
    if (part.p_filesz > part.p_memsz) {
      file.refuse_as_damaged(what + " has more bytes in the file than in memory");
    }
    if (std::uint64_t{std::max(part.p_paddr, part.p_vaddr)} + part.p_memsz > address_space) {
      file.refuse_as_damaged(what + " runs past the last address");
    }
    // Overlays may share addresses, but each segment takes time to load.
    memory_bytes += part.p_memsz;
    if (memory_bytes > address_space) {
      file.refuse(
          fmt::format("passes the limit of 4 GiB for all segments together with {}; "
                      "check the sizes in the linker script",
                      what));
    }
    if (part.p_memsz == 0) continue;
    // The offset of a segment with no bytes in the file means nothing.
    const auto bytes = file.slice(part.p_filesz == 0 ? 0 : part.p_offset, part.p_filesz, what);
    segments.push_back(
        {part.p_paddr, bytes, part.p_memsz, part.p_vaddr, (part.p_flags & PF_X) != 0});
  }
  if (segments.empty()) {
    file.refuse(
        "has no loadable segment; check that the linker script places the code, and that "
        "--gc-sections finds the entry point");
  }
  return segments;
}

std::vector<Code> read_code(const ElfReader& file, const std::vector<Elf32_Shdr>& sections,
                            const std::vector<Segment>& segments) {
  std::vector<Code> code;
  for (const Elf32_Shdr& section : sections) {
    if (section.sh_type != SHT_PROGBITS || (section.sh_flags & SHF_EXECINSTR) == 0) continue;
    code.push_back({section.sh_addr, file.slice(section.sh_offset, section.sh_size, "its code")});
  }
  for (const Segment& segment : segments) {
    if (sections.empty() && segment.executable)
      code.push_back({segment.run_address, segment.bytes});
  }
  std::erase_if(code, [](const Code& part) { return part.bytes.empty(); });
  return code;
}

Footprint footprint_of(const std::vector<Elf32_Shdr>& sections,
                       const std::vector<Segment>& segments) {
  Footprint bytes;
  for (const Elf32_Shdr& section : sections) {
    if ((section.sh_flags & SHF_ALLOC) == 0) continue;
    const bool is_data = (section.sh_flags & (SHF_WRITE | SHF_EXECINSTR)) == SHF_WRITE;
    (is_data ? bytes.data : bytes.code) += section.sh_size;
  }
  for (const Segment& segment : segments) {
    if (sections.empty()) (segment.executable ? bytes.code : bytes.data) += segment.memory_bytes;
    if (segment.load_address != segment.run_address) bytes.code += std::ssize(segment.bytes);
  }
  return bytes;
}

std::string_view contents(const ElfReader& file, const Elf32_Shdr& section, std::string_view what) {
  return as_text(file.slice(section.sh_offset, section.sh_size, what));
}

std::vector<Extent> read_uninitialised(const ElfReader& file, const Elf32_Ehdr& header,
                                       const std::vector<Elf32_Shdr>& sections) {
  std::vector<Extent> found;
  if (header.e_shstrndx == SHN_UNDEF || header.e_shstrndx >= sections.size()) return found;
  const std::string_view names = contents(file, sections[header.e_shstrndx], "its sections' names");
  for (const Elf32_Shdr& section : sections) {
    if (section.sh_type != SHT_NOBITS || section.sh_name >= names.size()) continue;
    const std::string_view name = names.substr(section.sh_name, max_name_length);
    if (name.find("bss") > name.find('\0')) found.push_back({section.sh_addr, section.sh_size});
  }
  return found;
}

SymbolTable read_symbols(const ElfReader& file, const std::vector<Elf32_Shdr>& sections) {
  const auto table = std::ranges::find(sections, SHT_SYMTAB, &Elf32_Shdr::sh_type);
  if (table == sections.end()) return {};
  if (table->sh_link >= sections.size()) file.refuse_as_damaged("its symbols have no names");
  const std::string_view names = contents(file, sections[table->sh_link], "its symbols' names");
  const auto symbols = file.table<Elf32_Sym>(table->sh_offset, table->sh_size / sizeof(Elf32_Sym),
                                             table->sh_entsize, "its symbol table");
  if (symbols.size() > max_symbols) {
    file.refuse(
        fmt::format("has {} symbols, but the limit is {}; drop the local ones with "
                    "riscv64-unknown-elf-strip --discard-all",
                    symbols.size(), max_symbols));
  }

  std::vector<SymbolTable::Entry> entries;
  for (const Elf32_Sym& raw : symbols) {
    const unsigned type = ELF32_ST_TYPE(raw.st_info);
    if (type > STT_FUNC || raw.st_shndx == SHN_UNDEF || raw.st_name >= names.size()) continue;
    std::string_view name = names.substr(raw.st_name, max_name_length);
    name = name.substr(0, name.find('\0'));
    // The assembler's own: "$x" and "$d" mark code and data, ".L" starts a local label.
    if (name.empty() || name.starts_with('$') || name.starts_with(".L")) continue;

    SymbolTable::Entry entry{.symbol = {name, raw.st_value, raw.st_size},
                             .global = ELF32_ST_BIND(raw.st_info) != STB_LOCAL};
    if (raw.st_shndx < sections.size()) {
      const Elf32_Shdr& home = sections[raw.st_shndx];
      const std::uint64_t end = std::uint64_t{home.sh_addr} + home.sh_size;
      if ((home.sh_flags & SHF_ALLOC) != 0 && home.sh_addr <= raw.st_value && raw.st_value < end) {
        entry.section_end = end;
      }
      entry.symbol.is_code =
          type == STT_FUNC || (type == STT_NOTYPE && (home.sh_flags & SHF_EXECINSTR) != 0);
      entry.symbol.is_function = type == STT_FUNC && raw.st_size != 0;
    }
    entries.push_back(entry);
  }
  return SymbolTable(std::move(entries));
}

}  // namespace

ElfImage::ElfImage(const std::filesystem::path& path) : ElfImage(read_file(path), path.string()) {}

ElfImage::ElfImage(std::vector<std::uint8_t> bytes, const std::string& name)
    : bytes_(std::make_shared<const std::vector<std::uint8_t>>(std::move(bytes))) {
  const ElfReader file(*bytes_, name);
  check_size(file, bytes_->size());
  const Elf32_Ehdr header = read_header(file, as_text(*bytes_));
  entry_ = header.e_entry;
  segments_ = read_segments(file, header);
  const auto sections = file.table<Elf32_Shdr>(header.e_shoff, header.e_shnum, header.e_shentsize,
                                               "its section table");
  code_ = read_code(file, sections, segments_);
  uninitialised_ = read_uninitialised(file, header, sections);
  footprint_ = footprint_of(sections, segments_);
  symbols_ = read_symbols(file, sections);

  const auto attributes = std::ranges::find(sections, section_attributes, &Elf32_Shdr::sh_type);
  if (attributes == sections.end()) return;
  architecture_ = architecture_in(contents(file, *attributes, "its attributes"));
}

const Symbol* ElfImage::function_at(std::uint32_t address) const {
  const Symbol* symbol = symbols_.at(address);
  return symbol != nullptr && symbol->is_code ? symbol : nullptr;
}

std::string ElfImage::describe(std::uint32_t address) const {
  const Symbol* symbol = symbols_.at(address);
  if (symbol == nullptr) return "";
  if (symbol->address == address) return std::string(symbol->name);
  return fmt::format("{}+{:#x}", symbol->name, address - symbol->address);
}

}  // namespace pqvp
