#pragma once

#include "rtl-bridge/protocols/referee.hpp"

namespace pqvp {

/// Watches the answers of a Wishbone slave.
class WishboneMonitor {
 public:
  static constexpr std::string_view unasked_answer = "unasked-answer";
  static constexpr std::string_view one_answer = "one-answer";

  explicit WishboneMonitor(Referee referee) : referee_(std::move(referee)) {}

  /// `answers` is how many of ACK, ERR and RTY are high.
  void sample(Cycles cycle, bool asked, unsigned answers) {
    referee_.begin(cycle);
    if (answers != 0 && !asked) {
      referee_.broken(unasked_answer,
                      "ack, err or rty is high with no request to answer. If the slave takes each "
                      "cycle of stb for a request, write `protocol: wishbone-pipelined`");
    }
    if (answers > 1) referee_.broken(one_answer, "more than one of ack, err and rty is high");
  }

 private:
  Referee referee_;
};

}  // namespace pqvp
