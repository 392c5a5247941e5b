#include "platforms/workloads/firmware.hpp"
#include "platforms/workloads/polymul/polymul.hpp"
#include "platforms/workloads/registers.hpp"
#include "platforms/workloads/schemes/scheme_workload.hpp"
#include "platforms/workloads/soc/soc.hpp"

namespace pqvp {

const std::vector<WorkloadType>& workload_types() {
  static const std::vector<WorkloadType> types{
      {"polymul", Polymul::help, std::make_unique<Polymul>},
      {pqvp_kems.name,
       "A whole KEM as firmware, on the platform's accelerators, with its cycles by activity.",
       [] { return std::make_unique<SchemeWorkload>(pqvp_kems); }},
      {pqvp_signatures.name,
       "ML-DSA as firmware, on the platform's accelerators, with its cycles by activity and its "
       "rounds.",
       [] { return std::make_unique<SchemeWorkload>(pqvp_signatures); }},
      {"soc", Soc::help, std::make_unique<Soc>},
      {"registers", Registers::help, std::make_unique<Registers>},
      {"firmware", Firmware::help, std::make_unique<Firmware>},
  };
  return types;
}

}  // namespace pqvp
