#pragma once

#include "models/accelerators/shell/core.hpp"
#include "models/kernel/parameters.hpp"

namespace pqvp {

class Scloud : public Core {
 public:
  static constexpr const char* help = "Not built yet.";

  struct Config {
    void declare(Parameters& /*parameters*/) {}
  };

  explicit Scloud(const Config& /*config*/) {}

  [[nodiscard]] CoreDescription describe() const override { return {}; }
  Process run(Job /*job*/) override { co_return JobError::command; }
  Process zeroize() override { co_return JobError::command; }
};

}  // namespace pqvp
