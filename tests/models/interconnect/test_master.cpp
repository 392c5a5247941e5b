#include "tests/models/interconnect/test_master.hpp"

#include "models/interconnect/payload.hpp"

namespace pqvp {

using sc_core::sc_time;
using sc_core::sc_time_stamp;

namespace {

DECLARE_EXTENDED_PHASE(masters_aside);

}  // namespace

TestMaster::Carrier::Carrier(Access& carried) : access(carried) {
  set_command(access.command);
  set_address(access.address);
  set_data_ptr(access.data.data());
  set_data_length(access.data.size());
  set_streaming_width(access.data.size());
  set_byte_enable_ptr(access.enables.empty() ? nullptr : access.enables.data());
  set_byte_enable_length(access.enables.size());
}

TestMaster::TestMaster(const sc_core::sc_module_name& name, std::uint64_t seed)
    : sc_module(name), random_(seed, "master") {
  socket.register_nb_transport_bw(this, &TestMaster::backward);
  socket.register_invalidate_direct_mem_ptr(this, &TestMaster::invalidate);
  SC_THREAD(send_requests);
  SC_METHOD(end_responses);
  sensitive << ending_.get_event();
}

Access TestMaster::blocking(Access access) {
  Carrier carrier(access);
  sc_time delay = access.start;
  socket->b_transport(carrier, delay);
  access.status = carrier.get_response_status();
  access.responded = delay;
  return access;
}

unsigned TestMaster::debug(Access& access) {
  Carrier carrier(access);
  return socket->transport_dbg(carrier);
}

bool TestMaster::direct(std::uint64_t address, tlm::tlm_dmi& dmi) {
  Access access = read(address, 1);
  Carrier carrier(access);
  return socket->get_direct_mem_ptr(carrier, dmi);
}

void TestMaster::send_requests() {
  sc_time free_from;
  for (Access& access : accesses) {
    const sc_time start = std::max(access.start, free_from);
    if (random_.between(0, 1) == 0) wait(start - sc_time_stamp());
    auto* carrier = new Carrier(access);
    carrier->set_mm(this);
    carrier->acquire();
    ++live_payloads;
    unaccepted_ = carrier;

    tlm::tlm_phase phase = tlm::BEGIN_REQ;
    sc_time delay = start - sc_time_stamp();
    const auto status = socket->nb_transport_fw(*carrier, phase, delay);
    if (status == tlm::TLM_COMPLETED) {
      note_response(*carrier, delay);
      carrier->release();
    } else if (phase == tlm::BEGIN_RESP) {
      note_response(*carrier, delay);
      ending_.notify(*carrier, delay + access.hold);
    } else if (phase == tlm::END_REQ) {
      note_accepted(*carrier, delay);
    } else {
      phase = masters_aside;
      if (random_.between(0, 3) == 0) socket->nb_transport_fw(*carrier, phase, delay);
      wait(accepted_);
    }
    free_from = access.accepted;
  }
}

void TestMaster::note_accepted(Carrier& carrier, const sc_time& delay) {
  if (&carrier != unaccepted_) return;
  unaccepted_ = nullptr;
  carrier.access.accepted = sc_time_stamp() + delay;
  accepted_.notify();
}

void TestMaster::note_response(Carrier& carrier, const sc_time& delay) {
  note_accepted(carrier, delay);
  carrier.access.responded = sc_time_stamp() + delay;
  carrier.access.status = carrier.get_response_status();
}

tlm::tlm_sync_enum TestMaster::backward(tlm::tlm_generic_payload& payload, tlm::tlm_phase& phase,
                                        sc_time& delay) {
  auto& carrier = static_cast<Carrier&>(payload);
  if (phase == tlm::END_REQ) note_accepted(carrier, delay);
  if (phase != tlm::BEGIN_RESP) return tlm::TLM_ACCEPTED;

  note_response(carrier, delay);
  const auto path = static_cast<Path>(random_.between(0, 3));
  paths_taken.insert(path);
  if (path == Path::called_early || path == Path::called_on_time) {
    ending_.notify(carrier, path == Path::called_early ? sc_time{} : delay + carrier.access.hold);
    return tlm::TLM_ACCEPTED;
  }
  delay += carrier.access.hold;
  carrier.release();
  if (path == Path::completed) return tlm::TLM_COMPLETED;
  phase = tlm::END_RESP;
  return tlm::TLM_UPDATED;
}

void TestMaster::end_responses() {
  while (Carrier* carrier = ending_.get_next_transaction()) {
    tlm::tlm_phase phase = tlm::END_RESP;
    sc_time delay = carrier->access.responded + carrier->access.hold - sc_time_stamp();
    socket->nb_transport_fw(*carrier, phase, delay);
    carrier->release();
  }
}

// Deleting each payload lets the address sanitizer see one that is used after its release.
void TestMaster::free(tlm::tlm_generic_payload* payload) {
  delete payload;
  --live_payloads;
}

}  // namespace pqvp
