#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "rtl-bridge/plugin/pin.hpp"
#include "rtl-bridge/protocols/referee.hpp"

namespace pqvp {

/// Watches a VALID and its READY: what is offered must stay until it is taken.
class Handshake {
 public:
  static constexpr std::string_view valid_held = "valid-held";
  static constexpr std::string_view stable_payload = "stable-payload";

  struct Field {
    std::string_view name;
    Pin pin;
  };

  /// `name` begins the names of its signals. `referee` must outlive it.
  Handshake(const Referee& referee, std::string_view name, Pin valid, Pin ready,
            std::vector<Field> fields, Pin data = {})
      : referee_(referee),
        name_(name),
        valid_(valid),
        ready_(ready),
        fields_(std::move(fields)),
        data_(data),
        held_data_((data.width() + 7) / 8),
        present_data_(held_data_),
        used_(held_data_) {
    std::erase_if(fields_, [](const Field& field) { return !field.pin.present(); });
    held_.resize(fields_.size());
  }

  [[nodiscard]] std::string_view name() const { return name_; }
  [[nodiscard]] bool active() const { return waiting_ || valid_.get() != 0; }
  /// Whether this is the first cycle of an offer. Ask before `transfers`.
  [[nodiscard]] bool fresh() const { return !waiting_; }
  void reset() { waiting_ = false; }

  /// Follows an active cycle, and says whether the transfer happens in it. `used_lanes()` gives,
  /// by index, the bytes of data that mean something: the others may change freely.
  template <typename UsedLanes>
  bool transfers(const UsedLanes& used_lanes) {
    const bool offered = valid_.get() != 0;
    const bool taken = ready_.get() != 0;
    if (waiting_ && !offered)
      referee_.broken(valid_held, "{0}valid fell before {0}ready rose", name_);
    if (waiting_ && offered) {
      check_held();
    } else if (offered && !taken) {
      for (std::size_t i = 0; i < fields_.size(); ++i) held_[i] = fields_[i].pin.get();
      data_.read(held_data_);
      const auto lanes = used_lanes();
      for (std::size_t lane = 0; lane < used_.size(); ++lane) used_[lane] = lanes[lane] ? 1 : 0;
    }
    waiting_ = offered && !taken;
    return offered && taken;
  }
  bool transfers() {
    return transfers([] { return std::vector<bool>(); });
  }

 private:
  void check_held() {
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      if (const auto value = fields_[i].pin.get(); value != held_[i]) {
        referee_.broken(stable_payload,
                        "{0}{1} changed from {2:#x} to {3:#x} while {0}valid waited for {0}ready",
                        name_, fields_[i].name, held_[i], value);
      }
    }
    data_.read(present_data_);
    for (std::size_t lane = 0; lane < used_.size(); ++lane) {
      if (present_data_[lane] == held_data_[lane] || used_[lane] == 0) continue;
      referee_.broken(stable_payload,
                      "{0}data changed in byte {1} while {0}valid waited for {0}ready", name_,
                      lane);
    }
  }

  const Referee& referee_;
  std::string_view name_;
  bool waiting_ = false;
  Pin valid_;
  Pin ready_;
  std::vector<Field> fields_;
  Pin data_;
  std::vector<std::uint64_t> held_;
  std::vector<std::uint8_t> held_data_, present_data_, used_;
};

}  // namespace pqvp
