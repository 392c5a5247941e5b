#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/kernel/cycles.hpp"
#include "models/kernel/statistics.hpp"

namespace pqvp {

struct BankConfig {
  std::uint32_t banks = 0;
  std::uint32_t row_size = 2048;
  std::uint32_t row_hit = 4;
  std::uint32_t row_miss = 11;

  void declare(Parameters& p);
  /// Throws an InputError for values that do not go together.
  void check() const;
};

struct BankCounts {
  std::int64_t hits = 0;
  std::int64_t misses = 0;
  Cycles waited;

  BankCounts& operator+=(const BankCounts& other);
  void report(Statistics& out) const;
};

/// The timing of a memory's banks, as arithmetic on bus cycles.
///
/// Rows go round the banks in the order of their addresses. A bank keeps its last row open, and has
/// none open at first. It serves one access at a time: it changes rows if it must, for `row_miss` -
/// `row_hit` cycles, and then moves one beat a cycle.
class Banks {
 public:
  struct Access {
    Cycles arrival;
    std::uint64_t address = 0;
    std::uint32_t bytes = 0;
  };

  Banks(const BankConfig& config, std::uint32_t bus_bytes);

  /// Gives the cycle of the first beat, or of the write response. Accesses should come in the order
  /// of their arrival.
  ///
  /// A burst is an access to each row that it touches, and is held back until its beats can follow
  /// without a gap.
  Cycles serve(const Access& access);

  /// Frees every bank at once. The rows stay open.
  void cancel_bookings();

  [[nodiscard]] const BankCounts& counts() const { return counts_; }

 private:
  struct Bank {
    std::optional<std::uint64_t> open_row;
    Cycles free;
  };

  /// Gives the cycle from which the row's bank moves the beats.
  Cycles serve_row(const Access& access, std::uint64_t row, Cycles beats);

  BankConfig config_;
  std::uint32_t bus_bytes_;
  std::vector<Bank> banks_;
  BankCounts counts_;
};

}  // namespace pqvp
