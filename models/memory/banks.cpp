#include "models/memory/banks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/interconnect/beats.hpp"
#include "models/kernel/input_error.hpp"

namespace pqvp {

void BankConfig::declare(Parameters& p) {
  p.integer("banks", banks, {0, 1024}, "",
            "Banks, each with one open row; 0 for a memory whose latency is fixed.");
  p.size("row_size", row_size, {widest_beat_bytes, 1 << 20, true},
         "With banks: size of a row. Rows go round the banks in the order of their addresses.");
  p.integer("row_hit", row_hit, {1, 10'000}, "cycles",
            "With banks: bus cycles on top of the latency for an access to an open row.");
  p.integer("row_miss", row_miss, {1, 10'000}, "cycles",
            "With banks: the same for any other row. The bank is busy for the difference.");
}

void BankConfig::check() const {
  if (banks == 0 || row_miss >= row_hit) return;
  throw InputError("row_miss",
                   fmt::format("is {}, but a miss includes the time of a hit, and row_hit is {}; "
                               "make it at least that",
                               row_miss, row_hit));
}

BankCounts& BankCounts::operator+=(const BankCounts& other) {
  hits += other.hits;
  misses += other.misses;
  waited += other.waited;
  return *this;
}

void BankCounts::report(Statistics& out) const {
  out.push_back({"row_hits", hits, "",
                 "With banks: accesses to an open row. A burst counts once for each of its rows."});
  out.push_back({"row_misses", misses, "", "With banks: accesses that had to open their row."});
  out.push_back({"bank_wait_cycles", waited.count(), "cycles",
                 "With banks: bus cycles that accesses waited for a busy bank, summed over them."});
}

Banks::Banks(const BankConfig& config, std::uint32_t bus_bytes)
    : config_(config), bus_bytes_(bus_bytes), banks_(config.banks) {}

Cycles Banks::serve(const Access& access) {
  const std::uint64_t end = access.address + access.bytes;
  Cycles first = access.arrival;
  Cycles beats_before;
  for (std::uint64_t address = access.address; address < end;) {
    const std::uint64_t row = address / config_.row_size;
    const std::uint64_t next = std::min(end, (row + 1) * config_.row_size);
    const Cycles beats{beats_of(address, static_cast<std::uint32_t>(next - address), bus_bytes_)};
    first = std::max(first, serve_row(access, row, beats) - beats_before);
    beats_before += beats;
    address = next;
  }
  return first + Cycles{config_.row_hit};
}

Cycles Banks::serve_row(const Access& access, std::uint64_t row, Cycles beats) {
  Bank& bank = banks_[row % banks_.size()];
  Cycles begin = std::max(access.arrival, bank.free);
  counts_.waited += begin - access.arrival;
  if (bank.open_row == row) {
    ++counts_.hits;
  } else {
    ++counts_.misses;
    bank.open_row = row;
    begin += Cycles{config_.row_miss - config_.row_hit};
  }
  bank.free = begin + beats;
  return begin;
}

void Banks::cancel_bookings() {
  for (Bank& bank : banks_) bank = {.open_row = bank.open_row};
}

}  // namespace pqvp
