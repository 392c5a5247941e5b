#include <fmt/format.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <numeric>
#include <random>

#include "models/cpu/gdb/commands.hpp"
#include "models/cpu/gdb/gdb_server.hpp"
#include "models/cpu/gdb/stop_reply.hpp"
#include "tests/models/cpu/host/fakes.hpp"

namespace pqvp {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;
using Reason = Halt::Reason;
using Resume = Debugger::Resume;

constexpr std::uint32_t ram = FakeTarget::base;

struct GdbCommands : testing::Test {
  std::string ask(const std::string& packet) { return commands.answer(packet).packets.at(0); }

  FakeTarget target;
  gdb::Points points;
  gdb::Commands commands{target, points, "T02"};
};

TEST_F(GdbCommands, MoveRegistersLowestByteFirst) {
  EXPECT_EQ(ask("P20=78563412"), "OK");
  EXPECT_EQ(target.registers[32], 0x1234'5678);
  EXPECT_EQ(ask("g"), std::string(256, '0') + "78563412");
  EXPECT_EQ(ask('G' + std::string(264, 'f')), "OK");
  EXPECT_EQ(ask("p1f"), "ffffffff");
  EXPECT_EQ(ask("P383=0b000080"), "OK");
  EXPECT_EQ(target.csr[FakeTarget::mcause], 0x8000'000B);
  EXPECT_EQ(ask("p383"), "0b000080");
}

TEST_F(GdbCommands, MoveEveryByteValue) {
  std::string packet = "X80000000,100:";
  std::string hex;
  for (int byte = 0; byte < 256; ++byte) {
    const bool escaped = byte == '#' || byte == '$' || byte == '}' || byte == '*';
    if (escaped) packet += '}';
    packet += static_cast<char>(escaped ? byte ^ 0x20 : byte);
    hex += fmt::format("{:02x}", byte);
  }
  EXPECT_EQ(ask(packet), "OK");
  EXPECT_EQ(ask("m80000000,100"), hex);
  EXPECT_EQ(ask("X0,0:"), "OK") << "GDB's probe for binary writes";
}

TEST_F(GdbCommands, StopAtTheEndOfMemory) {
  EXPECT_EQ(ask("m8000fffe,8"), "0000");
  EXPECT_EQ(ask("m80000000,ffffffff").size(), gdb::max_packet_bytes);
  for (const char* packet : {"m0,4", "mffffffff,8", "M8000ffff,2:0102", "qCRC:80000000,10001"}) {
    EXPECT_EQ(ask(packet), "E0e") << packet;
  }
}

TEST_F(GdbCommands, GiveTheCheckValueOfCrc32Mpeg2) {
  EXPECT_EQ(ask("M80000000,9:313233343536373839"), "OK");
  EXPECT_EQ(ask("qCRC:80000000,9"), "C0376e6e7");
}

TEST_F(GdbCommands, DescribeTheTargetInPieces) {
  std::string xml;
  for (std::string part = "m"; part[0] == 'm'; xml += part.substr(1)) {
    part = ask(fmt::format("qXfer:features:read:target.xml:{:x},100", xml.size()));
  }
  EXPECT_THAT(xml, HasSubstr(R"(name="mcause" bitsize="32" regnum="899")"));
  EXPECT_THAT(xml, EndsWith("</target>\n"));
  EXPECT_EQ(ask("qXfer:features:read:target.xml:ffffffff,ffffffff"), "l");
}

TEST_F(GdbCommands, SetAndClearPointsUpToALimit) {
  for (const char* packet : {"Z0,10,2", "Z0,10,2", "Z1,10,4", "Z0,20,4", "z0,10,2", "z0,99,2",
                             "Z2,100,200", "Z3,8,1", "Z4,c,4", "Z2,c,4", "z2,c,4"}) {
    EXPECT_EQ(ask(packet), "OK") << packet;
  }
  points.apply_to(target);
  EXPECT_THAT(target.breakpoints, ElementsAre(0x10, 0x20));
  EXPECT_THAT(target.watchpoints,
              ElementsAre(Watchpoint{0x100, 0x200, false, true}, Watchpoint{8, 1, true, false},
                          Watchpoint{12, 4, true, true}));
  for (std::size_t i = 3; i < gdb::Points::max_watchpoints; ++i) {
    ASSERT_EQ(ask(fmt::format("Z2,{:x},1", i)), "OK");
  }
  EXPECT_EQ(ask("Z2,1000,1"), "E1c");
}

TEST_F(GdbCommands, ResumeInEveryForm) {
  for (const auto& [packet, resume] : {std::pair{"c", Resume::run},
                                       {"C0b", Resume::run},
                                       {"S05;80000010", Resume::step},
                                       {"vCont;s:1;c", Resume::step},
                                       {"vCont;C04:-1", Resume::run},
                                       {"D", Resume::detach},
                                       {"k", Resume::kill},
                                       {"vKill;a410", Resume::kill}}) {
    EXPECT_EQ(commands.answer(packet).resume, resume) << packet;
  }
  EXPECT_EQ(target.registers[32], ram + 0x10);
}

TEST_F(GdbCommands, ResetOnlyWhenAsked) {
  const auto monitor = [&](const std::string& command) {
    return commands.answer("qRcmd," + gdb::to_hex(command)).packets;
  };
  const auto help = HasSubstr(gdb::to_hex("monitor reset"));
  EXPECT_THAT(monitor("help"), ElementsAre(help, "OK"));
  EXPECT_THAT(monitor("resets"), ElementsAre(help, "E16"));
  EXPECT_EQ(target.resets, 0);
  EXPECT_THAT(monitor("reset"), ElementsAre(StartsWith("O"), "OK"));
  EXPECT_EQ(target.resets, 1);
}

TEST_F(GdbCommands, RefuseMalformedPacketsAndChangeNothing) {
  for (const char* packet : {"m",
                             "m80000000",
                             "m180000000,4",
                             "m-1,4",
                             "M80000000,2:01",
                             "M80000000,1:1",
                             "M80000000,1:1g",
                             "X80000000,1:}",
                             "G01",
                             "p21",
                             "p10383",
                             "P1=01",
                             "P1=0100000000",
                             "P41=01000000",
                             "Z0",
                             "Z2,0,0",
                             "Z2,ffffffff,2",
                             "cx",
                             "vCont",
                             "vCont;x",
                             "qRcmd,7",
                             "qXfer:features:read:a:0,1"}) {
    EXPECT_EQ(ask(packet), "E16") << packet;
  }
  for (const char* unknown : {"vMustReplyEmpty", "qC", "qCRCs", "Z9,0,0", "!"}) {
    EXPECT_EQ(ask(unknown), "") << unknown;
  }
  EXPECT_THAT(target.registers, testing::Each(0));
  EXPECT_EQ(target.ram[0], 0);
}

TEST_F(GdbCommands, AnswerRandomPackets) {
  const std::array starts{"m", "M", "X", "p", "P", "G", "Z", "z", "C", "qCRC:", "vCont;", "qRcmd,"};
  const std::array pieces{"0", "2", "80000000", "ffffffff", ",", ",", ":", "=", ";", "}", "\xff"};
  std::mt19937 random(1);
  for (int round = 0; round < 20'000; ++round) {
    std::string packet = starts[random() % starts.size()];
    for (auto count = random() % 7; count > 0; --count) packet += pieces[random() % pieces.size()];
    const gdb::Answer answer = commands.answer(packet);
    ASSERT_TRUE(answer.resume || answer.packets.at(0).size() <= gdb::max_packet_bytes) << packet;
  }
}

TEST_F(GdbCommands, StopRepliesGiveTheCause) {
  const auto reply = [&](const Halt& halt) { return gdb::stop_reply(target, halt, points); };
  target.registers[32] = ram;
  ask("Z1,80000000,2");
  EXPECT_EQ(reply({Reason::breakpoint}), "T05hwbreak:;");
  ask("Z0,80000000,2");
  EXPECT_EQ(reply({Reason::breakpoint}), "T05swbreak:;");
  EXPECT_EQ(reply({Reason::watchpoint, {16, 8, false, true}, 20}), "T05watch:14;");
  EXPECT_EQ(reply({Reason::watchpoint, {16, 8, true, false}, 20}), "T05rwatch:14;");
  EXPECT_EQ(reply({Reason::watchpoint, {16, 8, true, true}, 20}), "T05awatch:14;");
  target.csr[FakeTarget::mcause] = 2;
  EXPECT_EQ(reply({Reason::fault}), "T06") << "an old exception is not the cause";
  target.csr[FakeTarget::mtvec] = ram;
  EXPECT_EQ(reply({Reason::fault}), "T04");
}

/// The socket's buffers hold what each side sends, so one thread can play both in turn.
struct GdbSession : testing::Test {
  static std::string packet(const std::string& body) {
    return fmt::format("${}#{:02x}", body, std::accumulate(body.begin(), body.end(), 0) & 0xFF);
  }

  [[nodiscard]] FileHandle connected() const {
    FileHandle end(socket(AF_INET, SOCK_STREAM, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(server.port())};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    EXPECT_EQ(connect(end.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
    return end;
  }
  void say(const std::string& bytes) const {
    ASSERT_EQ(send(client.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL), bytes.size());
  }
  /// All that the server has sent, once it has closed the connection.
  [[nodiscard]] std::string heard() const {
    std::string all;
    for (char byte = 0; recv(client.get(), &byte, 1, 0) == 1;) all += byte;
    return all;
  }
  Resume halt_at(std::uint32_t pc, Reason reason) {
    target.registers[32] = pc;
    return server.halted(target, {reason});
  }

  FakeTarget target;
  GdbServer server{0};
  FileHandle client = connected();
};

TEST_F(GdbSession, AcknowledgesUntilToldNotTo) {
  say("+$?#00" + packet("?") + "-junk$cut" + packet(std::string(20'000, 'g')) +
      packet("QStartNoAckMode") + "+-$?#zz" + packet("D"));
  EXPECT_EQ(halt_at(ram, Reason::power_up), Resume::detach);
  EXPECT_EQ(heard(), "-+$T05#b9$T05#b9+$E16#ac+$OK#9a$E16#ac$OK#9a");
}

TEST_F(GdbSession, ReportsCtrlCAFaultAndTheExit) {
  say(packet("QStartNoAckMode") + packet("c"));
  EXPECT_EQ(halt_at(ram, Reason::power_up), Resume::run);
  EXPECT_FALSE(server.wants_halt(false));
  say('\3' + packet("c") + packet("c"));
  EXPECT_TRUE(server.wants_halt(true));
  EXPECT_EQ(halt_at(ram, Reason::request), Resume::run);
  EXPECT_FALSE(server.wants_halt(false));
  EXPECT_EQ(server.halted(target, {.reason = Reason::fault, .message = "no"}), Resume::run);
  server.exited(256);
  EXPECT_EQ(heard(), "+$OK#9a" + packet("T02") + packet("O6e6f0a") + packet("T06") + packet("W01"));
}

TEST_F(GdbSession, TakesADroppedConnectionAsADetach) {
  say(packet("Z0,10,2") + packet("Z2,10,2") + packet("c"));
  EXPECT_EQ(halt_at(ram, Reason::power_up), Resume::run);
  EXPECT_THAT(target.breakpoints, ElementsAre(0x10));
  client = {};
  EXPECT_TRUE(server.wants_halt(true));
  EXPECT_EQ(halt_at(ram, Reason::request), Resume::detach);
  EXPECT_TRUE(target.breakpoints.empty() && target.watchpoints.empty());
}

TEST_F(GdbSession, WaitsOnAfterAClientThatSentNoPacket) {
  client = connected();
  say(packet("QStartNoAckMode") + packet("k"));
  EXPECT_EQ(halt_at(ram, Reason::power_up), Resume::kill);
}

TEST_F(GdbSession, GivesUpOnAClientThatSendsNoPacketInTime) {
  say("+$?#00");
  EXPECT_FALSE(server.attaches_within(std::chrono::milliseconds(5)));
  EXPECT_FALSE(server.was_attached());
  say(packet("k"));
  EXPECT_TRUE(server.attaches_within(std::chrono::hours(24 * 11)));
  EXPECT_TRUE(server.was_attached());
  EXPECT_EQ(halt_at(0, Reason::power_up), Resume::kill);
}

TEST_F(GdbSession, ServesAPacketUpToTheLimitAndGoesOnAfterALongerOne) {
  const std::string longest(gdb::max_packet_bytes, 'H');
  say(packet(longest) + packet(longest + 'H') + packet("k") + "+");
  EXPECT_EQ(halt_at(0, Reason::power_up), Resume::kill);
  EXPECT_EQ(heard(), fmt::format("+{}+{}+", packet("OK"), packet("E16")));
}

TEST_F(GdbSession, StepsThroughAnInterruptUnseen) {
  say(packet("QStartNoAckMode") + packet("s") + packet("p20") + packet("k"));
  EXPECT_EQ(halt_at(ram, Reason::power_up), Resume::step);
  target.csr = {
      {FakeTarget::mtvec, ram + 0x101}, {FakeTarget::mepc, ram}, {FakeTarget::mcause, 0x8000'0007}};
  // The handler's vector, the same code called by the handler, and its mret.
  for (const std::uint32_t pc : {ram + 0x11C, ram, ram + 4, ram + 0x200}) {
    EXPECT_EQ(halt_at(pc, Reason::step), Resume::step);
  }
  target.csr[FakeTarget::mstatus] = 8;
  EXPECT_EQ(halt_at(ram, Reason::step), Resume::step);
  EXPECT_EQ(halt_at(ram + 4, Reason::step), Resume::kill);
  EXPECT_EQ(heard(), "+$OK#9a" + packet("T05") + packet("04000080"));
}

TEST_F(GdbSession, GoesOnPastAnEbreakUnlessItWasReplaced) {
  std::ranges::copy(std::array{0x02, 0x90, 0x73, 0x00, 0x10, 0x00}, target.ram.begin());
  say(packet("s") + packet("c") + packet("c") + packet("M80000000,2:0100") + packet("c"));
  EXPECT_EQ(halt_at(ram, Reason::ebreak), Resume::run);
  EXPECT_EQ(target.registers[32], ram + 2);
  EXPECT_EQ(halt_at(ram + 2, Reason::ebreak), Resume::run);
  EXPECT_EQ(target.registers[32], ram + 6);
  EXPECT_EQ(halt_at(ram, Reason::ebreak), Resume::run);
  EXPECT_EQ(target.registers[32], ram);
}

TEST_F(GdbSession, RefusesAPortInUse) {
  EXPECT_THAT([&] { GdbServer second(server.port()); },
              is_refused_with("in use, perhaps by an earlier run; give --gdb another port"));
}

TEST(GdbFraming, EscapesWhatWouldEndAPacket) {
  EXPECT_THAT(gdb::frame("a#$}*"), StartsWith("$a}\x03}\x04}]}\x0a#"));
}

}  // namespace
}  // namespace pqvp
