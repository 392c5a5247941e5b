#include "tests/support/rig.hpp"

#include <fmt/format.h>

#include "platforms/devices/memory.hpp"
#include "platforms/devices/traffic.hpp"

namespace pqvp::test {

void Session::store(std::uint32_t address, Bytes bytes) const {
  EXPECT_EQ(native.debug(tlm::TLM_WRITE_COMMAND, address, bytes), bytes.size());
}

Bytes Session::load(std::uint32_t address, std::size_t size) const {
  Bytes bytes(size);
  EXPECT_EQ(native.debug(tlm::TLM_READ_COMMAND, address, bytes), size);
  return bytes;
}

JobCycles Session::cycles() const {
  pqvp_cycles read{};
  EXPECT_EQ(pqvp_read_cycles(driver, &read), PQVP_OK);
  return {Cycles{read.busy},
          {Cycles{read.load}, Cycles{read.compute}, Cycles{read.output}},
          Cycles{read.drain}};
}

void Rigs::add(RigConfig config, Fidelity fidelity, const CoreFactory& make_core,
               const Program& program) {
  config.accelerator.fidelity = fidelity;
  Platform& platform = *platforms_.emplace_back(std::make_unique<Platform>(
      Clocks{{"sys", config.bus_hertz}, {"core", config.core_hertz}}, config.bus,
      SimulationConfig{.quantum_ns = config.quantum_ns, .check_protocol = true}));
  wire_memory(platform, "ram", ram_base, config.memory);
  Core& core = *cores_.emplace_back(make_core());
  const auto& placed = wire_accelerator(platform, "acc", core, core.describe(), config.accelerator);
  wire_traffic(platform, "traffic", config.traffic, 0, "");
  NativeDriver::wire(platform, placed, [=, this, &placed, &core](NativeDriver& native) {
    pqvp_accelerator driver;
    const pqvp_io io = native.io(true);
    EXPECT_EQ(pqvp_open(&driver, &io), PQVP_OK);
    program({native, &driver, placed, core, fidelity});
    if (++finished_ == platforms_.size()) sc_core::sc_stop();
  });
}

void Rigs::add_each_fidelity(const RigConfig& config, const CoreFactory& make_core,
                             const Program& program) {
  for (const Fidelity fidelity : all_fidelities) add(config, fidelity, make_core, program);
}

void Rigs::run() {
  sc_core::sc_start(50, sc_core::SC_MS);
  EXPECT_EQ(finished_, platforms_.size()) << "a program hung";
}

}  // namespace pqvp::test

namespace pqvp {

void PrintTo(const JobCycles& cycles, std::ostream* out) {
  *out << fmt::format("busy {} (load {}, compute {}, output {}, drain {})", cycles.busy.count(),
                      cycles.phases[0].count(), cycles.phases[1].count(), cycles.phases[2].count(),
                      cycles.drain.count());
}

void PrintTo(const LinkTraffic& traffic, std::ostream* out) {
  *out << fmt::format("{} bytes, {} bursts, {} beats", traffic.bytes, traffic.bursts,
                      traffic.beats);
}

}  // namespace pqvp
