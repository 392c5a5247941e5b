#pragma once

#include <optional>

#include "models/accelerators/shell/accelerator.hpp"
#include "rtl-bridge/plugin/design.hpp"

namespace pqvp {

/// The RTL of a core inside the shell, as Verilator is told it. The environment variable
/// PQVP_RTL_DIR names a folder to take in place of rtl-bridge/rtl.
/// `own_core` is a user's RTL to take in place of the core's, with the shell's probe ports on.
/// Throws an InputError if there is neither.
RtlDesign shell_design(const CoreDescription& core, const ShellConfig& shell, const BusConfig& bus,
                       const std::optional<RtlDesign>& own_core = {});
/// The shell for such a core that lies outside it.
RtlDesign outer_shell_design(const CoreDescription& core, const ShellConfig& shell,
                             const BusConfig& bus);
/// One of pqvp's cores by itself.
RtlDesign core_design(const CoreDescription& core);

}  // namespace pqvp
