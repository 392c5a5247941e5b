#pragma once

#include <optional>

#include "models/kernel/input_error.hpp"
#include "rtl-bridge/protocols/stall.hpp"
#include "rtl-bridge/protocols/word_port.hpp"

namespace pqvp {

/// Plays register accesses, one at a time, on the RTL's slave port, and has a monitor watch it.
class RegisterTransactor {
 public:
  RegisterTransactor(const RegisterTransactor&) = delete;
  RegisterTransactor& operator=(const RegisterTransactor&) = delete;
  virtual ~RegisterTransactor() = default;

  /// The access becomes valid in `cycle`, and is filled in when `sample` returns true.
  void begin(RegisterAccess& access, Cycles cycle) {
    access_ = &access;
    begins_ = cycle;
  }
  /// `never` if there is no access.
  [[nodiscard]] Cycles begins() const { return begins_; }
  [[nodiscard]] RegisterAccess* access_in(Cycles cycle) const {
    return cycle < begins_ ? nullptr : access_;
  }
  [[nodiscard]] std::optional<Stall> stall() const {
    if (access_ == nullptr) return std::nullopt;
    return Stall{awaited(*access_), begins_};
  }
  /// The offset of the first read whose data had a bit that was neither 0 nor 1.
  [[nodiscard]] std::optional<std::uint32_t> unknown_read() const { return unknown_read_; }

  /// Whether the port can express this access.
  [[nodiscard]] virtual bool reaches(const RegisterAccess& access) const {
    return port_of(access).reaches(access.offset);
  }
  /// Sets the slave's inputs for `cycle`.
  virtual void drive(Cycles cycle) = 0;
  /// During an access, sets those that follow the settled outputs. True if that changed one.
  virtual bool follow() { return false; }
  /// Notes the handshakes of `cycle`. True if the response was among them. Throws a
  /// ProtocolViolation.
  virtual bool sample(Cycles cycle) = 0;
  /// Comes after the rising edge that ends such a cycle, while the inputs still stand.
  virtual void after_response() {}

 protected:
  /// AMBA's protection bits of a secure data access in machine mode, whatever the CPU's mode is.
  static constexpr unsigned privileged = 0b001;

  struct Data {
    Signal address, data;
  };

  RegisterTransactor(const PortFinder& ports, const Data& written, const Data& read,
                     bool counts_words)
      : writes_(ports, written.address, written.data, counts_words),
        reads_(ports, read.address, read.data, counts_words) {
    if ((writes_.data_bits() > 32 || reads_.data_bits() > 32) &&
        writes_.data_bits() != reads_.data_bits()) {
      ports.refuse_width(read.data, std::to_string(writes_.data_bits()));
    }
  }

  [[nodiscard]] const WordPort& writes() const { return writes_; }
  [[nodiscard]] const WordPort& port_of(const RegisterAccess& access) const {
    return access.write ? writes_ : reads_;
  }
  /// Binds a signal that has a bit for each byte of the data. Without one, a write to wide data
  /// would overwrite the registers beside its own.
  [[nodiscard]] Pin bind_strobes(const PortFinder& ports, Signal strobes) const {
    strobes.width = (writes_.data_bits() + 7) / 8;
    const Pin pin = ports.bind(strobes);
    const RtlInstance& rtl = ports.rtl();
    if (pin.present() || writes_.data_bits() <= 32 || rtl.waived().has(Waivers::strobes))
      return pin;
    throw InputError("", rtl.place_of(rtl.top()) + rtl.top() + " has data of over 32 bits and no " +
                             ports.name_of(strobes) +
                             ", so a write would clear the registers beside its own: add it" +
                             rtl.waived().advice(Waivers::strobes));
  }

  void take_data() {
    if (!access_->write && !reads_.get(*access_) && !unknown_read_) unknown_read_ = access_->offset;
  }
  void end(bool ok) {
    access_->ok = ok;
    access_ = nullptr;
    begins_ = Cycles::never();
  }

 private:
  /// The signal that the access waits for.
  [[nodiscard]] virtual std::string awaited(const RegisterAccess& access) const = 0;

  WordPort writes_, reads_;
  RegisterAccess* access_ = nullptr;
  Cycles begins_ = Cycles::never();
  std::optional<std::uint32_t> unknown_read_;
};

}  // namespace pqvp
