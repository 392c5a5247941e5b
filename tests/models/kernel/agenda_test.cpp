#include "models/kernel/agenda.hpp"

#include <gmock/gmock.h>

#include <deque>

#include "models/kernel/fifo.hpp"
#include "models/kernel/random.hpp"

namespace pqvp {
namespace {

using sc_core::sc_time;
using testing::ElementsAre;

sc_time nanoseconds(double count) { return {count, sc_core::SC_NS}; }

/// A task that is due every 10 ns from 10 ns on, and hands each time to `work`.
class Ticker {
 public:
  explicit Ticker(std::function<void(const sc_time&)> work) : work_(std::move(work)) {
    Agenda::run_ahead_by(nanoseconds(1000));
    task_.at(nanoseconds(10));
  }

 private:
  std::function<void(const sc_time&)> work_;
  Task task_{Task::Of::bus, [this] {
               if (Agenda::now() < nanoseconds(50)) task_.at(Agenda::now() + nanoseconds(10));
               work_(Agenda::now());
             }};
};

TEST(Agenda, RunsAheadOfTheKernelButNotUpToItsNextEvent) {
  std::vector<std::pair<sc_time, sc_time>> seen;
  const Ticker ticker([&](const sc_time& now) { seen.emplace_back(now, kernel_time()); });
  sc_core::sc_spawn([] { sc_core::wait(nanoseconds(30)); });
  sc_core::sc_start();
  ASSERT_EQ(seen.size(), 5);
  EXPECT_EQ(seen[1], std::pair(nanoseconds(20), nanoseconds(10)));
  EXPECT_EQ(seen[2], std::pair(nanoseconds(30), nanoseconds(30)));
}

TEST(Agenda, WhatATaskWakesRunsAtItsTimeAndBeforeLaterTasks) {
  sc_core::sc_event event;
  std::vector<sc_time> seen;
  const Ticker ticker([&](const sc_time& now) {
    seen.push_back(now);
    if (now == nanoseconds(30)) Agenda::notify(event);
  });
  sc_core::sc_spawn([&] {
    sc_core::wait(event);
    seen.push_back(kernel_time() + nanoseconds(1));
  });
  sc_core::sc_start();
  EXPECT_THAT(seen, ElementsAre(nanoseconds(10), nanoseconds(20), nanoseconds(30), nanoseconds(31),
                                nanoseconds(40), nanoseconds(50)));
}

TEST(Agenda, AFailureEndsTheRunAtTheTimeOfItsTask) {
  const Ticker ticker([](const sc_time& now) {
    if (now >= nanoseconds(30)) throw std::runtime_error("at " + now.to_string());
  });
  EXPECT_THAT([] { sc_core::sc_start(); },
              testing::ThrowsMessage<std::exception>(testing::HasSubstr("at 30 ns")));
  EXPECT_EQ(kernel_time(), nanoseconds(30));
}

TEST(Agenda, DoesNotRunAheadOfAStop) {
  sc_time last;
  const Ticker ticker([&](const sc_time& now) {
    last = now;
    if (now == nanoseconds(10)) sc_core::sc_stop();
  });
  sc_core::sc_start();
  EXPECT_EQ(last, nanoseconds(10));
}

TEST(Agenda, OnlyTheTasksOfTheBusAreLookedPast) {
  int ticks = 0;
  const Ticker ticker([&](const sc_time&) { ++ticks; });
  Task device(Task::Of::device, [] {});
  std::vector<sc_time> quiet;
  sc_core::sc_spawn([] { sc_core::wait(nanoseconds(45)); });
  sc_core::sc_spawn([&] {
    sc_core::wait(nanoseconds(5));
    quiet.push_back(Agenda::time_to_activity_off_the_bus());
    device.at(nanoseconds(25));
    quiet.push_back(Agenda::time_to_activity_off_the_bus());
  });
  sc_core::sc_start();
  EXPECT_THAT(quiet, ElementsAre(nanoseconds(40), nanoseconds(20)));
  EXPECT_EQ(ticks, 5);
}

TEST(Fifo, HoldsWhatADequeDoes) {
  Random random(1, "fifo");
  Fifo<int> fifo(3);
  std::deque<int> deque(3);
  for (int step = 1; step < 2000; ++step) {
    if (deque.size() < 2 || random.fraction() < 0.55) {
      fifo.push_back(step);
      deque.push_back(step);
    } else {
      fifo.pop_front();
      deque.pop_front();
    }
    ASSERT_EQ(fifo.size(), deque.size());
    ASSERT_EQ(std::pair(fifo.front(), fifo.back()), std::pair(deque.front(), deque.back()));
    ASSERT_EQ(fifo[deque.size() / 2], deque[deque.size() / 2]);
  }
}

}  // namespace
}  // namespace pqvp
