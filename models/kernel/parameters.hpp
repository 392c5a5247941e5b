#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <variant>
#include <vector>

namespace pqvp {

using Value = std::variant<bool, std::int64_t, double, std::string, std::vector<std::string>>;

/// The whole numbers that a parameter may take.
struct Range {
  std::int64_t min = 0;
  std::int64_t max = 0;
  bool powers_of_two = false;
};

/// One parameter, bound to the field of a model's configuration that holds it.
struct Parameter {
  std::string name;
  /// integer, size, address, duration, real, energy, power, boolean, choice, choices, clock,
  /// device, isa, path or paths.
  std::string type;
  std::string unit;
  std::string help;
  Range range;
  std::vector<std::string> choices;
  std::function<Value()> get;
  std::function<void(const Value&)> set;
};

/// The parameters of one model. A configuration struct lists its fields here, once; their initial
/// values are the defaults. Validation, `pqvp list` and the reference page all come from this.
class Parameters {
 public:
  /// The default of an energy or a power, which a result shows as null.
  static constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

  template <std::integral T>
  void integer(std::string name, T& field, Range range, std::string unit, std::string help) {
    whole("integer", std::move(name), field, range, std::move(unit), std::move(help));
  }
  /// Users write a size with a unit, such as `4 MiB`.
  template <std::integral T>
  void size(std::string name, T& field, Range range, std::string help) {
    whole("size", std::move(name), field, range, "bytes", std::move(help));
  }
  void address(std::string name, std::uint64_t& field, std::string help);
  /// Users write a duration with a unit, such as `10 ms`.
  void duration(std::string name, std::int64_t& nanoseconds, Range range, std::string help);
  void real(std::string name, double& field, Range range, std::string unit, std::string help);
  void fraction(std::string name, double& field, std::string help);
  /// Users write these with a unit, such as `20 pJ` or `1.5 mW`.
  void energy(std::string name, double& picojoules, std::string help);
  void power(std::string name, double& milliwatts, std::string help);
  void boolean(std::string name, bool& field, std::string help);
  void choice(std::string name, std::string& field, std::vector<std::string> choices,
              std::string help);
  /// `names` are the enumerators' names, in order.
  template <typename Enum>
    requires std::is_enum_v<Enum>
  void choice(std::string name, Enum& field, const std::vector<std::string>& names,
              std::string help) {
    list_.push_back(
        {std::move(name), "choice", "", std::move(help), Range{}, names,
         [&field, names] { return Value{names.at(static_cast<std::size_t>(field))}; },
         [&field, names](const Value& value) { field = static_cast<Enum>(index(names, value)); }});
  }
  /// A list, each of whose entries is one of `choices`.
  void choices(std::string name, std::vector<std::string>& field, std::vector<std::string> choices,
               std::string help);
  /// `type` says what the text names: clock, device, isa or path. Empty text means "not given".
  void text(std::string type, std::string name, std::string& field, std::string help);
  void paths(std::string name, std::vector<std::string>& field, std::string help);

  /// Sets a parameter, or throws an InputError that says what `owner` needs.
  void assign(const std::string& owner, const std::string& name, const Value& value) const;

  [[nodiscard]] const std::vector<Parameter>& list() const { return list_; }

 private:
  template <std::integral T>
  void whole(std::string type, std::string name, T& field, Range range, std::string unit,
             std::string help) {
    list_.push_back(
        {std::move(name), std::move(type), std::move(unit), std::move(help), range,
         std::vector<std::string>{}, [&field] { return Value{static_cast<std::int64_t>(field)}; },
         [&field](const Value& value) { field = static_cast<T>(std::get<std::int64_t>(value)); }});
  }
  template <typename T>
  void plain(std::string&& type, std::string&& name, T& field, std::string&& help);
  static std::size_t index(const std::vector<std::string>& names, const Value& value);

  std::vector<Parameter> list_;
};

/// What a parameter takes, to follow "needs": "a power of two from 4 to 128".
std::string expectation(const Parameter& parameter);

}  // namespace pqvp
