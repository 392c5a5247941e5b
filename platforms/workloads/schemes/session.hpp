#pragma once

#include <functional>
#include <map>

#include "models/cpu/cpu.hpp"
#include "models/cpu/elf/elf_image.hpp"
#include "platforms/devices/platform.hpp"
#include "platforms/firmware/programs/kem/protocol.h"
#include "platforms/machine/stopwatch.hpp"
#include "platforms/workloads/schemes/cost.hpp"
#include "platforms/workloads/schemes/jobs.hpp"
#include "platforms/workloads/schemes/offload.hpp"
#include "platforms/workloads/shipped_firmware.hpp"

namespace pqvp::schemes {

/// The host's side of the program `kem`: it hands out the requests, checks the outputs and keeps
/// the costs.
class Session {
 public:
  struct Plan {
    Offload offload;
    bool interrupts = true;
    std::int64_t jobs = 0;
    std::int64_t compared_jobs = 0;  ///< the first so many, which the baseline runs too
    bool reports_outputs = false;
    std::size_t longest_message = 0;       ///< if a later job's may be longer than the first's
    std::function<Job(std::int64_t)> job;  ///< called in order, once for each
  };

  /// The plan's device and hasher, either of which may be null.
  static std::array<const PlacedBlock*, 2> blocks_of(const Offload& offload,
                                                     const Platform& platform);
  /// It takes its buffers and its stack from `firmware`.
  Session(Plan plan, const Platform& platform, Stopwatch& stopwatch, ShippedFirmware& firmware);

  /// Serves a call of protocol.h.
  std::uint32_t serve(Cpu& cpu, std::uint32_t call, std::uint32_t argument);

  [[nodiscard]] bool uses_drivers() const { return blocks_at_ != 0; }
  [[nodiscard]] std::int64_t jobs_done() const { return jobs_done_; }
  [[nodiscard]] bool finished() const { return jobs_done_ == plan_.jobs; }
  /// Such as "encaps of job 3".
  [[nodiscard]] std::string current() const;
  /// From the first request to the end of the last whole job.
  [[nodiscard]] double seconds() const { return ended_s_ - began_s_; }
  [[nodiscard]] std::int64_t decryption_failures() const { return decryption_failures_; }
  [[nodiscard]] std::int64_t invalid_signatures() const { return invalid_signatures_; }
  /// Of a message, in bytes, for a hasher that does not take it in parts.
  [[nodiscard]] std::size_t longest_copy() const { return longest_copy_; }
  [[nodiscard]] std::uint64_t digest() const { return digest_; }
  [[nodiscard]] const std::map<Operation, Cost>& costs() const { return costs_; }
  /// The outputs, if the plan asks for them, and the first that was wrong.
  [[nodiscard]] const Statistics& findings() const { return findings_; }

 private:
  [[nodiscard]] const char* operation_name() const {
    return kind_.operations[job_[step_].operation].name;
  }
  [[nodiscard]] Spent spent(Cpu& cpu) const;
  void take_memory(const CpuConfig& cpu);
  Operation hand_out(Cpu& cpu, std::uint32_t buffers);
  void take_back(Cpu& cpu, const pqvp_kem_outcome& outcome);
  void check(const char* field, const Bytes& expected, const Bytes& got);
  void keep(const char* name, Value value);
  [[noreturn]] void job_failed(const pqvp_kem_failure& failure) const;

  Plan plan_;
  const pqvp_scheme_kind& kind_;
  pqvp_kem_setup setup_;
  Stopwatch& stopwatch_;
  ShippedFirmware& firmware_;
  pqvp_field_buffers buffers_{};  ///< with the room in each
  const PlacedBlock* device_;
  const PlacedBlock* hasher_;
  pqvp_kem_blocks blocks_{};
  std::uint32_t blocks_at_ = 0;
  bool has_begun_ = false;
  Job job_;
  std::size_t step_ = 0;  ///< in `job_`
  std::int64_t jobs_done_ = 0;
  std::int64_t decryption_failures_ = 0;
  std::int64_t invalid_signatures_ = 0;
  std::size_t longest_copy_ = 0;
  Spent at_request_;
  Spent at_begin_;
  double began_s_ = 0, ended_s_ = 0;
  std::uint64_t digest_ = 0;
  std::map<Operation, Cost> costs_;
  Statistics findings_;
};

}  // namespace pqvp::schemes
