#include "rtl-bridge/protocols/axi/lite_transactor.hpp"

namespace pqvp {

AxiLiteTransactor::AxiLiteTransactor(const RtlInstance& rtl, const std::string& prefix)
    : pins_(AxiPins::find(rtl, prefix, AxiKind::lite)) {
  pins_.bready.set(1);
  pins_.rready.set(1);
  pins_.awprot.set(privileged);
  pins_.arprot.set(privileged);
}

bool AxiLiteTransactor::reaches(const RegisterAccess& access) const {
  return fits(access.offset, access.write ? pins_.awaddr.width() + pins_.awaddr_lowest_bit
                                          : pins_.araddr.width() + pins_.araddr_lowest_bit);
}

void AxiLiteTransactor::drive(Cycles cycle) {
  const RegisterAccess* const access = access_in(cycle);
  if (access == nullptr) return;
  if (!access->write) {
    pins_.arvalid.set(address_taken_ ? 0 : 1);
    pins_.araddr.set(access->offset >> pins_.araddr_lowest_bit);
    return;
  }
  pins_.awvalid.set(address_taken_ ? 0 : 1);
  pins_.awaddr.set(access->offset >> pins_.awaddr_lowest_bit);
  pins_.wvalid.set(data_taken_ ? 0 : 1);
  pins_.wdata.set(std::uint64_t{access->data} << (8 * lane(*access)));
  pins_.wstrb.set(std::uint64_t{access->strobes} << lane(*access));
}

bool AxiLiteTransactor::sample(Cycles cycle) {
  monitor_.sample(cycle);
  RegisterAccess* const access = access_in(cycle);
  if (access == nullptr) return false;
  const bool write = access->write;
  if ((write ? pins_.awready : pins_.arready).get() != 0) address_taken_ = true;
  if (pins_.wready.get() != 0) data_taken_ = true;
  if ((write ? pins_.bvalid : pins_.rvalid).get() == 0) return false;
  access->ok = (write ? pins_.bresp : pins_.rresp).get() == 0;
  if (!write) access->data = static_cast<std::uint32_t>(pins_.rdata.get() >> (8 * lane(*access)));
  address_taken_ = false;
  data_taken_ = false;
  end();
  return true;
}

std::string AxiLiteTransactor::awaited(const RegisterAccess& access) const {
  const std::string& prefix = pins_.prefix;
  if (!access.write) return prefix + (address_taken_ ? "rvalid" : "arready");
  if (address_taken_) return prefix + (data_taken_ ? "bvalid" : "wready");
  return prefix + "awready" + (data_taken_ ? "" : " or " + prefix + "wready");
}

}  // namespace pqvp
