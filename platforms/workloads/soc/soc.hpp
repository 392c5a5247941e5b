#pragma once

#include "platforms/workloads/firmware_workload.hpp"
#include "platforms/workloads/given_rings.hpp"
#include "platforms/workloads/soc/load.hpp"

namespace pqvp {

class Soc final : public ShippedWorkload {
 public:
  static constexpr const char* help =
      "Firmware that serves requests on every accelerator at once, as fast as they go or at a "
      "rate. Each result is checked.";

  void declare(Parameters& p) override;
  void fit(std::span<const DeviceSettings> devices) override;
  void check() override;
  void build(Platform& platform, Stopwatch& stopwatch) override;
  [[nodiscard]] std::int64_t jobs() const override;
  [[nodiscard]] std::int64_t progress() const override { return load_->progress(); }
  [[nodiscard]] std::string pending() const override;
  void report(Statistics& out, double simulated_seconds) const override;
  void warn(std::vector<std::string>& warnings) const override;

 private:
  /// A device of the firmware's plan.
  struct Member {
    soc::Load::Queue* queue;
    std::size_t number;  ///< in its pool

    [[nodiscard]] const PlacedBlock& placed() const { return *queue->client.members()[number]; }
  };

  std::uint32_t host_call(std::uint32_t operation, std::uint32_t argument);
  std::uint32_t write_plan(std::uint32_t address);
  std::uint32_t write_call(std::uint32_t address);
  std::uint32_t next_request(const Member& member, bool after_one);
  void report_pools(Statistics& out, bool valid) const;

  std::int64_t quota_ = 100;
  double rate_ = 0;
  std::uint32_t coalesce_ = 1;
  soc::DemandConfig demands_;

  GivenRings given_rings_;
  std::vector<const Device*> devices_;
  const Platform* platform_ = nullptr;
  Stopwatch* stopwatch_ = nullptr;
  soc::Load* load_ = nullptr;
  std::vector<Member> members_;
};

}  // namespace pqvp
