// Drives a VHDL top from inside GHDL's process, through VPI. It is compiled on first use against
// that GHDL, and is preloaded too, so that it sees the files that the design opens.

#include <dlfcn.h>
#include <stdio_ext.h>
#include <sys/mman.h>
#include <vpi_user.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <map>
#include <random>
#include <sstream>
#include <string>
#include <vector>

#include "ghdl_link.h"

namespace {

using pqvp::GhdlLink;

constexpr std::uint64_t fs_in_a_ps = 1000;

struct Port {
  vpiHandle handle;
  unsigned width;
  std::uint32_t* words;
  /// An input's value as GHDL has it, or what an output's unknown bits read as.
  std::vector<std::uint32_t> own;
  bool changed = true;
};

struct State {
  GhdlLink& link = *static_cast<GhdlLink*>(
      mmap(nullptr, sizeof(GhdlLink), PROT_READ | PROT_WRITE, MAP_SHARED, GhdlLink::descriptor, 0));
  GhdlLink::Waiter waiter{GhdlLink::ghdl};
  std::deque<Port> inputs, outputs;
  /// VPI does not tell a buffer from an inner signal.
  std::map<std::string, int> directions;
  std::string bits;
  std::uint64_t now = 0;  ///< in femtoseconds
};

/// Null until GHDL is about to elaborate.
State* state = nullptr;

void tell(GhdlLink::Message message) {
  GhdlLink& link = state->link;
  link.printed = __fpending(stdout) + __fpending(stderr) != 0;
  if (link.printed) std::fflush(nullptr);
  link.message = message;
  link.pass_to(GhdlLink::simulator);
  if (state->waiter.spin(link)) return;
  while (!state->waiter.nap(link)) {
  }
}

void call_back(int reason, PLI_INT32 (*routine)(p_cb_data), std::uint64_t delay = 0,
               Port* port = nullptr) {
  s_vpi_time time{vpiSimTime, static_cast<PLI_UINT32>(delay >> 32U),
                  static_cast<PLI_UINT32>(delay)};
  s_cb_data data{reason, routine, port != nullptr ? port->handle : nullptr, &time};
  data.user_data = reinterpret_cast<char*>(port);
  vpiHandle handle = vpi_register_cb(&data);
  if (reason == cbAfterDelay) vpi_free_object(handle);
}

/// The routine runs before the signals of that time are updated.
void call_at(std::uint64_t time, PLI_INT32 (*routine)(p_cb_data)) {
  const std::uint64_t delay = time > state->now ? time - state->now : 1;
  state->now += delay;
  call_back(cbAfterDelay, routine, delay);
}

void put(Port& port) {
  if (port.words[port.own.size()] != 0) return;
  if (!port.changed && std::equal(port.own.begin(), port.own.end(), port.words)) return;
  port.changed = false;
  std::copy_n(port.words, port.own.size(), port.own.begin());
  state->bits.resize(port.width);
  for (unsigned bit = 0; bit < port.width; ++bit) {
    state->bits[port.width - 1 - bit] = (port.own[bit / 32] >> bit % 32 & 1U) != 0 ? '1' : '0';
  }
  s_vpi_value value{vpiBinStrVal, {state->bits.data()}};
  vpi_put_value(port.handle, &value, nullptr, vpiNoDelay);
}

void get(Port& port) {
  if (!port.changed) return;
  port.changed = false;
  s_vpi_value value{vpiBinStrVal, {}};
  vpi_get_value(port.handle, &value);
  std::fill_n(port.words, GhdlLink::words_of(port.width), 0);
  for (unsigned bit = 0; bit < port.width; ++bit) {
    const char level = value.value.str[port.width - 1 - bit];
    if (level == '0' || level == 'L') continue;
    const bool known = level == '1' || level == 'H';
    port.words[bit / 32] |= (known ? ~0U : port.own[bit / 32]) & 1U << bit % 32;
    if (!known) port.words[port.own.size()] = 1;
  }
}

PLI_INT32 on_change(p_cb_data data) {
  reinterpret_cast<Port*>(data->user_data)->changed = true;
  return 0;
}

PLI_INT32 on_settled(p_cb_data);

PLI_INT32 on_inputs_due(p_cb_data) {
  for (Port& port : state->inputs) put(port);
  call_at((state->link.until * fs_in_a_ps) + 1, on_settled);
  return 0;
}

void obey() {
  const std::uint64_t at = state->link.at * fs_in_a_ps;
  if (state->link.message == GhdlLink::quit) {
    vpi_control(vpiFinish, 0);
  } else if (at > state->now) {
    call_at(at, on_inputs_due);
  } else {
    on_inputs_due(nullptr);
  }
}

PLI_INT32 on_settled(p_cb_data) {
  for (Port& port : state->outputs) get(port);
  tell(GhdlLink::settled);
  obey();
  return 0;
}

int bound_of(vpiHandle net, int side) {
  vpiHandle bound = vpi_handle(side, net);
  s_vpi_value value{vpiIntVal, {}};
  if (bound != nullptr) vpi_get_value(bound, &value);
  return bound != nullptr ? value.value.integer : 0;
}

/// Gives their lines of the outline. `direction` is the number of a Direction.
std::string add_ports(vpiHandle top, int direction, std::deque<Port>& ports, std::size_t& used) {
  std::mt19937 random(state->link.seed);
  std::string lines;
  vpiHandle nets = vpi_iterate(vpiNet, top);
  while (vpiHandle net = nets != nullptr ? vpi_scan(nets) : nullptr) {
    if (vpi_get(vpiType, net) != vpiNet) continue;
    const auto listed = state->directions.find(vpi_get_str(vpiName, net));
    if (listed == state->directions.end() || listed->second != direction) continue;
    const int width = std::max(vpi_get(vpiSize, net), 0);
    const std::size_t words = GhdlLink::words_of(width);
    if (used + words > state->link.words.size()) continue;
    if (width != 0) {
      Port& port =
          ports.emplace_back(Port{net, static_cast<unsigned>(width), &state->link.words[used]});
      port.own.resize(words - 1);
      std::generate(port.own.begin(), port.own.end(), std::ref(random));
    }
    used += words;
    const int right = vpi_get(vpiVector, net) == 0 ? 0 : bound_of(net, vpiRightRange);
    const int lowest = right > 0 && bound_of(net, vpiLeftRange) >= right ? right : 0;
    lines += listed->first + '\t' + std::to_string(direction) + '\t' + std::to_string(width) +
             '\t' + std::to_string(lowest) + "\t0\t\n";
  }
  return lines;
}

PLI_INT32 on_start(p_cb_data) {
  vpiHandle top = vpi_scan(vpi_iterate(vpiModule, nullptr));
  std::size_t used = 0;
  std::string outline = add_ports(top, 0, state->inputs, used);
  for (const int direction : {1, 2}) outline += add_ports(top, direction, state->outputs, used);
  for (Port& port : state->outputs) call_back(cbValueChange, on_change, 0, &port);
  std::snprintf(state->link.text.data(), state->link.text.size(), "%s", outline.c_str());
  tell(GhdlLink::outline);
  obey();
  return 0;
}

void start_up() {
  state = new State;
  std::istringstream listed(state->link.text.data());
  for (std::string name; listed >> name;) listed >> state->directions[name];
  for (FILE* stream : {stdout, stderr}) std::setvbuf(stream, new char[BUFSIZ], _IOFBF, BUFSIZ);
  call_back(cbStartOfSimulation, on_start);
}

}  // namespace

extern "C" {

void (*vlog_startup_routines[])() = {start_up, nullptr};

FILE* fopen(const char* name, const char* mode) {
  const auto next = reinterpret_cast<decltype(&fopen)>(dlsym(RTLD_NEXT, "fopen"));
  // Nobody answers once it has been told to quit, when it completes the waves.
  if (state == nullptr || state->link.message == GhdlLink::quit) return next(name, mode);
  auto& text = state->link.text;
  std::snprintf(text.data(), text.size(), "%s %s", mode, name);
  tell(GhdlLink::open);
  return next(text.data(), mode);
}
}
