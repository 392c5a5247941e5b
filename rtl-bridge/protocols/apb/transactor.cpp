#include "rtl-bridge/protocols/apb/transactor.hpp"

#include "rtl-bridge/plugin/port_finder.hpp"

namespace pqvp {

ApbTransactor::ApbTransactor(const RtlInstance& rtl, const std::string& prefix) : prefix_(prefix) {
  using enum PortFinder::Direction;
  const PortFinder ports(rtl, "an APB slave");
  psel_ = ports.required(prefix + "psel", input, 1);
  penable_ = ports.required(prefix + "penable", input, 1);
  pwrite_ = ports.required(prefix + "pwrite", input, 1);
  paddr_ = ports.required(prefix + "paddr", input, 0);
  paddr_lowest_bit_ = ports.lowest_bit(prefix + "paddr");
  pwdata_ = ports.required(prefix + "pwdata", input, 32);
  prdata_ = ports.required(prefix + "prdata", output, 32);
  pstrb_ = ports.optional(prefix + "pstrb", input, 4);
  pready_ = ports.optional(prefix + "pready", output, 1);
  pslverr_ = ports.optional(prefix + "pslverr", output, 1);
  ports.optional(prefix + "pprot", input, 3).set(privileged);
}

void ApbTransactor::drive(Cycles cycle) {
  const RegisterAccess* const access = access_in(cycle);
  psel_.set(access != nullptr ? 1 : 0);
  penable_.set(access != nullptr && cycle > begins() ? 1 : 0);
  if (access == nullptr) return;
  pwrite_.set(access->write ? 1 : 0);
  paddr_.set(access->offset >> paddr_lowest_bit_);
  pwdata_.set(access->data);
  pstrb_.set(access->write ? access->strobes : 0);
}

bool ApbTransactor::sample(Cycles cycle) {
  if (penable_.get() == 0 || (pready_.present() && pready_.get() == 0)) return false;
  RegisterAccess& access = *access_in(cycle);
  access.ok = pslverr_.get() == 0;
  if (!access.write) access.data = static_cast<std::uint32_t>(prdata_.get());
  end();
  return true;
}

}  // namespace pqvp
