#include "rtl-bridge/plugin/port_finder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>

#include "models/kernel/input_error.hpp"

namespace pqvp {

std::vector<std::string> PortFinder::spellings(const Signal& signal, Direction mark) const {
  std::vector<std::string> names;
  if (const auto own = renamed_.find(signal.name()); own != renamed_.end()) {
    names = {own->second};
  } else {
    boost::split(names, signal.names, boost::is_space());
    for (std::string& name : names) name.insert(0, prefix_);
  }
  const std::string letter = mark == Direction::input ? "i" : "o";
  std::vector<std::string> spelt;
  for (const std::string& name : names) {
    const bool is_marked = boost::iends_with(name, "_" + letter);
    const std::string bare = is_marked ? name.substr(0, name.size() - 2) : name;
    spelt.insert(spelt.end(), {name, is_marked ? bare : fmt::format("{}_{}", name, letter),
                               fmt::format("{}_{}", letter, bare)});
    spelt.push_back(bare + (mark == Direction::input ? "_in" : "_out"));
    if (boost::iends_with(name, "_n")) spelt.push_back(name + letter);
  }
  return spelt;
}

const RtlPort* PortFinder::find(const Signal& signal) const {
  // One with the other direction is found last, to be reported as what it is.
  const auto other = signal.direction == Direction::input ? Direction::output : Direction::input;
  const auto& ports = instance_.ports();
  const RtlPort* opposite = nullptr;
  for (const Direction mark : {signal.direction, other}) {
    for (const std::string& spelling : spellings(signal, mark)) {
      auto port = std::ranges::find(ports, spelling, &RtlPort::name);
      if (port == ports.end()) {
        port = std::ranges::find_if(
            ports, [&](const auto& each) { return boost::iequals(each.name, spelling); });
      }
      if (port == ports.end()) continue;
      if (port->direction == signal.direction) return &*port;
      if (opposite == nullptr) opposite = &*port;
    }
  }
  return opposite;
}

Pin PortFinder::bind(const Signal& signal) const {
  const RtlPort* const port = find(signal);
  const bool is_needed = signal.need == Signal::required || renamed_.contains(signal.name());
  if (!is_needed && signal.need == Signal::if_named) return {};
  const std::string& top = instance_.top();
  if (port == nullptr) {
    if (!is_needed) return {};
    const auto tried = spellings(signal, signal.direction);
    throw InputError("", fmt::format("{}{} has no port {} or {}, in either letter case, which {} "
                                     "needs: add it, or correct the name or prefix in the "
                                     "manifest, where slave.ports can rename a signal",
                                     instance_.place_of(top), top, tried[0], tried[1], purpose_));
  }
  const auto refuse = [&](const std::string& problem) {
    throw InputError(
        "", fmt::format("{}{} of {} {}", instance_.place_of(port->name), port->name, top, problem));
  };
  // Two signals of opposite directions may share a name, as AHB's hready does.
  const bool is_anothers = port->direction != signal.direction && signal.names != signal.name();
  if (!is_needed && (is_anothers || port->use == RtlPort::Use::tied)) return {};
  if (port->direction != signal.direction) {
    refuse(
        fmt::format("is an {}, but {} needs an {}: correct the port's direction, or the name in "
                    "the manifest",
                    pqvp::name_of(port->direction), purpose_, pqvp::name_of(signal.direction)));
  }
  if (signal.width != 0 && port->width != signal.width) {
    refuse_width(signal, std::to_string(signal.width));
  }
  if (own_.insert(port).second && port->direction == Direction::input &&
      port->use != RtlPort::Use::none && instance_.waived().has_manifest) {
    refuse(fmt::format("is needed by {}, but the manifest has another use for it: keep one",
                       purpose_));
  }
  if (!port->undriven.empty()) {
    throw InputError("", instance_.plugin().sources().with_real_paths(
                             fmt::format("{}, which {} reads. Correct the RTL{}", port->undriven,
                                         purpose_, instance_.waived().advice(Waivers::undriven))));
  }
  port->use = RtlPort::Use::bound;
  return port->pin;
}

std::string PortFinder::name_of(const Signal& signal) const {
  return spellings(signal, signal.direction).front();
}

std::string PortFinder::title(const std::string& otherwise) const {
  return prefix_.empty() ? otherwise : boost::trim_right_copy_if(prefix_, boost::is_any_of("_"));
}

void PortFinder::refuse_width(const Signal& signal, const std::string& needed) const {
  const RtlPort& port = *find(signal);
  throw InputError(
      "", fmt::format("{}{} of {} is {} bits wide, but {} needs {}", instance_.place_of(port.name),
                      port.name, instance_.top(), port.width, purpose_, needed));
}

}  // namespace pqvp
