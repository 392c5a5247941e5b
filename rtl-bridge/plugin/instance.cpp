#include "rtl-bridge/plugin/instance.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/kernel/input_error.hpp"
#include "rtl-bridge/plugin/files.hpp"

namespace pqvp {
namespace {

namespace fs = std::filesystem;

/// Verilator's writer does not report a file that it cannot open.
void create_wave_file(const fs::path& file) {
  try {
    write_file(fs::absolute(file), "");
  } catch (const fs::filesystem_error& error) {
    throw InputError("", fmt::format("cannot write waves to {} ({}): choose another folder",
                                     file.string(), error.code().message()));
  }
}

}  // namespace

RtlInstance::RtlInstance(std::shared_ptr<Plugin> plugin, std::uint32_t initial_state_seed,
                         const fs::path& fst_file)
    : plugin_(std::move(plugin)), tracing_(!fst_file.empty()) {
  if (tracing_) create_wave_file(fst_file);
  engine_ = plugin_->start(initial_state_seed, fst_file);
  for (const RtlPort& port : ports()) {
    if (port.direction == Direction::input) port.pin.set(0);
  }
}

std::optional<Pin> RtlInstance::find(std::string_view name) const {
  const auto port = std::ranges::find(ports(), name, &RtlPort::name);
  if (port == ports().end()) return std::nullopt;
  port->use = RtlPort::Use::bound;
  return port->pin;
}

Pin RtlInstance::pin(std::string_view name) const {
  if (const auto found = find(name)) return *found;
  throw InputError(
      "", fmt::format("{} has no port {}: add it to the module, or rename the port that serves",
                      top(), name));
}

void RtlInstance::throw_error(const char* error) const {
  throw RtlError(plugin_->sources().with_real_paths(error));
}

}  // namespace pqvp
