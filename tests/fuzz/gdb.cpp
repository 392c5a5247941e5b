#include <fmt/core.h>

#include <numeric>

#include "models/cpu/gdb/commands.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/models/cpu/host/fake_target.hpp"

namespace pqvp::fuzz {
namespace {

std::string with_checksum(std::string_view body) {
  const auto add = [](std::uint8_t sum, char byte) {
    return static_cast<std::uint8_t>(sum + byte);
  };
  return fmt::format("${}#{:02x}", body,
                     std::accumulate(body.begin(), body.end(), std::uint8_t{0}, add));
}

void check_reply(const std::string& reply) {
  const std::string framed = gdb::frame(reply);
  const std::string body = framed.substr(1, framed.size() - 4);
  require(framed == with_checksum(body), "a reply has its frame and its checksum");
  require(body.size() <= gdb::max_packet_bytes, "a reply fits in a packet");
  require(body.find_first_of("$#*") == std::string::npos, "a reply is escaped");
  require(gdb::to_hex(gdb::Fields(body).binary_bytes()) == gdb::to_hex(reply),
          "a reply reads back as it was meant");
}

class Session {
 public:
  void feed(std::string_view bytes) {
    for (const char byte : bytes) {
      const auto message = deframer_.take(byte);
      if (message && message->kind == gdb::Message::Kind::packet) answer(message->body);
    }
  }

  [[nodiscard]] bool took_all() const { return packets_ != 0 && refusals_ == 0; }

 private:
  void answer(const std::string& packet) {
    require(packet.size() <= gdb::max_packet_bytes, "no packet above the limit is served");
    const auto registers = target_.registers;
    const gdb::Answer answer = commands_.answer(packet);
    ++packets_;
    require(answer.resume || !answer.packets.empty(), "GDB is not left waiting");
    for (const std::string& reply : answer.packets) check_reply(reply);
    if (answer.packets.empty() || answer.packets.back() != gdb::error_invalid) return;
    ++refusals_;
    require(!answer.resume && registers == target_.registers, "a refused packet changes nothing");
  }

  FakeTarget target_;
  gdb::Points points_;
  gdb::Commands commands_{target_, points_, "T05"};
  gdb::Deframer deframer_;
  int packets_ = 0;
  int refusals_ = 0;
};

/// A fuzzer seldom hits on a checksum, so each line is also sent as the body of a sound packet.
bool run(std::string_view input) {
  Session session;
  session.feed(input);
  while (!input.empty()) {
    const std::string_view line = input.substr(0, input.find('\n'));
    session.feed(line.starts_with('$') ? "" : with_checksum(line));
    input.remove_prefix(std::min(line.size() + 1, input.size()));
  }
  return session.took_all();
}

std::vector<std::string> seeds() {
  const std::string write = "X80000000,3ff1:";
  return {"qSupported:swbreak+\nQStartNoAckMode\nqXfer:features:read:target.xml:0,40\nqAttached\n?",
          "g\np20\nP20=04000080\np341\nP341=08000000\nHg0\nG" + std::string(33 * 8, '1'),
          "M80000000,2:01fe\nX8000fffe,2:}]a\nm8000fff0,20\nqCRC:80000000,10",
          "Z0,80000004,2\nZ2,80000100,4\nz0,80000004,2\nvCont?\nvCont;s:1\nC05;80000000\ns\nD\nk",
          "qRcmd,7265736574\nqRcmd,68656c70\nvKill;1",
          "$?#3f+-\x03$g#00",
          write + std::string(gdb::max_packet_bytes - write.size(), 'a')};
}

}  // namespace

const Target gdb_target{"gdb", run, seeds};

}  // namespace pqvp::fuzz
