#pragma once

#include "tests/rtl-bridge/block_rig.hpp"

namespace pqvp {

/// The driver of fixtures/scripted_master.sv. A `delay` is the cycles that an item waits after the
/// one before it on its channel.
class ScriptedMaster {
 public:
  static constexpr unsigned bus_bytes = 8;
  static constexpr std::uint32_t unmapped_register = 0x28;

  struct Request {
    std::uint64_t address = 0;
    unsigned beats = 1;
    unsigned size = 3;  ///< log2 of a beat's bytes
    BurstType type = BurstType::incr;
    unsigned id = 0;
    unsigned delay = 0;
  };
  struct Response {
    unsigned id = 0;
    unsigned code = 0;
    bool last = false;
    std::uint64_t data = 0;
  };

  static RtlManifest manifest() {
    return {fixture("scripted_master"),
            {.clock = "pclk",
             .resets = {{"preset"}},
             .slave = {"apb"},
             .masters = {"m_"},
             .interrupts = {{"irq"}},
             .idle = LinePort{"idle"}}};
  }

  explicit ScriptedMaster(NativeDriver& native) : host_(native) {}

  void read(const Request& request) { push(0x08, request); }
  void write(const Request& request) { push(0x0C, request); }
  void beat(std::uint64_t data, unsigned strobes, bool last, unsigned delay = 0) {
    push(0x10, data, (last ? 0x100 : 0) | strobes, delay);
  }
  /// Plays the queues, and waits for the last response.
  void play(unsigned rready_delay = 0, unsigned bready_delay = 0) {
    host_.write_register(0x14, bready_delay << 16 | rready_delay);
    EXPECT_TRUE(host_.wait_for_level({1, sc_core::SC_MS}));
  }
  Response pop_read() {
    const std::uint64_t low = host_.read_register(0x18);
    const std::uint64_t high = host_.read_register(0x1C);
    return response(host_.read_register(0x20), high << 32 | low);
  }
  Response pop_write() { return response(host_.read_register(0x24), 0); }

 private:
  static Response response(std::uint32_t bits, std::uint64_t data) {
    return {bits & 15, bits >> 4 & 3, (bits & 64) != 0, data};
  }
  void push(std::uint32_t queue, const Request& r) {
    push(queue, r.address,
         r.id << 13 | static_cast<unsigned>(r.type) << 11 | r.size << 8 | (r.beats - 1), r.delay);
  }
  void push(std::uint32_t queue, std::uint64_t argument, unsigned control, unsigned delay) {
    host_.write_register(0x00, static_cast<std::uint32_t>(argument));
    host_.write_register(0x04, static_cast<std::uint32_t>(argument >> 32));
    host_.write_register(queue, delay << 20 | control);
  }

  NativeDriver& host_;
};

}  // namespace pqvp
