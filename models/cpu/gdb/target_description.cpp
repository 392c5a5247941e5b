#include "models/cpu/gdb/target_description.hpp"

#include <fmt/format.h>

#include <array>

namespace pqvp::gdb {
namespace {

constexpr std::array<std::string_view, DebugTarget::pc_register + 1> register_names{
    "zero", "ra", "sp", "gp", "tp",  "t0",  "t1", "t2", "fp", "s1", "a0",
    "a1",   "a2", "a3", "a4", "a5",  "a6",  "a7", "s2", "s3", "s4", "s5",
    "s6",   "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6", "pc"};

std::string_view type_of(std::string_view name) {
  if (name == "pc" || name == "ra" || name == "mepc") return "code_ptr";
  return name == "sp" || name == "gp" || name == "tp" || name == "fp" ? "data_ptr" : "";
}

std::string element(std::string_view name, std::size_t number, std::string_view plain_type,
                    std::string_view more) {
  return fmt::format(R"(<reg name="{}" bitsize="32" regnum="{}" type="{}"{}/>)"
                     "\n",
                     name, number, type_of(name).empty() ? plain_type : type_of(name), more);
}

}  // namespace

std::string target_description(std::span<const CsrName> csrs) {
  // With no <osabi>, GDB assumes Linux and steps by a breakpoint on the next instruction, which
  // `mret` and traps never reach.
  std::string xml = R"(<?xml version="1.0"?>
<!DOCTYPE target SYSTEM "gdb-target.dtd">
<target version="1.0">
<architecture>riscv:rv32</architecture>
<osabi>none</osabi>
<feature name="org.gnu.gdb.riscv.cpu">
)";
  for (std::size_t number = 0; number < register_names.size(); ++number) {
    xml += element(register_names[number], number, "int", "");
  }
  xml += "</feature>\n<feature name=\"org.gnu.gdb.riscv.csr\">\n";
  for (const CsrName& csr : csrs) {
    // After calling one of the program's functions, GDB must not turn the counters back.
    xml += element(csr.name, first_csr_register + csr.number, "uint32", R"( save-restore="no")");
  }
  xml += "</feature>\n<feature name=\"org.gnu.gdb.riscv.virtual\">\n";
  xml += element("priv", first_csr_register + DebugTarget::privilege_csr, "uint32", "");
  return xml + "</feature>\n</target>\n";
}

}  // namespace pqvp::gdb
