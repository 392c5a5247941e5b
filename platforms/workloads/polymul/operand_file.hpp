#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "models/accelerators/multiplier.hpp"
#include "platforms/workloads/operands.hpp"

namespace pqvp {

/// A user's operands: `[{"small": [...], "large": [...], "addend": [...], "ring": "saber"}, ...]`.
/// The last two are optional. Errors are InputErrors for the key `input`.
class OperandFile {
 public:
  /// Checks all that does not depend on the multiplier.
  explicit OperandFile(std::filesystem::path path);

  [[nodiscard]] std::size_t jobs() const { return entries_.size(); }

  /// Checks rings, lengths and ranges for one multiplier, on which each `sum` products in a row
  /// are added up.
  [[nodiscard]] std::vector<Operands> operands(const std::string& device,
                                               const MultiplierTraits& traits,
                                               std::size_t sum) const;

 private:
  struct Entry {
    std::string ring;
    std::vector<std::int64_t> small;
    std::vector<std::int64_t> large;
    std::optional<std::vector<std::int64_t>> addend;
  };

  std::filesystem::path path_;
  std::vector<Entry> entries_;
};

/// Finds a ring that a multiplier can do; else throws an InputError for `key`, whose message
/// starts with `found`.
const pqvp_ring& ring_for(const std::string& device, const MultiplierTraits& traits,
                          const std::string& ring, const std::string& key,
                          const std::string& found);

}  // namespace pqvp
