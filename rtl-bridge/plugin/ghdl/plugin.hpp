#pragma once

#include "rtl-bridge/plugin/plugin.hpp"
#include "rtl-bridge/plugin/tools.hpp"

namespace pqvp {

/// A VHDL design. Each running copy is a process of GHDL's simulator.
class GhdlPlugin final : public Plugin {
 public:
  /// Throws an InputError if there is no GHDL.
  explicit GhdlPlugin(const RtlDesign& design);

  [[nodiscard]] std::unique_ptr<RtlEngine> start(std::uint32_t seed,
                                                 const std::string& fst_file) const override;
  [[nodiscard]] bool has_delays() const override { return true; }

 private:
  /// The shared object of embedded/ghdl_vpi.cc, from the cache.
  [[nodiscard]] std::string bridge() const;
  [[nodiscard]] std::string with_generics(std::string text) const;
  /// Gives the arguments that name the top, in `folder`.
  [[nodiscard]] std::vector<std::string> analyse(const std::filesystem::path& folder) const;
  [[noreturn]] void refuse(const std::string& printed) const;

  Ghdl ghdl_ = Ghdl::find();
};

}  // namespace pqvp
