#include "rtl-bridge/plugin/ghdl/engine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <cstring>
#include <regex>
#include <system_error>
#include <thread>

#include "rtl-bridge/plugin/input_log.hpp"
#include "rtl-bridge/plugin/tools.hpp"

namespace pqvp {
namespace {

using namespace std::chrono_literals;

/// Elaboration and the processes' first run may fill large memories.
constexpr auto time_to_start = 120s;
constexpr auto time_for_a_step = 10s;
constexpr std::size_t lines_kept = 20;

void require(bool done) {
  if (!done) throw std::system_error(errno, std::generic_category(), "cannot prepare for GHDL");
}

}  // namespace

GhdlEngine::GhdlEngine(const Sources& sources, std::uint32_t seed, const std::string& directions)
    : sources_(sources), memory_(::memfd_create("pqvp-ghdl", MFD_CLOEXEC)) {
  require(memory_ >= 0 && ::ftruncate(memory_, sizeof(GhdlLink)) == 0);
  void* const mapped =
      ::mmap(nullptr, sizeof(GhdlLink), PROT_READ | PROT_WRITE, MAP_SHARED, memory_, 0);
  require(mapped != MAP_FAILED);
  link_ = static_cast<GhdlLink*>(mapped);
  link_->seed = seed;
  directions.copy(link_->text.data(), link_->text.size() - 1);
}

GhdlEngine::~GhdlEngine() {
  stop();
  ::munmap(link_, sizeof(GhdlLink));
  ::close(memory_);
  ::close(printed_);
}

std::optional<std::string> GhdlEngine::launch(const std::filesystem::path& ghdl,
                                              const std::vector<std::string>& arguments,
                                              const std::filesystem::path& folder) {
  std::array<int, 2> pipe{};
  require(::pipe2(pipe.data(), O_CLOEXEC) == 0 && ::fcntl(pipe[0], F_SETFL, O_NONBLOCK) == 0);
  printed_ = pipe[0];
  process_ = start_tool(lifeline_, {ghdl, arguments, folder, {"LD_PRELOAD=./bridge.so"}},
                        {pipe[1], pipe[1], memory_});
  static_assert(GhdlLink::descriptor == STDERR_FILENO + 1);
  ::close(pipe[1]);
  require(process_ > 0);
  await(time_to_start);
  if (!error_.empty()) return error_ + '\n';

  outline = Outline::parse(link_->text.data());
  std::size_t used = 0;
  for (RtlPort& port : outline.ports) {
    port.pin = {&link_->words.at(used), port.width};
    used += GhdlLink::words_of(port.width);
    port.unknown = {&link_->words.at(used - 1), 1};
    if (port.direction == Direction::input) inputs_.resize(used);
  }
  return std::nullopt;
}

const char* GhdlEngine::eval(std::uint64_t at, std::uint64_t until) {
  if (!error_.empty()) return error_.c_str();
  for (std::size_t i = 0; !stepped_ && i < outline.ports.size(); ++i) {
    const RtlPort& port = outline.ports[i];
    const bool is_left = port.direction == Direction::input && port.use == RtlPort::Use::none;
    if (is_left && port.has_default) port.unknown.set(1);
  }
  if (stepped_ && std::equal(inputs_.begin(), inputs_.end(), link_->words.begin())) return nullptr;
  std::copy_n(link_->words.begin(), inputs_.size(), inputs_.begin());
  link_->message = GhdlLink::step;
  link_->at = at;
  link_->until = until;
  link_->pass_to(GhdlLink::ghdl);
  await(std::exchange(stepped_, true) ? time_for_a_step : time_to_start / 4);
  if (error_.empty()) return nullptr;
  stop();
  return error_.c_str();
}

void GhdlEngine::await(std::chrono::seconds patience) {
  while (waiter_.spin(*link_) || has_turn_within(patience)) {
    if (link_->printed) take_printed();
    if (link_->message != GhdlLink::open) return;
    answer_open();
  }
}

/// It counts naps and not the time of day, which runs on while the job is suspended.
bool GhdlEngine::has_turn_within(std::chrono::seconds patience) {
  for (auto naps = patience / std::chrono::nanoseconds(GhdlLink::Waiter::nap_ns); naps > 0;
       --naps) {
    if (waiter_.nap(*link_)) return true;
    int status = 0;
    const bool ended = ::waitpid(process_, &status, WNOHANG) == process_;
    take_printed();
    if (!ended) continue;
    process_ = -1;
    if (error_.empty()) error_ = why_it_ended(status);
    return false;
  }
  ::kill(-process_, SIGKILL);
  error_ = fmt::format(
      "GHDL has not finished one step in {} s; look for a loop that neither ends nor waits",
      patience.count());
  return false;
}

std::string GhdlEngine::why_it_ended(int status) const {
  const std::string how = WIFSIGNALED(status)
                              ? fmt::format("GHDL was killed by signal {}", WTERMSIG(status))
                              : "GHDL has stopped";
  return fmt::format("{}{}{}", how, last_lines_.empty() ? "" : ":\n", fmt::join(last_lines_, "\n"));
}

void GhdlEngine::answer_open() {
  const std::string request = link_->text.data();
  const std::size_t space = request.find(' ');
  const char* const path =
      InputLog::of_process().opening(request.substr(space + 1), request.substr(0, space));
  const std::string answer =
      path != nullptr && *path != '\0' ? std::filesystem::absolute(path).string() : "";
  link_->text.at(answer.copy(link_->text.data(), link_->text.size() - 1)) = '\0';
  link_->pass_to(GhdlLink::ghdl);
}

void GhdlEngine::take_printed() {
  std::array<char, 1U << 16U> part;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  // A whole pipe at a time, so that a design that prints without end is still timed.
  const ssize_t bytes = ::read(printed_, part.data(), part.size());
  for (const char c : std::string_view(part.data(), std::max<ssize_t>(bytes, 0))) {
    if (c == '\n') {
      take_line(std::exchange(unfinished_line_, {}));
    } else {
      unfinished_line_ += c;
    }
  }
}

void GhdlEngine::take_line(const std::string& line) {
  if (line.starts_with("loading VPI module") || line.starts_with("VPI module loaded")) return;
  static const std::regex failed(R"((\S+:\d+):\d+:@\w+:\((?:assertion|report) (error|failure)\))");
  const std::string start = line.substr(0, 500);
  if (std::smatch match; std::regex_search(start, match, failed) && error_.empty()) {
    const std::string text = match.str(1) + line.substr(match.position() + match.length());
    if (checks_ || match[2] == "failure") {
      error_ = text;
      return;
    }
    if (excused.empty()) excused = sources_.with_real_paths(text);
  }
  last_lines_.push_back(line);
  if (last_lines_.size() > lines_kept) last_lines_.pop_front();
  if (!stepped_ || !error_.empty() || line.starts_with("simulation finished")) return;
  fmt::print("{}\n", sources_.with_real_paths(line));
  static_cast<void>(std::fflush(stdout));
}

/// GHDL completes the waves as it ends.
void GhdlEngine::stop() {
  if (process_ <= 0) return;
  link_->message = GhdlLink::quit;
  link_->pass_to(GhdlLink::ghdl);
  for (auto left = time_to_start / 1ms; left > 0; --left) {
    if (::waitpid(process_, nullptr, WNOHANG) != 0) break;
    std::this_thread::sleep_for(1ms);
  }
  process_ = -1;
}

}  // namespace pqvp
