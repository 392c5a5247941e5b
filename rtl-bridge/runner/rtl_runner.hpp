#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "models/kernel/failure.hpp"
#include "models/kernel/timeline.hpp"
#include "rtl-bridge/plugin/instance.hpp"
#include "rtl-bridge/protocols/axi/dma_transactor.hpp"
#include "rtl-bridge/protocols/register_transactor.hpp"

namespace pqvp {

struct RtlOptions {
  std::uint32_t seed = 1;       ///< of the power-up state
  std::filesystem::path waves;  ///< an FST file, or empty
  /// The run counts as hung when the RTL keeps a handshake waiting for so long.
  Cycles stall_timeout{100'000};
  TraceWindow window{};  ///< of the waves
};

enum class SlaveProtocol { axi4_lite, apb };

/// Which ports of a design do what. An empty name stands for a port that it does not have.
struct RtlInterface {
  std::string clock;
  std::string reset;
  bool reset_active_high = false;
  SlaveProtocol slave = SlaveProtocol::axi4_lite;
  std::string slave_prefix;
  std::optional<std::string> master_prefix;
  std::string interrupt;
  std::string idle;
  /// How far the design may lag behind its reset and its idle signal. The first access waits so
  /// long after reset, and the clock runs on so long after any activity.
  Cycles settling;
};

/// Clocks a Verilated design, and stands between its pins and a BusBlock's sockets.
///
/// It simulates cycle k at edge k + 1, when all its inputs are known. It runs ahead of the kernel
/// while nothing else is due, and stops the clock while the design is idle.
class RtlRunner final : public sc_core::sc_module {
 public:
  class Client {
   public:
    /// The interrupt takes this level at the end of `cycle`.
    virtual void on_interrupt(bool level, Cycles cycle) = 0;
    /// Every pin has its value of `cycle`. It may call `fail`, and must not touch the kernel
    /// otherwise, whose time may be behind.
    virtual void before_rising_edge(Cycles /*cycle*/) {}
    /// The idle signal has risen.
    virtual void on_idle() {}

   protected:
    ~Client() = default;
  };

  /// Make it inside the block that it serves, whose name its messages bear. Builds the plug-in if
  /// it is not in the cache; throws an InputError if that fails or the ports do not fit.
  RtlRunner(const sc_core::sc_module_name& name, const RtlDesign& design, const RtlInterface& ports,
            const RtlOptions& options, const DmaSockets& sockets, Client& client);

  /// As BusBlock's.
  Cycles access(RegisterAccess& access, Cycles cycle);
  [[nodiscard]] std::optional<std::string> stall() const;

  /// For ports beyond the interface. What is set before the simulation starts holds during reset.
  [[nodiscard]] const RtlInstance& rtl() const { return rtl_; }
  /// Settles the design after such a port has been set, without a clock edge.
  void settle();

  [[nodiscard]] const std::string& hash() const { return plugin_->hash(); }
  /// Cycles so far with the idle signal low or absent.
  [[nodiscard]] Cycles busy_cycles() const { return busy_cycles_; }

 private:
  SC_HAS_PROCESS(RtlRunner);

  void start_of_simulation() override;
  void run();
  /// Simulates one cycle. True if it made something happen outside the RTL.
  bool step();
  [[nodiscard]] std::uint64_t edge_picoseconds(Cycles cycle) const;
  void trace_until_rising_edge();
  void dump(std::uint64_t picoseconds);
  /// The next cycle that needs a clock; `never` while the design is idle and nobody calls it.
  [[nodiscard]] Cycles next_cycle() const;
  void schedule();
  [[nodiscard]] std::optional<Stall> longest_stall() const;
  [[nodiscard]] std::optional<FailureReport> hang() const;
  /// Calls `action`, and gives the failure that an error in the RTL amounts to.
  template <typename Action>
  std::optional<FailureReport> attempt(Action action);

  std::string block_;
  Clock clock_;
  Client& client_;
  std::shared_ptr<Plugin> plugin_;
  RtlInstance rtl_;
  bool tracing_;
  TraceWindow window_;
  Cycles stall_timeout_;
  Cycles settling_;
  bool reset_active_high_;
  Pin clk_, reset_, irq_pin_, idle_pin_;
  std::unique_ptr<RegisterTransactor> registers_;
  DmaTransactor dma_;

  Cycles cycle_;  ///< the first that has not been simulated or skipped
  Cycles awake_until_ = settling_;
  Cycles next_stall_check_;
  Cycles busy_cycles_;
  bool idle_ = true;
  bool irq_level_ = false;
  /// Met while running ahead, and raised when the kernel has caught up.
  std::optional<FailureReport> failure_;
  sc_core::sc_event due_;
  sc_core::sc_mutex one_access_{"one_access"};
  sc_core::sc_event answered_;
  Cycles answered_in_;
};

}  // namespace pqvp
