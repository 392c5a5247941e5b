#include "models/kernel/parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "models/kernel/input_error.hpp"

namespace pqvp {
namespace {

bool offers(const Parameter& parameter, const std::string& name) {
  return std::ranges::find(parameter.choices, name) != parameter.choices.end();
}

bool allows(const Parameter& /*parameter*/, bool /*value*/) { return true; }

bool allows(const Parameter& parameter, std::int64_t value) {
  const Range& range = parameter.range;
  return value >= range.min && value <= range.max &&
         (!range.powers_of_two || std::has_single_bit(static_cast<std::uint64_t>(value)));
}

bool allows(const Parameter& parameter, double value) {
  return value >= static_cast<double>(parameter.range.min) &&
         value <= static_cast<double>(parameter.range.max);
}

bool allows(const Parameter& parameter, const std::string& value) {
  return parameter.choices.empty() || offers(parameter, value);
}

bool allows(const Parameter& parameter, const std::vector<std::string>& values) {
  return std::ranges::all_of(values, [&](const auto& value) { return allows(parameter, value); });
}

}  // namespace

template <typename T>
void Parameters::plain(std::string&& type, std::string&& name, T& field, std::string&& help) {
  list_.push_back({.name = std::move(name),
                   .type = std::move(type),
                   .help = std::move(help),
                   .get = [&field] { return Value{field}; },
                   .set = [&field](const Value& value) { field = std::get<T>(value); }});
}

void Parameters::address(std::string name, std::uint64_t& field, std::string help) {
  whole("address", std::move(name), field, {0, 0xFFFF'FFFF}, "", std::move(help));
}

void Parameters::duration(std::string name, std::int64_t& nanoseconds, Range range,
                          std::string help) {
  whole("duration", std::move(name), nanoseconds, range, "ns", std::move(help));
}

void Parameters::real(std::string name, double& field, Range range, std::string unit,
                      std::string help) {
  plain("real", std::move(name), field, std::move(help));
  list_.back().range = range;
  list_.back().unit = std::move(unit);
}

void Parameters::fraction(std::string name, double& field, std::string help) {
  real(std::move(name), field, {0, 1}, "", std::move(help));
}

void Parameters::energy(std::string name, double& picojoules, std::string help) {
  real(std::move(name), picojoules, {0, 1'000'000}, "pJ", std::move(help));
  list_.back().type = "energy";
}

void Parameters::power(std::string name, double& milliwatts, std::string help) {
  real(std::move(name), milliwatts, {0, 1'000'000}, "mW", std::move(help));
  list_.back().type = "power";
}

void Parameters::boolean(std::string name, bool& field, std::string help) {
  plain("boolean", std::move(name), field, std::move(help));
}

void Parameters::choice(std::string name, std::string& field, std::vector<std::string> choices,
                        std::string help) {
  plain("choice", std::move(name), field, std::move(help));
  list_.back().choices = std::move(choices);
}

void Parameters::choices(std::string name, std::vector<std::string>& field,
                         std::vector<std::string> choices, std::string help) {
  plain("choices", std::move(name), field, std::move(help));
  list_.back().choices = std::move(choices);
}

void Parameters::text(std::string type, std::string name, std::string& field, std::string help) {
  plain(std::move(type), std::move(name), field, std::move(help));
}

void Parameters::paths(std::string name, std::vector<std::string>& field, std::string help) {
  plain("paths", std::move(name), field, std::move(help));
}

std::size_t Parameters::index(const std::vector<std::string>& names, const Value& value) {
  return static_cast<std::size_t>(std::ranges::find(names, std::get<std::string>(value)) -
                                  names.begin());
}

void Parameters::assign(const std::string& owner, const std::string& name,
                        const Value& value) const {
  const auto found = std::ranges::find(list_, name, &Parameter::name);
  if (found == list_.end()) {
    std::vector<std::string> names;
    names.reserve(list_.size());
    for (const auto& parameter : list_) names.push_back(parameter.name);
    throw InputError(
        name, fmt::format("is not a parameter of {}, which has {}", owner, fmt::join(names, ", ")));
  }
  Value given = value;
  const auto* const number = std::get_if<std::int64_t>(&value);
  if (number != nullptr && std::holds_alternative<double>(found->get())) {
    given = static_cast<double>(*number);
  }
  if (given.index() != found->get().index() ||
      !std::visit([&](const auto& held) { return allows(*found, held); }, given)) {
    const auto shown = std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
    throw InputError(name,
                     fmt::format("is {}, but {} needs {}", shown, owner, expectation(*found)));
  }
  found->set(given);
}

std::string expectation(const Parameter& parameter) {
  const auto& [min, max, powers_of_two] = parameter.range;
  if (parameter.type == "boolean") return "true or false";
  if (parameter.type == "choice")
    return fmt::format("one of {}", fmt::join(parameter.choices, ", "));
  if (parameter.type == "choices") {
    return fmt::format("a list of any of {}", fmt::join(parameter.choices, ", "));
  }
  if (parameter.type == "mapping") return "names, each with a number or a text";
  if (parameter.type == "real") return fmt::format("a number from {} to {}", min, max);
  if (parameter.type == "energy") return "an energy up to 1 µJ";
  if (parameter.type == "power") return "a power up to 1000 W";
  if (parameter.type == "isa") return "an ISA string, such as rv32imac_zbb";
  if (parameter.type == "paths") return "a file name, or a list of them";
  if (parameter.type == "address") return fmt::format("an address from {:#x} to {:#x}", min, max);
  if (std::holds_alternative<std::string>(parameter.get())) {
    return parameter.type == "path" ? "a file name" : "the name of a " + parameter.type;
  }
  return fmt::format("{} from {} to {}{}", powers_of_two ? "a power of two" : "a whole number", min,
                     max, parameter.type == "integer" ? "" : " " + parameter.unit);
}

}  // namespace pqvp
