#pragma once

#include <chrono>
#include <deque>
#include <optional>

#include "rtl-bridge/plugin/embedded/ghdl_link.h"
#include "rtl-bridge/plugin/lifeline.hpp"
#include "rtl-bridge/plugin/plugin.hpp"

namespace pqvp {

/// The simulator's end of a GHDL process, which never outlives it.
class GhdlEngine final : public RtlEngine {
 public:
  /// `sources` must outlive it. The seed is that of the outputs' unknown bits.
  /// `directions` is the link's first text.
  GhdlEngine(const Sources& sources, std::uint32_t seed, const std::string& directions);
  ~GhdlEngine() override;

  /// Starts GHDL in `folder`, which holds bridge.so. Gives what it printed if the design does not
  /// elaborate.
  std::optional<std::string> launch(const std::filesystem::path& ghdl,
                                    const std::vector<std::string>& arguments,
                                    const std::filesystem::path& folder);

  const char* eval(std::uint64_t at, std::uint64_t until) override;
  void check_assertions(bool on) override { checks_ = on; }

 private:
  /// Serves GHDL until it has answered. If it dies or takes longer, sets `error_`.
  void await(std::chrono::seconds patience);
  bool has_turn_within(std::chrono::seconds patience);
  void answer_open();
  void take_printed();
  void take_line(const std::string& line);
  [[nodiscard]] std::string why_it_ended(int status) const;
  void stop();

  const Sources& sources_;
  int memory_;
  GhdlLink* link_;
  GhdlLink::Waiter waiter_{GhdlLink::simulator};
  Lifeline lifeline_;
  pid_t process_ = -1;
  int printed_ = -1;
  std::string unfinished_line_;
  std::deque<std::string> last_lines_;
  std::vector<std::uint32_t> inputs_;  ///< as GHDL has them
  bool stepped_ = false;
  bool checks_ = true;
  std::string error_;
};

}  // namespace pqvp
