#pragma once

#include <vector>

#include "models/accelerators/shell/dma_sockets.hpp"
#include "models/interconnect/initiator_link.hpp"

namespace pqvp {

/// Takes a DMA's bursts, in the accelerator's cycles, across the clock boundary and onto the bus as
/// four-phase transactions. The AT engine and the RTL bridge both use it, so they meet one bus.
class BurstPort {
 public:
  class Transfer : public Payload {
   public:
    std::size_t stream = 0;
    std::uint64_t address = 0;  ///< the bus changes the payload's own
    std::uint32_t beats = 0;
    std::uint64_t tag = 0;  ///< the client's
    /// It is a later piece of a burst, and so does not count as one.
    bool continues = false;
    std::vector<std::uint8_t> data;
    std::vector<std::uint8_t> enables;  ///< of a write with holes; else empty

   private:
    friend class BurstPort;
    Cycles answered_;  ///< on the bus
    bool holds_bus_ = false;
    Transfer* whole_ = nullptr;  ///< if it is an aligned piece
    std::uint32_t awaited_ = 0;  ///< responses: its own, or its pieces'
  };

  /// Hears of responses in the order of issue, no later than the edge at which `cycle` begins.
  class Client {
   public:
    /// A read's beats may follow one another from `cycle` on; a write's response is valid from it.
    /// The client calls `finish`, during this call or later.
    virtual void on_response(Transfer& transfer, Cycles cycle) = 0;

   protected:
    ~Client() = default;
  };

  BurstPort(const DmaSockets& sockets, Client& client);

  /// A burst to fill in, and then to give to `read` or `write`.
  Transfer& make(std::size_t stream, std::uint64_t address, std::uint32_t bytes);
  /// `cycle` is that of the address handshake.
  void read(Transfer& transfer, Cycles cycle);
  /// Asks for the bus for a write, no later than the edge after its first beat. Each is followed by
  /// its `write`, in order.
  void announce_write(Cycles first_beat, std::uint64_t address, std::uint32_t beats);
  /// `last_beat` is the cycle of the last data handshake.
  void write(Transfer& transfer, Cycles last_beat);
  /// The last beat, or the write response, is taken in `cycle`. The transfer is gone after this.
  void finish(Transfer& transfer, Cycles cycle);

 private:
  class Direction final : InitiatorLink::Client {
   public:
    Direction(const char* name, BurstPort& port, InitiatorSocket& socket);
    void issue(Transfer& transfer, tlm::tlm_command command, Cycles cycle);

    InitiatorLink link;

   private:
    void issue_pieces(Transfer& whole, const sc_core::sc_time& at);
    void on_response(Payload& payload, const sc_core::sc_time& at) override;

    BurstPort& port_;
    Fifo<Transfer*> unanswered_;
    Cycles free_;  ///< the device's first cycle after the responses so far
  };

  DmaSockets sockets_;
  Client& client_;
  PayloadPool<Transfer> pool_;
  Direction reads_;
  Direction writes_;
};

}  // namespace pqvp
