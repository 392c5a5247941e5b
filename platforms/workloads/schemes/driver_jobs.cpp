#include "platforms/workloads/schemes/driver_jobs.hpp"

namespace pqvp::schemes {

std::int32_t driver_of(const pqvp_scheme_service& service) {
  const std::string name = service.driver;
  for (std::int32_t i = 0; pqvp_scheme_drivers[i] != nullptr; ++i) {
    if (name == pqvp_scheme_drivers[i]->name) return i;
  }
  throw InputError("", "pqvp has no driver called " + name + "; name none, for the plain jobs");
}

DriverJobs::DriverJobs(const pqvp_scheme_service& service, const pqvp_scheme& scheme,
                       Operation operation,
                       std::function<std::uint32_t(std::span<const std::uint8_t>)> place)
    : place_constant(std::move(place)),
      driver_(*pqvp_scheme_drivers[driver_of(service)]),
      operation_(operation),
      prepared_(driver_.prepare(&device_, &scheme, operation, nullptr)) {}

}  // namespace pqvp::schemes

// What a driver calls.

void pqvp_job_start(pqvp_accelerator* device, const pqvp_job* job) {
  static_cast<pqvp::schemes::DriverJobs*>(device->io.context)->jobs.push_back(*job);
}

void pqvp_job_finish(pqvp_accelerator* /*device*/) {}

bool pqvp_job_try(pqvp_accelerator* device, const pqvp_job* job) {
  pqvp_job_start(device, job);
  return true;
}

pqvp_buffer pqvp_job_constant(pqvp_accelerator* device, const void* bytes, std::uint32_t count) {
  const auto& listed = *static_cast<pqvp::schemes::DriverJobs*>(device->io.context);
  return {listed.place_constant({static_cast<const std::uint8_t*>(bytes), count}), count};
}
