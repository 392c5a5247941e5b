#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <vector>

#include "models/kernel/clock.hpp"

namespace pqvp {

class Agenda;

/// Work that is due at some time and never waits: what a method with an event of its own would do.
/// Make it during elaboration.
class Task {
 public:
  /// Work of the `bus` moves bursts and nothing else, so it reaches only those whose they are.
  enum class Of : std::uint8_t { bus, device };

  Task(Of owner, std::function<void()> work);
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  ~Task();

  /// Unless it is due earlier. `time` must not lie before `Agenda::now`.
  void at(const sc_core::sc_time& time);
  /// In this instant, once the caller has returned.
  void soon();

 private:
  friend Agenda;
  static constexpr std::uint64_t idle = UINT64_MAX;

  Agenda& agenda_;
  Of owner_;
  std::function<void()> work_;
  std::uint64_t due_ = idle;  ///< in the kernel's ticks
};

/// Runs all tasks in one process, in the order of their times.
///
/// A burst is some ten tasks, and the kernel would cost more than they do. So it may run ahead of
/// the kernel, though never up to the kernel's next event: the order of all work stays as it is.
/// A task must therefore read the time here, and annotate it or wait for it in what it starts.
class Agenda final : sc_core::sc_module {
 public:
  /// The time of the task that is running, and outside a task the kernel's.
  static sc_core::sc_time now() {
    return time_of(std::max<std::uint64_t>(task_time, kernel_time().value()));
  }
  /// Notifies the event for that time.
  static void notify(sc_core::sc_event& event) { event.notify(now() - kernel_time()); }

  /// By default it keeps to the kernel's time, since it cannot know where `sc_start` will return.
  static void run_ahead_by(const sc_core::sc_time& most) { instance().lead_ = most.value(); }

  /// As `sc_time_to_pending_activity`, but blind to the tasks of the bus.
  static sc_core::sc_time time_to_activity_off_the_bus();

 private:
  friend Task;
  SC_HAS_PROCESS(Agenda);

  explicit Agenda(const sc_core::sc_module_name& name);
  static Agenda& instance();

  void add(Task& task, std::uint64_t due);
  void run();
  void run_what_is_due();
  void wake_for_next();

  static inline std::uint64_t task_time = 0;  ///< in ticks, while a task runs
  std::vector<Task*> tasks_;                  ///< the next is the last
  std::uint64_t lead_ = 0;
  bool running_ = false;
  std::exception_ptr failure_;  ///< of a task, until the kernel has reached its time
  sc_core::sc_event due_;
};

inline void Task::at(const sc_core::sc_time& time) {
  if (time.value() < due_) agenda_.add(*this, time.value());
}

inline void Task::soon() {
  if (due_ == 0) return;
  if (!agenda_.running_ || due_ != idle) return agenda_.add(*this, 0);
  due_ = 0;
  agenda_.tasks_.push_back(this);
}

}  // namespace pqvp
