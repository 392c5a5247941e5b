#include "models/kernel/agenda.hpp"

#include <algorithm>
#include <utility>

namespace pqvp {

using sc_core::sc_time;

Task::Task(Of owner, std::function<void()> work)
    : agenda_(Agenda::instance()), owner_(owner), work_(std::move(work)) {}

Task::~Task() { std::erase(agenda_.tasks_, this); }

Agenda::Agenda(const sc_core::sc_module_name& name) : sc_module(name) {
  SC_METHOD(run);
  sensitive << due_;
  dont_initialize();
}

Agenda& Agenda::instance() {
  // It must outlive every task, as the kernel does.
  static auto* const agenda = new Agenda(sc_core::sc_gen_unique_name("agenda"));
  return *agenda;
}

void Agenda::add(Task& task, std::uint64_t due) {
  if (std::exchange(task.due_, due) != Task::idle) std::erase(tasks_, &task);
  tasks_.push_back(&task);
  auto place = tasks_.end() - 1;
  for (; place != tasks_.begin() && place[-1]->due_ < due; --place) *place = place[-1];
  *place = &task;
  if (!running_ && !failure_ && tasks_.back() == &task) wake_for_next();
}

void Agenda::wake_for_next() {
  if (tasks_.empty()) return;
  const sc_time due = time_of(tasks_.back()->due_);
  due > kernel_time() ? due_.notify(due - kernel_time()) : due_.notify();
}

void Agenda::run() {
  if (failure_) std::rethrow_exception(failure_);
  due_.cancel();
  running_ = true;
  try {
    run_what_is_due();
  } catch (...) {
    if (task_time == kernel_time().value()) throw;
    failure_ = std::current_exception();
    notify(due_);
  }
  running_ = false;
  task_time = 0;
  if (!failure_) wake_for_next();
}

void Agenda::run_what_is_due() {
  const std::uint64_t began = task_time = kernel_time().value();
  while (!tasks_.empty()) {
    Task& task = *tasks_.back();
    if (task.due_ > task_time) {
      const std::uint64_t lead = task.due_ - began;
      const bool stops = simcontext()->sim_status() != sc_core::SC_SIM_OK;  // after this delta
      if (stops || lead > lead_ || lead >= sc_core::sc_time_to_pending_activity().value()) return;
      task_time = task.due_;
    }
    tasks_.pop_back();
    task.due_ = Task::idle;
    task.work_();
  }
}

sc_time Agenda::time_to_activity_off_the_bus() {
  Agenda& agenda = instance();
  if (agenda.failure_) return sc_core::sc_time_to_pending_activity();
  agenda.due_.cancel();
  sc_time quiet = sc_core::sc_time_to_pending_activity();
  agenda.wake_for_next();
  for (const Task* task : agenda.tasks_) {
    if (task->owner_ == Task::Of::bus) continue;
    quiet = std::min(quiet, std::max(time_of(task->due_), kernel_time()) - kernel_time());
  }
  return quiet;
}

}  // namespace pqvp
