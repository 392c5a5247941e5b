#pragma once

#include <tlm>

#include "models/kernel/cycles.hpp"

namespace pqvp {

/// An ignorable extension by which a target tells when it had a response ready, if its socket may
/// hold the response back behind earlier ones. The bus counts that wait as the channel's, and not
/// as the target's. The payload owns the extension.
struct TargetReady final : tlm::tlm_extension<TargetReady> {
  explicit TargetReady(Cycles ready) : cycle(ready) {}

  Cycles cycle;  ///< of the bus's clock

  [[nodiscard]] tlm_extension_base* clone() const override { return nullptr; }
  void copy_from(const tlm_extension_base& /*other*/) override {}
};

}  // namespace pqvp
