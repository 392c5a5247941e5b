#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "models/accelerators/shell/accelerator.hpp"
#include "models/bus/bus.hpp"
#include "models/cpu/cpu_config.hpp"
#include "models/kernel/fidelity.hpp"
#include "models/kernel/lossy_line.hpp"
#include "models/memory/memory.hpp"
#include "models/peripherals/traffic.hpp"
#include "platforms/host.hpp"
#include "platforms/platform_trace.hpp"
#include "platforms/simulation_config.hpp"
#include "rtl-bridge/plugin/design.hpp"

namespace pqvp {

class Cpu;
class RtlBlock;
struct RtlManifest;
struct RtlOptions;

/// Frequencies in Hz, by name.
using Clocks = std::map<std::string, std::uint64_t>;

/// Where and how a core sits in a platform.
struct Placement {
  std::uint64_t base = 0x4000'0000;
  std::uint32_t irq = 1;
  std::string clock;
  Fidelity fidelity = Fidelity::at;
  int priority = 0;
  ShellConfig shell;
  std::uint32_t rtl_seed = 1;
  std::uint32_t lose_irq = 0;
  std::optional<RtlDesign> own_core;  ///< a user's RTL, in place of the core's own

  void declare(Parameters& p);
};

/// Where a user's RTL sits in a platform.
struct RtlPlacement {
  std::uint64_t base = 0x4000'0000;
  std::uint64_t size = 4096;
  std::uint32_t irq = 1;
  std::string clock;
  int priority = 0;
  std::uint32_t rtl_seed = 1;
  std::uint32_t lose_irq = 0;

  void declare(Parameters& p);
};

/// A CPU that firmware may run on.
struct CpuSlot {
  std::string name;
  CpuConfig config;
  std::string clock;
  int priority = 0;
  const Cpu* built = nullptr;
  MasterTimes times;  ///< of a shared port
};

void declare_priority(Parameters& p, int& priority);

/// A device with registers, as a host sees it.
struct PlacedBlock {
  std::string name;
  Window window;
  std::optional<std::uint32_t> irq_number;  ///< nothing if it has no interrupt
  Clock clock;
  std::unique_ptr<sc_core::sc_signal<bool>> irq;
  const BusBlock* block = nullptr;
  bool crosses = false;  ///< whether its clock is another than the bus's
  const LossyLine* lossy = nullptr;
  BusBlock* unwatched = nullptr;  ///< as a Host takes it
  std::string rtl_hash;           ///< empty unless it runs as RTL
};

struct PlacedAccelerator : PlacedBlock {
  Placement placement;
  Core& core;
  std::unique_ptr<Accelerator> module;
};

struct PlacedRtl : PlacedBlock {
  const RtlBlock* module = nullptr;
};

/// Builds a system on one bus, and owns its parts. Mistakes throw an InputError whose key is the
/// full name of the parameter at fault.
class Platform {
 public:
  /// The timeline and the RTL's waves go into `trace_dir`, unless that is empty.
  Platform(Clocks clocks, const BusConfig& bus, const SimulationConfig& simulation,
           std::filesystem::path trace_dir = {});

  const Memory& add_memory(const std::string& name, std::uint64_t base,
                           const Memory::Config& config);
  /// A promise that only one accelerator is at work at any time. Comes after the last memory.
  void let_accelerators_take_turns();
  /// Takes its scratch space from the top of `memory`; "" is the first memory.
  Traffic& add_traffic(const std::string& name, const Traffic::Config& config, int priority,
                       const std::string& memory);
  /// The core must outlive the platform.
  PlacedAccelerator& add_accelerator(const std::string& name, Core& core,
                                     const Placement& placement);
  const PlacedRtl& add_rtl(const std::string& name, const RtlManifest& manifest,
                           const RtlPlacement& placement);
  void add_host(const PlacedBlock& placed, Host::Program program);
  /// How far the run has come. One that fails may leave a host ahead of the kernel.
  [[nodiscard]] sc_core::sc_time time_reached() const;

  /// Comes before any device with registers. The slot must outlive the platform.
  void offer_cpu(CpuSlot& slot);
  /// Throws an InputError if none was offered.
  [[nodiscard]] CpuSlot& cpu_slot() const;
  /// For a target that has only `b_transport`.
  void add_registers(const Window& window, TargetSocket& target);
  /// The master that has the CPU's name is timed as the CPU.
  void add_master(const std::string& name, InitiatorSocket& socket, Bus::MasterOptions options);
  [[nodiscard]] Crossing crossing_for(const std::string& name, const std::string& clock_name) const;

  /// The part of a memory that nobody has taken; "" is the first memory. `key` is the parameter
  /// that named it.
  Window& free_memory(const std::string& key, const std::string& memory);

  /// Null unless the run is traced.
  [[nodiscard]] PlatformTrace* trace() const { return trace_.get(); }
  /// Empty unless the run is traced.
  MasterTrace trace_master(const std::string& device);

  [[nodiscard]] const Bus& bus() const { return bus_; }
  [[nodiscard]] const SimulationConfig& simulation() const { return simulation_; }
  [[nodiscard]] const std::vector<std::unique_ptr<PlacedAccelerator>>& accelerators() const {
    return accelerators_;
  }
  /// Accelerators and users' RTL.
  [[nodiscard]] const std::vector<const PlacedBlock*>& blocks() const { return blocks_; }
  [[nodiscard]] const std::vector<Window>& memories() const { return memories_; }
  /// What background masters overwrite, under their names.
  [[nodiscard]] const std::vector<Window>& scratch() const { return scratch_; }
  /// Whether anything runs on a clock other than the bus's.
  [[nodiscard]] bool has_crossing() const;
  /// Whether any memory's banks were, as `Memory::banks_were_split` has it.
  [[nodiscard]] bool banks_were_split() const;
  /// Of the clocks that something runs on.
  [[nodiscard]] Clock slowest_clock() const;

 private:
  [[nodiscard]] Clock clock(const std::string& key, const std::string& name) const;
  [[nodiscard]] RtlOptions rtl_options(const std::string& name, std::uint32_t seed) const;
  void require_free_irq(const PlacedBlock& placed) const;
  void connect_block(PlacedBlock& placed, BusBlock& block, InitiatorSocket& registers,
                     Bus::MasterOptions options, std::uint32_t lose_irq);
  void connect_registers(const std::string& name, InitiatorSocket& from, TargetSocket& to);
  void connect(const std::string& link, InitiatorSocket& from, TargetSocket& to);
  WriteAddress& connect_master(const std::string& name, InitiatorSocket& read,
                               InitiatorSocket& write, Bus::MasterOptions options);
  template <typename Module, typename... Arguments>
  Module& make(const std::string& name, Arguments&&... arguments);

  Clocks clocks_;
  SimulationConfig simulation_;
  std::filesystem::path trace_dir_;
  Bus bus_;
  std::unique_ptr<PlatformTrace> trace_;
  std::vector<Window> memories_;
  std::vector<Window> free_memory_;
  std::vector<Memory*> memory_modules_;
  std::vector<Window> scratch_;
  CpuSlot* cpu_ = nullptr;
  std::vector<std::unique_ptr<PlacedAccelerator>> accelerators_;
  std::deque<PlacedRtl> rtl_blocks_;
  std::vector<const PlacedBlock*> blocks_;
  std::vector<const Host*> hosts_;
  std::vector<std::unique_ptr<sc_core::sc_module>> modules_;
};

}  // namespace pqvp
