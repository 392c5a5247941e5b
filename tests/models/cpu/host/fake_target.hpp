#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "models/cpu/debug.hpp"

namespace pqvp {

/// 64 KiB of RAM, the registers and a few CSRs.
struct FakeTarget final : DebugTarget {
  static constexpr std::uint32_t base = 0x8000'0000;
  static constexpr std::uint32_t size = 0x1'0000;
  static constexpr std::uint16_t mstatus = 0x300;
  static constexpr std::uint16_t mtvec = 0x305;
  static constexpr std::uint16_t mepc = 0x341;
  static constexpr std::uint16_t mcause = 0x342;

  std::vector<std::uint8_t> ram = std::vector<std::uint8_t>(size);
  std::array<std::uint32_t, 33> registers{};
  std::map<std::uint16_t, std::uint32_t> csr{{mstatus, 0}, {mtvec, 0}, {mepc, 0}, {mcause, 0}};
  std::vector<std::uint32_t> breakpoints;
  std::vector<Watchpoint> watchpoints;
  int resets = 0;

  std::span<std::uint8_t> at(std::uint32_t address, std::size_t count) {
    const auto rest = std::span(ram).subspan(std::min(address - base, size));
    return rest.first(std::min(count, rest.size()));
  }
  std::size_t read(std::uint32_t address, std::span<std::uint8_t> bytes) override {
    return std::ranges::copy(at(address, bytes.size()), bytes.begin()).out - bytes.begin();
  }
  std::size_t write(std::uint32_t address, std::span<const std::uint8_t> bytes) override {
    const auto place = at(address, bytes.size());
    std::ranges::copy(bytes.first(place.size()), place.begin());
    return place.size();
  }
  std::uint32_t read_register(unsigned number) override { return registers.at(number); }
  void write_register(unsigned number, std::uint32_t value) override {
    registers.at(number) = value;
  }
  [[nodiscard]] std::vector<CsrName> csrs() const override {
    return {{mstatus, "mstatus"}, {mtvec, "mtvec"}, {mepc, "mepc"}, {mcause, "mcause"}};
  }
  std::optional<std::uint32_t> read_csr(std::uint16_t number) override {
    return csr.contains(number) ? std::optional(csr[number]) : std::nullopt;
  }
  bool write_csr(std::uint16_t number, std::uint32_t value) override {
    if (csr.contains(number)) csr[number] = value;
    return csr.contains(number);
  }
  void set_breakpoints(std::vector<std::uint32_t> addresses) override {
    breakpoints = std::move(addresses);
  }
  void set_watchpoints(std::vector<Watchpoint> points) override { watchpoints = std::move(points); }
  void reset() override { ++resets; }
};

}  // namespace pqvp
