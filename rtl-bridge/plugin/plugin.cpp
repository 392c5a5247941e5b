#include "rtl-bridge/plugin/plugin.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "models/kernel/input_error.hpp"
#include "rtl-bridge/plugin/builder.hpp"
#include "rtl-bridge/plugin/embedded/abi.h"
#include "rtl-bridge/plugin/ghdl/plugin.hpp"
#include "rtl-bridge/plugin/input_log.hpp"

namespace pqvp {
namespace {

const char* opening(const char* name, const char* mode) {
  try {
    return InputLog::of_process().opening(name, mode);
  } catch (const std::exception&) {
    return nullptr;  // a file that cannot be logged is not read
  }
}

class VerilatedEngine final : public RtlEngine {
 public:
  VerilatedEngine(const PqvpPluginApi& api, PqvpModel* model) : api_(api), model_(model) {
    outline = Outline::parse(api.outline);
    for (std::size_t i = 0; i < outline.ports.size(); ++i) {
      outline.ports[i].pin = {api.storage(model, i), outline.ports[i].width};
    }
  }
  ~VerilatedEngine() override { api_.destroy(model_); }

  const char* eval(std::uint64_t at, std::uint64_t /*until*/) override {
    return api_.eval(model_, at);
  }
  void check_assertions(bool on) override { api_.check(model_, on ? 1 : 0); }
  void dump(std::uint64_t time) override { api_.dump(model_, time); }

 private:
  PqvpPluginApi api_;
  PqvpModel* model_;
};

/// A Verilated design in a shared object.
class VerilatedPlugin final : public Plugin {
 public:
  VerilatedPlugin(const RtlDesign& design, bool trace) : Plugin(design) {
    const auto product = PluginBuilder(design, sources(), trace).obtain();
    set_hash(product.hash);
    // Each plug-in has its own copy of Verilator's runtime, which RTLD_LOCAL keeps apart. None is
    // ever unloaded, because that runtime's thread-local objects last as long as the thread.
    if (void* library = ::dlopen(product.file.c_str(), RTLD_NOW | RTLD_LOCAL)) {
      api_ = static_cast<const PqvpPluginApi*>(::dlsym(library, "pqvp_plugin_api"));
    }
    if (api_ == nullptr) {
      throw InputError("", fmt::format("cannot load the RTL of {} ({}): set PQVP_CACHE to an empty "
                                       "folder on a file system that lets programs run",
                                       design.top, ::dlerror()));
    }
    api_->watch(opening);
  }

  [[nodiscard]] std::unique_ptr<RtlEngine> start(std::uint32_t seed,
                                                 const std::string& fst_file) const override {
    if (!fst_file.empty() && api_->dump == nullptr) {
      throw std::logic_error(design().top + " was loaded without tracing");
    }
    PqvpModel* const model = api_->create(seed, fst_file.empty() ? nullptr : fst_file.c_str());
    if (model == nullptr) {
      throw std::runtime_error("cannot create Verilator's model of " + design().top);
    }
    return std::make_unique<VerilatedEngine>(*api_, model);
  }

 private:
  const PqvpPluginApi* api_ = nullptr;
};

}  // namespace

std::shared_ptr<Plugin> Plugin::load(const RtlDesign& design, bool trace) {
  if (is_vhdl(design)) return std::make_shared<GhdlPlugin>(design);
  return std::make_shared<VerilatedPlugin>(design, trace);
}

void Plugin::survey(const RtlDesign& design) {
  if (is_vhdl(design)) return;  // It reads only its listed files until it runs.
  const Sources sources(design);
  PluginBuilder(design, sources, false).survey();
}

Outline Plugin::inspect(const RtlDesign& design) {
  if (is_vhdl(design)) {
    Outline outline = GhdlPlugin(design).start(0, "")->outline;
    for (RtlPort& port : outline.ports) port.pin = port.unknown = {};
    return outline;
  }
  const Sources sources(design);
  return Outline::parse(sources.with_real_paths(PluginBuilder(design, sources, false).inspect()));
}

}  // namespace pqvp
