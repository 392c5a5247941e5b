#include "platforms/machine/to_host.hpp"

#include <fmt/format.h>

#include <bit>
#include <iostream>

namespace pqvp {
namespace {

using Bytes = std::array<std::uint8_t, 8>;

/// The high word of device 1's command 1.
constexpr std::uint32_t put_character = 0x0101'0000;
constexpr std::uint64_t sys_write = 64;
constexpr std::uint64_t sys_exit = 93;

}  // namespace

ToHost::ToHost(const sc_core::sc_module_name& name, Cpu& cpu, const ElfImage& image,
               std::ostream& out, const sc_core::sc_time& patience, Handlers handlers)
    : sc_module(name),
      cpu_(cpu),
      out_(out),
      address_(image.address_of("tohost").value()),
      from_host_(image.address_of("fromhost")),
      patience_(patience),
      handlers_(std::move(handlers)) {
  SC_METHOD(on_overdue);
  sensitive << overdue_;
  dont_initialize();
}

void ToHost::stored(const CpuAccess& access) {
  if (access.address == address_ + 4) return serve(access.value);
  if (access.address != address_) return;
  flush();
  low_ = access.value;
  if (load(address_) >> 32U == put_character) return serve(put_character);
  // No text begins with the character 1, so a program that passes can end at once.
  if (access.value == 1 && !has_printed_) return flush();
  overdue_.notify(patience_);
}

void ToHost::on_overdue() {
  flush();
  handlers_.served_late();
}

void ToHost::serve(std::uint32_t high) {
  if (!low_) return;
  const std::uint32_t low = *std::exchange(low_, std::nullopt);
  overdue_.cancel();
  if (high == put_character) {
    has_printed_ = true;
    out_.put(static_cast<char>(low));
    if (low == '\n') out_.flush();
    store(address_, 0);
    if (from_host_) store(*from_host_, std::uint64_t{high} << 32U | 0x100U | (low & 0xFFU));
  } else if ((low & 1U) != 0) {
    handlers_.exit(low >> 1U);
  } else if (high >> 16U != 0) {
    handlers_.refuse(fmt::format("command {} of device {}", high >> 16U & 0xFFU, high >> 24U));
  } else if (low != 0) {
    system_call(low);
  }
}

void ToHost::system_call(std::uint32_t block) {
  const std::uint64_t number = load(block);
  const auto argument = [&](unsigned i) { return static_cast<std::uint32_t>(load(block + 8 * i)); };
  if (number == sys_exit) return handlers_.exit(argument(1));
  if (number != sys_write) {
    return handlers_.refuse(fmt::format("system call {}, in the block at {:#x}", number, block));
  }
  const std::uint32_t file = argument(1);
  if (file != 1 && file != 2) return handlers_.refuse(fmt::format("a write to file {}", file));
  std::ostream& stream = file == 1 ? out_ : std::cerr;
  const std::uint32_t text = argument(2);
  const std::uint32_t length = argument(3);
  std::uint32_t done = 0;
  for (std::uint8_t byte = 0; done < length && cpu_.read(text + done, {&byte, 1}) == 1; ++done) {
    stream.put(static_cast<char>(byte));
  }
  stream.flush();
  store(block, done);
  store(address_, 0);
  if (from_host_) store(*from_host_, 1);
}

std::uint64_t ToHost::load(std::uint32_t address) {
  Bytes bytes{};
  cpu_.read(address, bytes);
  return std::bit_cast<std::uint64_t>(bytes);
}

void ToHost::store(std::uint32_t address, std::uint64_t value) {
  cpu_.write(address, std::bit_cast<Bytes>(value));
}

}  // namespace pqvp
