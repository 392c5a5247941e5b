add_subdirectory(firmware/drivers)
add_subdirectory(firmware/coprocessor)
add_subdirectory(firmware)

add_library(
  pqvp_platform STATIC
  accelerator_device.cpp cpu_device.cpp device_types.cpp documents.cpp host.cpp host_shortcut.cpp
  platform.cpp rtl_device.cpp
  machine/code_guard.cpp machine/diagnosis.cpp machine/firmware_report.cpp machine/firmware_run.cpp
  machine/loader.cpp machine/misuse.cpp machine/processor.cpp
  workloads/firmware.cpp workloads/shipped_firmware.cpp
  workloads/kem/baseline.cpp workloads/kem/cost.cpp workloads/kem/jobs.cpp workloads/kem/kem.cpp
  workloads/kem/native.cpp workloads/kem/placement.cpp workloads/kem/plain_code.cpp
  workloads/kem/plain_scloud.cpp workloads/kem/session.cpp
  workloads/operand_file.cpp workloads/operands.cpp workloads/polymul.cpp
  workloads/product_file.cpp workloads/product_run.cpp workloads/registers.cpp
  workloads/soc/client.cpp workloads/soc/requests.cpp workloads/soc/soc.cpp
  workloads/workload_types.cpp
  sim/configuration.cpp sim/inputs.cpp sim/json_output.cpp sim/simulation.cpp
  sim/unused_settings.cpp)
target_link_libraries(
  pqvp_platform
  PUBLIC pqvp_bridge pqvp_checker pqvp_driver pqvp_memory pqvp_peripherals pqvp_cores pqvp_cpu
         pqvp_elf pqvp_gdb pqvp_semihosting
  PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(pqvp_platform PRIVATE PQVP_VERSION="${PROJECT_VERSION}")
target_include_directories(pqvp_platform PRIVATE ${PQVP_SABER_PROGRAM_INCLUDES})
add_dependencies(pqvp_platform pqvp_saber_programs)

add_executable(pqvp-sim sim/main.cpp)
target_link_libraries(pqvp-sim PRIVATE pqvp_platform)
