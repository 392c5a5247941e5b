#pragma once

#include <deque>
#include <functional>
#include <list>
#include <map>
#include <systemc>
#include <vector>

#include "models/kernel/perfetto_file.hpp"

namespace pqvp {

/// The stretch of simulated time that is traced.
struct TraceWindow {
  sc_core::sc_time from;
  sc_core::sc_time to = sc_core::sc_time::from_value(UINT64_MAX);
};

/// One row of a timeline: slices that nest, given in the order of time.
///
/// A model may run ahead of the kernel, so an event waits here, where it can still be taken back,
/// until the kernel's time has passed it. Slices are cut to the window, and empty ones left out.
class Track {
 public:
  Track(PerfettoFile& file, PerfettoFile::TrackId id, TraceWindow window)
      : file_(file), id_(id), window_(std::move(window)) {}

  void begin(const sc_core::sc_time& at, std::string name, std::vector<Detail> details = {});
  /// Ends the innermost slice.
  void end(const sc_core::sc_time& at, std::vector<Detail> details = {});
  void slice(const sc_core::sc_time& from, const sc_core::sc_time& to, std::string name);

  /// Takes back what was given for `at` and later, and ends all but the outermost `depth` slices.
  void cut(const sc_core::sc_time& at, std::size_t depth = 0);
  /// Cuts at `end`, and writes all that waits.
  void finish(const sc_core::sc_time& end);

 private:
  struct Event {
    sc_core::sc_time at;
    bool begins = false;
    std::string name;
    std::vector<Detail> details;
  };

  void add(Event event);
  void pass_oldest();
  void write(const Event& event, const sc_core::sc_time& at);

  PerfettoFile& file_;
  PerfettoFile::TrackId id_;
  TraceWindow window_;
  std::deque<Event> waiting_;
  std::size_t depth_ = 0;  ///< after the events that wait
  sc_core::sc_time passed_;
  std::vector<Event> open_before_window_;
  std::size_t open_in_file_ = 0;
};

/// A Perfetto timeline of one simulation, with a group of tracks for each device. It schedules
/// nothing. Times are rounded down to nanoseconds.
class Timeline {
 public:
  /// The order of a device's tracks.
  enum class Rank : std::uint8_t { work, reads, writes, interrupts };

  /// This, the tracks and `finish` throw an InputError if the file cannot be written.
  Timeline(std::filesystem::path file, TraceWindow window)
      : file_(std::move(file)), window_(std::move(window)) {}

  /// Tracks of one device and name are shown as one, which is the way to have slices overlap.
  Track& add_track(const std::string& device, const std::string& name, Rank rank);

  /// `action` adds what is still under way when the simulation ends.
  void at_finish(std::function<void()> action) { at_finish_.push_back(std::move(action)); }
  /// After the simulation, however it ended: cuts all slices at the kernel's time.
  void finish();

 private:
  PerfettoFile file_;
  TraceWindow window_;
  std::map<std::string, PerfettoFile::TrackId> devices_;
  std::list<Track> tracks_;
  std::vector<std::function<void()>> at_finish_;
};

}  // namespace pqvp
