#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>
#include <set>
#include <string>

#include "models/kernel/input_error.hpp"
#include "rtl-bridge/plugin/files.hpp"

namespace pqvp {

/// The file that `workload.input` names: a JSON list with an object for each job, whose values are
/// scalars or lists of them. Errors are InputErrors for the key `input`.
class JobList {
 public:
  using Json = nlohmann::json;

  /// `layout` shows a right file, in messages.
  JobList(std::filesystem::path file, std::size_t most_jobs, std::string_view layout)
      : file_(std::move(file)), most_jobs_(most_jobs), layout_(layout) {}

  /// The start of a value, in ASCII, for a message.
  static std::string shown(const Json& value) { return value.dump(-1, ' ', true).substr(0, 40); }

  /// Gives each job to `take` as it ends, and keeps none: the parser would go over all that it has
  /// kept at the end of each.
  void read(const std::function<void(const Json&)>& take) {
    const std::string text = read_input("input", file_, "split it");
    if (text.find('\0') != std::string::npos) {
      refuse("which is UTF-16 or binary; save it as UTF-8 text");
    }
    const auto watch = [&](int depth, Event event, const Json& parsed) {
      check(depth, event, parsed);
      if (depth != 1 || event != Event::object_end) return true;
      take(parsed);
      ++job_;
      return false;
    };
    try {
      std::ignore = Json::parse(text, watch);
    } catch (const Json::exception& error) {
      refuse_layout(fmt::format(
          "which is not JSON ({}); JSON has no comments, NaN or trailing commas", reason(error)));
    }
  }

 private:
  using Event = Json::parse_event_t;

  /// The largest ring's three operands have 3,831.
  static constexpr std::size_t most_values = 10'000;

  /// It quotes the file, in which the byte at fault is often one that cannot be seen.
  static std::string reason(const Json::exception& error) {
    const std::string_view what = error.what();  // "[json.exception.NAME] parse error at line ..."
    std::string text;
    for (const unsigned char c : what.substr(what.find("] ") + 2, 200)) {
      text += c >= ' ' && c <= '~' ? fmt::format("{:c}", c) : fmt::format("<{:#04x}>", c);
    }
    return text;
  }

  [[noreturn]] void refuse(const std::string& problem) const {
    throw InputError("input", fmt::format("is {}, {}", file_.string(), problem));
  }

  [[noreturn]] void refuse_layout(const std::string& problem) const {
    refuse(fmt::format("{}; write {}", problem, layout_));
  }

  void begin_job(Event event, const Json& parsed) {
    if (event != Event::object_start) {
      refuse_layout(fmt::format("where job {} is {}", job_,
                                event == Event::array_start ? "a list" : shown(parsed)));
    }
    if (job_ == most_jobs_) refuse(fmt::format("which has over {} jobs; split it", most_jobs_));
    keys_.clear();
    values_ = 0;
  }

  void check(int depth, Event event, const Json& parsed) {
    if (event == Event::array_end || event == Event::object_end) return;
    if (depth == 0) {
      if (event != Event::array_start) refuse_layout("which holds no list of jobs");
    } else if (depth == 1) {
      begin_job(event, parsed);
    } else if (event == Event::key) {
      if (keys_.insert(parsed).second) return;
      refuse(fmt::format("where job {} has {} twice; keep one", job_, shown(parsed)));
    } else if (event == Event::object_start || (event == Event::array_start && depth > 2)) {
      refuse_layout(fmt::format("where job {} nests deeper than a flat list for each key", job_));
    } else if (event == Event::value && ++values_ > most_values) {
      refuse_layout(fmt::format("where job {} has over {} values", job_, most_values));
    }
  }

  std::filesystem::path file_;
  std::size_t most_jobs_;
  std::string_view layout_;
  std::size_t job_ = 0;
  std::set<std::string> keys_;  ///< of the present job
  std::size_t values_ = 0;      ///< the same
};

}  // namespace pqvp
