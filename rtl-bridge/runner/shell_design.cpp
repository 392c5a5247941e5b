#include "rtl-bridge/runner/shell_design.hpp"

#include <fmt/format.h>

#include "models/kernel/input_error.hpp"
#include "rtl-bridge/runner/rtl_folder.hpp"

namespace pqvp {
namespace {

RtlDesign design_of(const CoreRtl& core, const std::filesystem::path& root) {
  if (core.module.empty()) {
    throw InputError("fidelity",
                     "is rtl, but this core has no RTL; use lt or at, or name its RTL in core_rtl");
  }
  RtlDesign design{.top = core.module};
  for (const auto& file : core.files) design.files.push_back(root / file);
  for (const auto& [name, value] : core.parameters) design.parameters[name] = std::to_string(value);
  return design;
}

}  // namespace

RtlDesign shell_design(const CoreDescription& core, const ShellConfig& shell, const BusConfig& bus,
                       const std::optional<RtlDesign>& own_core) {
  const auto root = rtl_folder();
  const RtlDesign inner = own_core ? *own_core : design_of(core.rtl, root);
  RtlDesign design{.top = "pqvp_shell",
                   .include_dirs = inner.include_dirs,
                   .defines = inner.defines,
                   .libraries = inner.libraries,
                   .library_suffixes = inner.library_suffixes};
  for (const char* file :
       {"pqvp_core_pkg", "pqvp_shell_pkg", "generated/pqvp_registers_pkg", "pqvp_byte_fifo",
        "pqvp_burst_splitter", "pqvp_input_stream", "pqvp_read_dma", "pqvp_write_dma",
        "pqvp_job_control", "pqvp_axil_slave", "pqvp_registers", "pqvp_shell"}) {
    design.files.push_back(root / "shell" / fmt::format("{}.sv", file));
  }
  if (!core.counters.empty()) {
    design.files.push_back(root / "shell/pqvp_core_counters.sv");
    design.defines["PQVP_COUNTERS"] = std::to_string(core.counters.size());
  }
  design.files.insert(design.files.end(), inner.files.begin(), inner.files.end());

  const auto word_bytes = [&](std::size_t s) { return std::to_string(core.streams[s].word_bytes); };
  design.parameters = {{"Design", std::to_string(core.design)},
                       {"BusBytes", std::to_string(bus.bytes())},
                       {"FifoBytes", std::to_string(shell.fifo)},
                       {"In0Bytes", word_bytes(0)},
                       {"In1Bytes", word_bytes(1)},
                       {"In2Bytes", word_bytes(2)},
                       {"OutBytes", word_bytes(output_stream)}};

  std::vector<std::string> overrides;
  overrides.reserve(inner.parameters.size());
  for (const auto& [name, value] : inner.parameters) {
    overrides.push_back(fmt::format(".{}({})", name, value));
  }
  design.defines["PQVP_CORE"] = inner.top;
  design.defines["PQVP_CORE_PARAMETERS"] = fmt::format("{}", fmt::join(overrides, ","));
  if (own_core) design.defines.emplace("PQVP_PROBE", "1");
  return design;
}

}  // namespace pqvp
