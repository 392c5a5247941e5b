#pragma once

#include <cstdint>
#include <systemc>

namespace pqvp {

/// Injects a lost interrupt: a wire that stays low for one of the times that its source is high.
class LossyLine final : public sc_core::sc_module {
 public:
  sc_core::sc_signal<bool> source{"source"};
  sc_core::sc_out<bool> out{"out"};

  /// `lost` counts from 1.
  LossyLine(const sc_core::sc_module_name& name, std::int64_t lost) : sc_module(name), lost_(lost) {
    SC_METHOD(follow);
    sensitive << source;
    dont_initialize();
  }

  [[nodiscard]] bool has_lost() const { return rises_ >= lost_; }

 private:
  SC_HAS_PROCESS(LossyLine);

  void follow() { out.write(source.read() && ++rises_ != lost_); }

  std::int64_t lost_;
  std::int64_t rises_ = 0;
};

}  // namespace pqvp
