#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "models/accelerators/shell/job_gates.hpp"
#include "models/accelerators/shell/shell_config.hpp"
#include "models/accelerators/shell/stream_credit.hpp"

namespace pqvp {

/// When each burst of a job is issued, and when the job ends: the shell's rules, without a clock.
///
/// Told when responses come, it runs the core's steps as far as they allow and says which burst is
/// next. The LT engine answers each burst at once, and the AT engine when the bus does; nothing
/// else differs between them. All cycles are the accelerator's own.
class JobSchedule {
 public:
  /// The shell's state Start, in which the streams load their descriptors.
  static constexpr Cycles start_state{1};
  /// From the DMA's decision to its address, and a write's first beat, on the AXI channel.
  static constexpr Cycles issue_register{1};

  /// The DMA's decision for a burst of `stream`.
  struct Decision {
    std::size_t stream = 0;
    Cycles cycle = Cycles::never();  ///< if there is none

    explicit operator bool() const { return cycle != Cycles::never(); }
  };

  using InPlace = std::array<const std::uint8_t*, input_streams>;

  JobSchedule(Core& core, std::uint32_t bus_bytes, const ShellConfig& shell);

  /// Takes a job, which does not run yet. If `in_place` is given, it holds the whole of
  /// each input and does not change during the job.
  void open(const JobRequest& request, const InPlace* in_place = nullptr);

  /// Runs the core, with all its input in place, for as long as it yields the steps of an earlier
  /// job of the same lengths. True if it ends well after just those. If not, `start` goes on.
  bool repeats(std::span<const Step> steps);

  /// Begins to time the open job, none of whose parts can move yet.
  void start();
  /// Lets them go, as far as the job before it allows. Call it again when that has come further.
  void follow(const JobProgress& before);
  [[nodiscard]] JobProgress progress() const;
  /// The core's own, of a job that has ended well.
  [[nodiscard]] std::vector<std::uint32_t> counts() const;

  /// That the core has yielded in this job.
  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }

  /// The earliest decision that follows from what is known. A response still to come can only lead
  /// to decisions later than itself.
  [[nodiscard]] Decision next() const;
  const Burst& issue(Decision decision);

  /// Where a stream's bytes lie. A read may fill them up to the end of its last beat.
  [[nodiscard]] std::uint8_t* data(std::size_t stream, std::size_t offset) {
    return buffers_[stream].data() + offset;
  }

  /// Responses, in the order of issue for each direction. A read's data must be in place.
  void read_arrived(std::size_t stream, Cycles first_beat, bool ok);
  void write_answered(Cycles cycle, bool ok);

  [[nodiscard]] bool awaits_read() const { return !reads_.empty(); }

  /// A soft reset. It ends from `cycle` on, whatever the job before it does.
  void abort(Cycles cycle);

  /// Set once the core has stopped and every burst has been answered.
  [[nodiscard]] std::optional<JobOutcome> outcome() const;

 private:
  /// The bursts in flight in one direction.
  class Window {
   public:
    void start(std::uint32_t limit);
    /// The first cycle in which the DMA can decide on another burst.
    [[nodiscard]] Cycles free() const;
    void issue(Cycles next_decision);
    void answer(Cycles last_cycle) { retired_.push_back(last_cycle + one_cycle); }
    [[nodiscard]] bool empty() const { return retired_.size() == issued_; }
    [[nodiscard]] Cycles emptied() const { return retired_.empty() ? Cycles{} : retired_.back(); }

   private:
    std::size_t limit_ = 1;
    std::size_t issued_ = 0;
    Cycles next_decision_;
    std::vector<Cycles> retired_;
  };

  /// From `cycle` on the core stands still and no burst is issued.
  void stop(Cycles cycle, JobError error);
  Process& process();
  void start_core(Cycles cycle);
  void run_core();
  void next_step();
  /// Moves the words before `horizon`, and shifts the step by the stall that they need.
  void move_words(std::int64_t horizon);
  /// The same up to the next word only, which places its stall. Gives how far that is.
  std::int64_t trace_next_word(std::int64_t horizon);

  Core& core_;
  std::size_t counters_;
  Cycles wipe_;  ///< that zeroize needs to pass through the FIFOs
  std::array<StreamCredit, stream_count> streams_;
  std::array<std::vector<std::uint8_t>, stream_count> buffers_;
  Window reads_;
  Window writes_;
  std::size_t turn_ = 0;

  JobRequest request_;
  Job job_;
  std::optional<Process> process_;  ///< made late, since the job before may still have the core
  std::vector<Step> steps_;
  std::size_t steps_timed_ = 0;
  const Step* step_ = nullptr;  ///< null once the core has stopped
  std::int64_t position_ = 0;   ///< cycles of the step that are done
  Cycles step_begin_;           ///< moves later with each stall

  Cycles started_;
  Cycles opened_;
  Cycles read_failed_;  ///< before the core had started
  Cycles earliest_last_;
  Cycles core_end_;  ///< the first cycle of the shell's state Drain
  Cycles stopped_;
  JobError error_ = JobError::none;
  std::array<Cycles, phase_count> phases_;
  std::vector<std::uint32_t> counts_;
};

}  // namespace pqvp
