#pragma once

#include <array>
#include <deque>
#include <optional>

#include "models/accelerators/shell/burst_port.hpp"
#include "rtl-bridge/protocols/axi/burst.hpp"
#include "rtl-bridge/protocols/axi/monitor.hpp"
#include "rtl-bridge/protocols/stall.hpp"

namespace pqvp {

/// The AXI4 slave that answers the RTL's master, by turning its bursts into TLM transactions. A
/// monitor sees each cycle first, so it meets only legal ones.
///
/// A transaction is a **piece** of a burst: a run of full beats at rising addresses, or else one
/// beat. A read's pieces go out with its address. A write's piece is announced with its first beat
/// and goes out with its last. It is always ready, answers in order whatever the IDs, and takes a
/// read's ID as its stream.
class DmaTransactor final : private BurstPort::Client {
 public:
  /// The data is no wider than the bus. With absent pins it does nothing.
  DmaTransactor(AxiPins pins, const DmaSockets& sockets, const Waivers& waived);

  /// Sets the master's inputs for `cycle`.
  void drive(Cycles cycle);

  /// Notes the handshakes of `cycle`. True if one of them reached the TLM side.
  bool sample(Cycles cycle);

  [[nodiscard]] bool busy() const { return in_flight_ != 0 || !write_beats_.empty(); }
  [[nodiscard]] bool reading() const { return !read_bursts_.empty(); }
  [[nodiscard]] bool is_narrow() const { return lanes_ != 0 && lanes_ < bus_bytes_; }
  /// The longest wait for the master.
  [[nodiscard]] std::optional<Stall> stall() const;

 private:
  struct ReadResponse {
    BurstPort::Transfer* transfer;
    Cycles valid;
  };
  struct WriteResponse {
    BurstPort::Transfer* last_piece;
    Cycles valid;
    std::uint64_t id;
    std::uint64_t response;
  };
  struct WriteBeat {
    std::uint64_t strobes = 0;
    std::array<std::uint8_t, widest_beat_bytes> data{};
  };

  void on_response(BurstPort::Transfer& transfer, Cycles cycle) override;

  [[nodiscard]] std::uint32_t next_piece_beats(const AxiBurst& burst) const;
  void drive_read_beat(const BurstPort::Transfer& transfer) const;
  void take_read_address(Cycles cycle);
  bool take_read_beat(Cycles cycle);
  void take_write_beat(Cycles cycle);
  /// Announces and sends the pieces whose address and beats are there. True if it did either.
  bool forward_writes(Cycles cycle);
  void send_write_piece(std::uint32_t beats, Cycles cycle);

  AxiPins pins_;
  AxiMonitor monitor_;
  std::uint32_t bus_bytes_;
  std::uint32_t lanes_;  ///< bytes of the master's data
  BurstPort port_;
  std::size_t in_flight_ = 0;

  std::deque<AxiBurst> read_bursts_;
  std::deque<ReadResponse> read_pieces_;
  std::uint32_t piece_beats_read_ = 0;

  std::deque<AxiBurst> unsent_writes_;
  std::deque<WriteBeat> write_beats_;
  bool piece_announced_ = false;
  /// Their `beats_done` counts the beats that the bus has answered.
  std::deque<AxiBurst> unanswered_writes_;
  std::uint64_t worst_response_ = 0;
  std::deque<WriteResponse> write_responses_;

  /// The cycles after the latest handshakes on R, on AW or W, and on B.
  Cycles after_read_, after_write_, after_response_;
};

}  // namespace pqvp
