#include "rtl-bridge/plugin/outline.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <regex>

#include "rtl-bridge/plugin/files.hpp"

namespace pqvp {

std::string_view name_of(Direction direction) {
  return std::array{"input", "output", "inout"}.at(static_cast<std::size_t>(direction));
}

std::string Outline::text() const {
  std::string lines;
  for (const RtlPort& port : ports) {
    lines += fmt::format("{}\t{}\t{}\t{}\t{:d}\t{}\n", port.name, static_cast<int>(port.direction),
                         port.width, port.lowest_bit, port.has_edges, port.undriven);
  }
  for (const std::string& each : open_inputs) lines += each + '\n';
  return lines;
}

Outline Outline::parse(const std::string& text) {
  Outline outline;
  for (const std::string& line : split_lines(text)) {
    std::vector<std::string> fields;
    boost::split(fields, line, boost::is_any_of("\t"));
    if (fields.size() < 6) {
      outline.open_inputs.push_back(line);
      continue;
    }
    const auto number = [&](std::size_t i) { return static_cast<unsigned>(std::stoul(fields[i])); };
    outline.ports.push_back({fields[0], static_cast<Direction>(number(1)), number(2), number(3),
                             number(4) != 0, fields[5]});
  }
  return outline;
}

/// A gate or a sub-block's port may hide the edges, so the name counts too.
bool Outline::is_clock(const RtlPort& port) {
  static const std::regex reset("(^|[^iou])rst|reset|clr|clear", std::regex::icase);
  static const std::regex clock(
      R"((clk|clock)\d*(_i|_in)?$|^(i_)?(clk|clock)_)"
      "(?!.*(en|sel|div|gate|stop|val|ok|lock|req|ack|byp|mode|pol|pha|rdy|ready|inv|off))",
      std::regex::icase);
  return port.direction == Direction::input && port.width == 1 &&
         !std::regex_search(port.name, reset) &&
         (port.has_edges || std::regex_search(port.name, clock));
}

}  // namespace pqvp
