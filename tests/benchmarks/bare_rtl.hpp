#pragma once

#include <deque>
#include <span>
#include <vector>

#include "models/accelerators/shell/core.hpp"
#include "platforms/firmware/drivers/pqvp_accelerator.h"
#include "rtl-bridge/protocols/axi/pins.hpp"

namespace pqvp {

/// The plug-in that a preset runs at RTL, in a bare C++ loop: no SystemC, no TLM, no monitor, and a
/// memory at address 0 that answers in the next cycle.
class BareRtl {
 public:
  explicit BareRtl(const Core& core);
  BareRtl(const BareRtl&) = delete;
  BareRtl& operator=(const BareRtl&) = delete;
  ~BareRtl() = default;

  [[nodiscard]] const pqvp_accelerator& device() const { return device_; }
  [[nodiscard]] std::uint8_t* at(std::uint32_t address) { return &memory_.at(address); }
  /// Throws if the job fails.
  void run(const pqvp_job& job);

 private:
  struct Burst {
    std::uint64_t id;
    std::uint64_t address;
    std::uint64_t beats;
  };

  std::uint32_t read_register(std::uint32_t offset);
  void write_register(std::uint32_t offset, std::uint32_t value);
  void cycle();
  void serve_reads();
  void serve_writes();

  RtlInstance rtl_;
  AxiPins slave_ = AxiPins::find({rtl_, "AXI", "s_axil_"}, AxiKind::lite);
  AxiPins master_ = AxiPins::find({rtl_, "AXI", "m_axi_"}, AxiKind::master);
  Pin clk_ = rtl_.pin("clk_i");
  Pin irq_ = rtl_.pin("irq_o");
  std::vector<std::uint8_t> memory_ = std::vector<std::uint8_t>(std::size_t{1} << 20);
  std::deque<Burst> reads_;
  Burst write_{};
  pqvp_accelerator device_{};
};

}  // namespace pqvp
