#include "platforms/workloads/firmware.hpp"
#include "platforms/workloads/kem/kem.hpp"
#include "platforms/workloads/polymul.hpp"
#include "platforms/workloads/registers.hpp"
#include "platforms/workloads/soc/soc.hpp"

namespace pqvp {

const std::vector<WorkloadType>& workload_types() {
  static const std::vector<WorkloadType> types{
      {"polymul", Polymul::help, std::make_unique<Polymul>},
      {"kem", Kem::help, std::make_unique<Kem>},
      {"soc", Soc::help, std::make_unique<Soc>},
      {"registers", Registers::help, std::make_unique<Registers>},
      {"firmware", Firmware::help, std::make_unique<Firmware>},
  };
  return types;
}

}  // namespace pqvp
