#pragma once

#include <memory>
#include <string>
#include <vector>

#include "models/accelerators/shell/core.hpp"
#include "models/kernel/input_error.hpp"
#include "models/kernel/parameters.hpp"

namespace pqvp {

/// Every plug-in holds this text, by which pqvp tells its version without loading it.
[[gnu::used]] static constexpr char plugin_mark[] = "pqvp plug-in for version 0.1.0";

/// Configurations by which pqvp's own checks know a design's RTL, such as "v=8 bus.width=32". Lint
/// takes the first and the last list.
struct Samples {
  std::vector<std::string> tested;    ///< in which the tests set LT and AT against RTL
  std::vector<std::string> measured;  ///< further ones for the table of accuracy
  std::vector<std::string> corners;   ///< reach the rest of the RTL; the tests synthesize them
};

/// The parameters of one device's core, and the core that they give.
class CoreSettings {
 public:
  virtual ~CoreSettings() = default;

  virtual void declare(Parameters& parameters) = 0;
  /// Throws an InputError for values that do not go together.
  [[nodiscard]] virtual std::unique_ptr<Core> make() const = 0;
};

/// A type of accelerator that a platform file can name.
struct Design {
  std::string name;
  std::string help;
  Samples samples;
  std::unique_ptr<CoreSettings> (*settings)() = nullptr;
  std::string plugin;  ///< the file that it comes from; empty if it is built in
};

/// Those that have registered since the last call.
std::vector<Design> take_new_designs();
void add_design(Design design);

/// Throws std::invalid_argument if what a core says of itself does not fit together.
void check_description(const Core& core);

/// A design registers with one static object of this type, in pqvp or in a plug-in. `Model` is a
/// Core with a text `help`, a `Config` that declares its parameters, and a constructor from that.
template <typename Model>
class Registration {
 public:
  explicit Registration(std::string name, Samples samples = {}) {
    add_design({std::move(name), Model::help, std::move(samples),
                []() -> std::unique_ptr<CoreSettings> { return std::make_unique<Settings>(); }});
  }

 private:
  struct Settings final : CoreSettings {
    void declare(Parameters& parameters) override { config.declare(parameters); }
    [[nodiscard]] std::unique_ptr<Core> make() const override {
      return std::make_unique<Model>(config);
    }

    typename Model::Config config;
  };
};

}  // namespace pqvp
