#include "platforms/workloads/shipped_firmware.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "models/kernel/input_error.hpp"
#include "platforms/devices/block_driver.hpp"
#include "platforms/devices/processor.hpp"
#include "platforms/devices/user_code.hpp"
#include "platforms/machine/loader.hpp"

namespace pqvp {
namespace {

/// Where the build links the programs.
constexpr std::uint64_t usual_base = 0x8000'0000;
/// A stack gets so much more than it needs if there is room: for users' drivers, and for another
/// compiler's frames.
constexpr std::uint64_t spare_stack_bytes = 128U << 10U;
constexpr std::uint64_t stack_alignment = 16;

std::uint64_t aligned_up(std::uint64_t address, std::uint64_t alignment) {
  return (address + alignment - 1) / alignment * alignment;
}

std::uint64_t start_of(const Window& memory) {
  return memory.holds(usual_base) ? usual_base : aligned_up(memory.base, stack_alignment);
}

std::string usual_memory(const Platform& platform) {
  const auto found = std::ranges::find_if(platform.memories(),
                                          [](const Window& ram) { return ram.holds(usual_base); });
  return found != platform.memories().end() ? found->name : "";
}

Isa isa_of(const Platform& platform) {
  return (platform.processor != nullptr ? platform.processor->cpu.config() : CpuConfig{}).isa();
}

/// The richest that the CPU can run.
std::string build_for(const Platform& platform) {
  const Isa cpu = isa_of(platform);
  std::string best = "rv32imc";
  if (!cpu.covers(Isa::parse(best))) {
    throw InputError(
        platform.cpu_name + ".isa",
        fmt::format("is {}, but pqvp's own firmware needs at least {}", cpu.text(), best));
  }
  for (const auto& folder : std::filesystem::directory_iterator(data_folder() / "firmware")) {
    if (!folder.is_directory()) continue;
    const std::string name = folder.path().filename();
    if (const Isa its = Isa::parse(name); cpu.covers(its) && its.covers(Isa::parse(best)))
      best = name;
  }
  return best;
}

ElfImage linked(const ShippedFirmware::Program& program, const std::string& isa, std::uint64_t code,
                std::uint64_t data, std::span<const PlacedBlock* const> blocks) {
  std::vector<const BlockDriver*> drivers;
  for (const PlacedBlock* block : blocks) {
    if (block == nullptr || block->driver == nullptr) continue;
    if (std::ranges::count(drivers, block->driver) == 0) drivers.push_back(block->driver);
  }
  if (drivers.empty() && code == usual_base && data == usual_base)
    return ElfImage(program.file(isa));
  const std::string object = program.name + (drivers.empty() ? ".o" : "-blocks.o");
  return BlockDriver::link(
      program.file(isa).replace_filename(object), drivers,
      {fmt::format("-Wl,--defsym=__rom={:#x},--defsym=__ram={:#x}", code, data), "-u",
       program.family.empty() ? "main" : program.family});
}

}  // namespace

void Placement::declare(Parameters& p) {
  p.text("device", "code", code,
         "The memory for the firmware's code and constants; by default that at 0x80000000, or else "
         "the first.");
  p.text("device", "data", data, "The one for its variables and its stack; by default the code's.");
  p.text("device", "memory", buffers,
         "The one for its inputs and outputs, such as keys; by default the data's.");
}

std::filesystem::path ShippedFirmware::Program::file(const std::string& isa) const {
  return data_folder() / "firmware" / isa / (name + (family.empty() ? "" : "-" + family) + ".elf");
}

void ShippedFirmware::Program::require() const {
  std::error_code error;
  if (std::filesystem::is_regular_file(file(), error)) return;
  throw InputError("", fmt::format("{} is missing, as it is when pqvp is built without a RISC-V "
                                   "cross-compiler; install one (on Debian, `sudo apt install "
                                   "gcc-riscv64-unknown-elf`), and build pqvp again",
                                   file().string()));
}

ShippedFirmware::ShippedFirmware(const Program& program, const Placement& placement,
                                 Platform& platform, std::span<const PlacedBlock* const> blocks)
    : platform_(platform),
      name_(program.workload),
      isa_(build_for(platform)),
      code_{"code",
            platform.free_memory("workload.code",
                                 placement.code.empty() ? usual_memory(platform) : placement.code)},
      data_{"data", platform.free_memory("workload.data", placement.data.empty() ? code_.memory.name
                                                                                 : placement.data)},
      buffers_{"buffers", platform.free_memory("workload.memory", placement.buffers.empty()
                                                                      ? data_.memory.name
                                                                      : placement.buffers)},
      image_(linked(program, isa_, start_of(code_.memory), start_of(data_.memory), blocks)) {
  const auto symbol = [&](const char* name) { return image_.address_of(name).value(); };
  const bool together = code_.memory.name == data_.memory.name;
  code_.end = together ? symbol("__data_start")
                       : symbol("__data_source") + symbol("__data_end") - symbol("__data_start");
  code_.bytes = code_.end - start_of(code_.memory);
  data_.end = symbol("__stack");
  data_.bytes = data_.end - symbol("__data_start");
}

void ShippedFirmware::warn(std::vector<std::string>& warnings) const {
  // No shipped program is built with atomics or single-bit instructions.
  if (Isa::parse(isa_ + "_a_zbs").covers(isa_of(platform_))) return;
  warnings.push_back(
      fmt::format("part of {}.isa has no effect, since the nearest build of the firmware is for "
                  "{}; give it zbb "
                  "alone, or all of zba, zbb and zbkb",
                  platform_.cpu_name, isa_));
}

pqvp_block_place ShippedFirmware::place_of(const PlacedBlock* block, bool interrupts) const {
  if (block == nullptr || block->driver == nullptr) return {};
  return {block->driver->address_in(image_), static_cast<std::uint32_t>(block->window.base),
          interrupts ? block->irq_number.value_or(0) : 0};
}

std::uint64_t ShippedFirmware::end_in(const Window& memory) const {
  std::uint64_t end = memory.base;
  for (const Part* part : {&code_, &data_, &buffers_}) {
    if (part->memory.name == memory.name) end = std::max(end, part->end);
  }
  return end;
}

std::uint32_t ShippedFirmware::take(Part& part, std::uint64_t bytes, std::uint64_t alignment) {
  const std::uint64_t before = end_in(part.memory);
  last_taken_ = aligned_up(before, alignment);
  part.end = last_taken_ + bytes;
  part.bytes += part.end - before;
  taken_ += static_cast<std::int64_t>(part.end - before);
  return static_cast<std::uint32_t>(last_taken_);
}

void ShippedFirmware::grow_last_buffer(std::uint64_t bytes) {
  const std::uint64_t buffer = last_taken_;
  if (buffer + bytes <= buffers_.end) return;
  take(buffers_, buffer + bytes - buffers_.end, 1);
  last_taken_ = buffer;
  require_room();
}

std::uint32_t ShippedFirmware::take_stack(std::uint64_t bytes) {
  stack_bytes_ = bytes;
  const std::uint64_t wanted = aligned_up(end_in(data_.memory), stack_alignment) + bytes;
  const std::uint64_t limit = (data_.memory.last() + 1) / stack_alignment * stack_alignment;
  stack_top_ = std::min(wanted + spare_stack_bytes, limit);
  return static_cast<std::uint32_t>(stack_top_);
}

void ShippedFirmware::require_room() const {
  for (const Part* checked : {&code_, &data_, &buffers_}) {
    const Window& memory = checked->memory;
    const std::uint64_t stack = memory.name == data_.memory.name ? stack_bytes_ : 0;
    const std::uint64_t end = aligned_up(end_in(memory), stack != 0 ? stack_alignment : 1) + stack;
    if (end <= memory.last() + 1) continue;
    std::vector<std::string> parts;
    for (const Part* part : {&code_, &data_, &buffers_}) {
      if (part->memory.name != memory.name) continue;
      parts.push_back(fmt::format("{} bytes of {}", part->bytes, part->what));
    }
    if (stack != 0) parts.push_back(fmt::format("{} bytes of stack", stack));
    refuse_size(*std::ranges::find(platform_.memories(), memory.name, &Window::name),
                platform_.scratch(), end,
                fmt::format("workload {} has {} there", name_, fmt::join(parts, ", ")));
  }
}

std::optional<std::string> ShippedFirmware::overflow(std::uint64_t stack_bytes) const {
  const std::uint64_t floor = end_in(data_.memory);
  if (stack_bytes_ == 0 || floor + stack_bytes <= stack_top_) return std::nullopt;
  const std::string fix =
      stack_bytes > stack_bytes_ + spare_stack_bytes
          ? "make a driver's large arrays static"
          : fmt::format("make {}.size {} bytes larger", data_.memory.name,
                        aligned_up(floor + stack_bytes - stack_top_, stack_alignment));
  return fmt::format("the firmware's stack grew to {} bytes, and has room for {}; {}", stack_bytes,
                     stack_top_ - floor, fix);
}

}  // namespace pqvp
