#include "rtl-bridge/plugin/plugin.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "models/kernel/input_error.hpp"
#include "rtl-bridge/plugin/builder.hpp"
#include "rtl-bridge/plugin/embedded/abi.h"
#include "rtl-bridge/plugin/input_log.hpp"
#include "rtl-bridge/plugin/vhdl.hpp"

namespace pqvp {
namespace {

const char* opening(const char* name, const char* mode) {
  try {
    return InputLog::of_process().opening(name, mode);
  } catch (const std::exception&) {
    return nullptr;  // a file that cannot be logged is not read
  }
}

}  // namespace

std::shared_ptr<Plugin> Plugin::load(const RtlDesign& design, bool trace) {
  return std::shared_ptr<Plugin>(new Plugin(design, trace));
}

void Plugin::survey(const RtlDesign& design) {
  const RtlDesign verilog = without_vhdl(design);
  const Sources sources(verilog);
  PluginBuilder(verilog, sources, false).survey();
}

Plugin::Plugin(const RtlDesign& design, bool trace)
    : top_(design.top), given_(design), design_(without_vhdl(design)), sources_(design_) {
  const auto product = PluginBuilder(design_, sources_, trace).obtain();
  hash_ = product.hash;
  // Each plug-in has its own copy of Verilator's runtime, which RTLD_LOCAL keeps apart. None is
  // ever unloaded, because that runtime's thread-local objects last as long as the thread.
  if (void* library = ::dlopen(product.file.c_str(), RTLD_NOW | RTLD_LOCAL)) {
    api_ = static_cast<const PqvpPluginApi*>(::dlsym(library, "pqvp_plugin_api"));
  }
  if (api_ == nullptr) {
    throw InputError("", fmt::format("cannot load the RTL of {} ({}): set PQVP_CACHE to an empty "
                                     "folder on a file system that lets programs run",
                                     top_, ::dlerror()));
  }
  api_->watch(opening);
}

}  // namespace pqvp
