#include "models/kernel/timeline.hpp"

#include <algorithm>

namespace pqvp {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

void Track::begin(const sc_time& at, std::string name, std::vector<Detail> details) {
  ++depth_;
  add({at, true, std::move(name), std::move(details)});
}

void Track::end(const sc_time& at, std::vector<Detail> details) {
  --depth_;
  if (!waiting_.empty() && waiting_.back().begins && waiting_.back().at >= at) {
    return waiting_.pop_back();
  }
  add({at, false, {}, std::move(details)});
}

void Track::slice(const sc_time& from, const sc_time& to, std::string name) {
  if (from >= to) return;
  begin(from, std::move(name));
  end(to);
}

void Track::cut(const sc_time& at, std::size_t depth) {
  // A slice that ends just then is whole, and keeps the details of its end.
  const auto goes = [&](const Event& e) {
    return e.at > at || (e.at == at && (e.begins || depth_ < depth));
  };
  for (; !waiting_.empty() && goes(waiting_.back()); waiting_.pop_back()) {
    depth_ = waiting_.back().begins ? depth_ - 1 : depth_ + 1;
  }
  while (depth_ > depth) end(at);
}

void Track::finish(const sc_time& end) {
  cut(end);
  while (!waiting_.empty()) pass_oldest();
}

void Track::add(Event event) {
  while (!waiting_.empty() && waiting_.front().at < std::min(sc_time_stamp(), event.at)) {
    pass_oldest();
  }
  waiting_.push_back(std::move(event));
}

void Track::pass_oldest() {
  Event event = std::move(waiting_.front());
  waiting_.pop_front();
  passed_ = std::max(passed_, event.at);
  if (passed_ <= window_.from) {
    event.begins ? open_before_window_.push_back(std::move(event)) : open_before_window_.pop_back();
    return;
  }
  for (const Event& open : open_before_window_) write(open, window_.from);
  open_before_window_.clear();
  if (passed_ < window_.to) return write(event, passed_);
  while (open_in_file_ != 0) write({}, window_.to);
}

void Track::write(const Event& event, const sc_time& at) {
  const std::uint64_t nanoseconds = at.value() / sc_time(1, sc_core::SC_NS).value();
  if (event.begins) {
    ++open_in_file_;
    file_.begin(id_, nanoseconds, event.name, event.details);
  } else {
    --open_in_file_;
    file_.end(id_, nanoseconds, event.details);
  }
}

Track& Timeline::add_track(const std::string& device, const std::string& name, Rank rank) {
  const auto [group, is_new] = devices_.try_emplace(device);
  if (is_new) group->second = file_.add_track(device, PerfettoFile::no_parent, 0);
  const auto id = file_.add_track(name, group->second, static_cast<std::uint32_t>(rank));
  return tracks_.emplace_back(file_, id, window_);
}

void Timeline::finish() {
  file_.flush();  // after a failure to write, this throws before a track is touched again
  for (const auto& action : at_finish_) action();
  for (Track& track : tracks_) track.finish(sc_time_stamp());
  file_.flush();
}

}  // namespace pqvp
