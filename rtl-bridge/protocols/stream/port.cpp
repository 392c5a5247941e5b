#include "rtl-bridge/protocols/stream/port.hpp"

namespace pqvp {

std::vector<Signal> StreamPins::signals() {
  using enum Direction;
  return {{"tvalid valid", input, Signal::required, 1},
          {"tready ready", output, Signal::required, 1},
          {"tdata data", input},
          {"tkeep keep", input, Signal::optional},
          {"tstrb", input, Signal::optional},
          {"tlast last", input, Signal::optional, 1},
          {"tuser", input, Signal::optional}};
}

StreamPins StreamPins::find(const RtlInstance& rtl, const std::string& prefix) {
  const PortFinder ports(rtl, "an AXI4-Stream", prefix);
  StreamPins pins{.name = ports.title("stream")};
  auto all = signals();
  const RtlPort* const valid = ports.find(all[0]);
  pins.is_input = valid == nullptr || valid->direction == Direction::input;
  for (auto signal = all.begin(); Pin* pin : {&pins.tvalid, &pins.tready, &pins.tdata, &pins.tkeep,
                                              &pins.tstrb, &pins.tlast, &pins.tuser}) {
    const bool is_input = (signal->direction == Direction::input) == pins.is_input;
    signal->direction = is_input ? Direction::input : Direction::output;
    if (pin == &pins.tkeep || pin == &pins.tstrb) signal->width = pins.word_bytes();
    *pin = ports.bind(*signal++);
  }
  if (pins.tdata.width() > 1024) ports.refuse_width(all[2], "at most 1024");
  return pins;
}

StreamMonitor::StreamMonitor(const StreamPins& pins, const Waivers& waived)
    : referee_(pins.name, "AXI4-Stream", waived),
      pins_(pins),
      handshake_(referee_, "t", pins.tvalid, pins.tready,
                 {{"keep", pins.tkeep}, {"last", pins.tlast}, {"user", pins.tuser}}, pins.tdata) {}

void StreamMonitor::sample(Cycles cycle) {
  if (!handshake_.active()) return;
  referee_.begin(cycle);
  const bool goes_on =
      pins_.wanted_last.get() != 0 && pins_.tlast.present() && pins_.tlast.get() == 0;
  if (pins_.tvalid.get() != 0 && pins_.wanted.present() && (pins_.wanted.get() == 0 || goes_on)) {
    referee_.broken(surplus, "{}, so the next job would get the rest; make the output longer",
                    goes_on ? "tlast is low on the last word of the job's output"
                            : "tvalid is high beyond the job's output");
  }
  handshake_.transfers([this] {
    std::vector<bool> kept(pins_.word_bytes(), true);
    for (unsigned lane = 0; lane < std::min(pins_.tkeep.width(), 64U); ++lane) {
      kept[lane] = (pins_.tkeep.get() >> lane & 1U) != 0;
    }
    return kept;
  });
}

}  // namespace pqvp
