#pragma once

#include "models/kernel/failure.hpp"
#include "platforms/devices/native_driver.hpp"
#include "platforms/devices/script.hpp"
#include "platforms/workloads/workload.hpp"

namespace pqvp {

class Registers final : public Workload {
 public:
  static constexpr const char* help =
      "A script of register writes, reads and polls, and memory fills and checks, on one device.";

  void declare(Parameters& p) override;
  void load(const Documents& documents) override;
  void check() override {}
  void build(Platform& platform, Stopwatch& stopwatch) override;
  [[nodiscard]] std::int64_t progress() const override;
  [[nodiscard]] std::string pending() const override;
  [[nodiscard]] bool checked_something() const override { return checks_ != 0; }
  void report(Statistics& out, double simulated_seconds) const override;

 private:
  [[nodiscard]] const PlacedBlock& choose_block(const Platform& platform) const;
  void check_fit(const ScriptStep& step) const;

  void carry_out(NativeDriver& native, const ScriptStep& step);
  std::uint32_t access(NativeDriver& native, tlm::tlm_command command,
                       const ScriptStep& step) const;
  void read(NativeDriver& native, const ScriptStep& step);
  void poll(NativeDriver& native, const ScriptStep& step);
  void fill_or_check(NativeDriver& native, const ScriptStep& step) const;
  /// Ends the run, with the place of the present step in front of the message.
  [[noreturn]] void stop(NativeDriver& native, Failure failure, const std::string& message) const;
  /// To end a message with; empty unless the device is keeping a handshake waiting.
  [[nodiscard]] std::string stall() const;

  std::string script_path_;
  std::string device_;

  Script script_;
  const PlacedBlock* block_ = nullptr;
  std::size_t steps_done_ = 0;
  std::int64_t checks_ = 0;
  std::vector<std::string> reads_;
};

}  // namespace pqvp
