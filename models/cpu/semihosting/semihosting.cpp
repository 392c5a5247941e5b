#include "models/cpu/semihosting/semihosting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

namespace pqvp {
namespace {

enum Operation : std::uint32_t {
  sys_open = 0x01,
  sys_close = 0x02,
  sys_writec = 0x03,
  sys_write0 = 0x04,
  sys_write = 0x05,
  sys_read = 0x06,
  sys_readc = 0x07,
  sys_iserror = 0x08,
  sys_istty = 0x09,
  sys_seek = 0x0A,
  sys_flen = 0x0C,
  sys_tmpnam = 0x0D,
  sys_remove = 0x0E,
  sys_rename = 0x0F,
  sys_clock = 0x10,
  sys_time = 0x11,
  sys_system = 0x12,
  sys_errno = 0x13,
  sys_get_cmdline = 0x15,
  sys_heapinfo = 0x16,
  sys_exit = 0x18,
  sys_exit_extended = 0x20,
  sys_elapsed = 0x30,
  sys_tickfreq = 0x31,
};

constexpr std::uint32_t failed = 0xFFFF'FFFF;
constexpr std::uint32_t first_software_reason = 0x20020;
constexpr std::uint32_t application_exit = 0x20026;
constexpr std::uint64_t ns_per_second = 1'000'000'000;

/// Data moves in pieces, so that no length makes the simulator allocate.
using Chunk = std::array<std::uint8_t, 1024>;

Semihosting::Exit make_exit(std::uint32_t reason, std::uint32_t code) {
  constexpr std::array names{"breakpoint",       "watchpoint",
                             "step complete",    "run-time error",
                             "internal error",   "user interruption",
                             "application exit", "stack overflow",
                             "division by zero", "operating-system error"};
  const std::uint32_t index = reason - first_software_reason;
  const bool normal = reason == application_exit;
  return {.code = normal || code != 0 ? static_cast<std::int32_t>(code) : 1,
          .normal = normal,
          .reason = index < names.size() ? names[index] : fmt::format("reason {:#x}", reason)};
}

/// picolibc and newlib number the errors as every Unix does up to ERANGE, and in their own way
/// after.
std::uint32_t guest_errno(int host) {
  switch (host) {
    case ENOSYS:
      return 88;
    case ENOTEMPTY:
      return 90;
    case ENAMETOOLONG:
      return 91;
    default:
      return host <= ERANGE ? host : EIO;
  }
}

}  // namespace

Semihosting::Semihosting(GuestMemory& memory, Options options)
    : memory_(memory),
      files_(options.out, options.err, std::move(options.input), options.folder),
      command_line_(std::move(options.command_line)),
      time_ns_(std::move(options.time_ns)) {}

void Semihosting::reset() {
  files_.reset();
  errno_ = 0;
}

Semihosting::Result Semihosting::call(std::uint32_t operation, std::uint32_t argument) {
  if (operation == sys_exit) {
    Exit exit = make_exit(argument, 0);
    exit.has_code = !exit.normal;
    return {.exit = exit};
  }
  if (operation == sys_exit_extended) return {.exit = exit_extended(argument)};
  unmoved_ = failed;
  try {
    return {perform(operation, argument)};
  } catch (const CallError& error) {
    errno_ = guest_errno(error.host_errno());
    warn(error.what());
    return {unmoved_};
  }
}

std::uint32_t Semihosting::perform(std::uint32_t operation, std::uint32_t argument) {
  switch (operation) {
    case sys_open: {
      const auto [name, mode, length] = memory_.load_words<3>(argument);
      return files_.open(memory_.load_name(name, length), mode);
    }
    case sys_close:
      files_.close(memory_.load_words<1>(argument)[0]);
      return 0;
    case sys_writec: {
      std::array<std::uint8_t, 1> character{};
      memory_.load(argument, character);
      files_.write(GuestFiles::standard_output, character);
      return 0;
    }
    case sys_write0:
      write_string(argument);
      return 0;
    case sys_write:
      write(argument);
      return unmoved_;
    case sys_read:
      read(argument);
      return unmoved_;
    case sys_readc:
      return read_character();
    case sys_iserror:
      return memory_.load_words<1>(argument)[0] >> 31U;
    case sys_istty:
      return files_.is_console(memory_.load_words<1>(argument)[0]) ? 1 : 0;
    case sys_seek: {
      const auto [handle, position] = memory_.load_words<2>(argument);
      files_.seek(handle, position);
      return 0;
    }
    case sys_flen:
      return files_.length(memory_.load_words<1>(argument)[0]);
    case sys_tmpnam: {
      const auto [buffer, id, room] = memory_.load_words<3>(argument);
      memory_.store_string(buffer, room, fmt::format("pqvp-{:03}.tmp", id));
      return 0;
    }
    case sys_remove: {
      const auto [name, length] = memory_.load_words<2>(argument);
      files_.folder().remove(memory_.load_name(name, length));
      return 0;
    }
    case sys_rename: {
      const auto [from, from_length, to, to_length] = memory_.load_words<4>(argument);
      const std::string source = memory_.load_name(from, from_length);
      files_.folder().rename(source, memory_.load_name(to, to_length));
      return 0;
    }
    case sys_clock:
      return time_ns_() / (ns_per_second / 100);
    case sys_time:
      return time_ns_() / ns_per_second;
    case sys_system:
      throw CallError(EPERM, "SYS_SYSTEM is refused: firmware cannot run the host's commands");
    case sys_errno:
      return errno_;
    case sys_get_cmdline: {
      const auto [buffer, room] = memory_.load_words<2>(argument);
      memory_.store_string(buffer, room, command_line_);
      memory_.store_words(argument, {buffer, static_cast<std::uint32_t>(command_line_.size())});
      return 0;
    }
    case sys_heapinfo:
      // Zeros mean "unknown". picolibc passes the zeroed block itself, not a pointer to it.
      if (const auto [block] = memory_.load_words<1>(argument); block != 0) {
        memory_.store_words(block, {0, 0, 0, 0});
      }
      return 0;
    case sys_elapsed: {
      const std::uint64_t ticks = time_ns_() / (ns_per_second / ticks_per_second);
      memory_.store_words(
          argument, {static_cast<std::uint32_t>(ticks), static_cast<std::uint32_t>(ticks >> 32U)});
      return 0;
    }
    case sys_tickfreq:
      return ticks_per_second;
    default:
      throw CallError(ENOSYS, fmt::format("operation {:#x} is unknown, and gives -1", operation));
  }
}

Semihosting::Exit Semihosting::exit_extended(std::uint32_t block) {
  try {
    const auto [reason, code] = memory_.load_words<2>(block);
    return make_exit(reason, code);
  } catch (const CallError& error) {
    warn(error.what());
    return {.code = 1, .normal = false, .reason = "exit with a bad pointer"};
  }
}

void Semihosting::read(std::uint32_t block) {
  const auto [handle, buffer, length] = memory_.load_words<3>(block);
  Chunk chunk;
  for (unmoved_ = length; unmoved_ > 0;) {
    const std::uint64_t address = std::uint64_t{buffer} + (length - unmoved_);
    const auto room = std::span(chunk).first(std::min<std::size_t>(unmoved_, chunk.size()));
    const auto bytes = room.first(files_.peek(handle, room));
    if (bytes.empty()) return;
    const std::size_t stored = memory_.store_some(address, bytes);
    files_.skip(handle, stored);
    unmoved_ -= stored;
    if (stored < bytes.size()) GuestAccess::fail_at(address + stored);
    if (bytes.size() < room.size() && files_.is_console(handle)) return;
  }
}

void Semihosting::write(std::uint32_t block) {
  const auto [handle, buffer, length] = memory_.load_words<3>(block);
  Chunk chunk;
  for (unmoved_ = length; unmoved_ > 0;) {
    const std::uint64_t address = std::uint64_t{buffer} + (length - unmoved_);
    const auto room = std::span(chunk).first(std::min<std::size_t>(unmoved_, chunk.size()));
    const auto bytes = room.first(memory_.load_some(address, room));
    if (bytes.empty()) GuestAccess::fail_at(address);
    const std::size_t written = files_.write(handle, bytes);
    if (written == 0) throw CallError(ENOSPC);
    unmoved_ -= written;
  }
}

void Semihosting::write_string(std::uint32_t address) {
  Chunk chunk;
  for (std::uint64_t next = address;;) {
    const auto bytes = std::span(chunk).first(memory_.load_some(next, chunk));
    if (bytes.empty()) GuestAccess::fail_at(next);
    const auto end = std::ranges::find(bytes, 0);
    files_.write(GuestFiles::standard_output, {bytes.begin(), end});
    if (end != bytes.end()) return;
    next += bytes.size();
  }
}

std::uint32_t Semihosting::read_character() {
  std::array<std::uint8_t, 1> character{};
  if (files_.peek(GuestFiles::standard_input, character) == 0) {
    warn("the program reads past the end of its input, which picolibc shows as 255, not as EOF");
    ++reads_past_end_;
    return failed;
  }
  files_.skip(GuestFiles::standard_input, 1);
  return character[0];
}

void Semihosting::warn(const std::string& text) {
  if (text.empty() || warnings_.size() > max_warnings) return;
  std::string warning = "semihosting: " + text;
  if (std::ranges::find(warnings_, warning) != warnings_.end()) return;
  if (warnings_.size() == max_warnings) warning = "semihosting: further warnings are left out";
  warnings_.push_back(std::move(warning));
}

}  // namespace pqvp
