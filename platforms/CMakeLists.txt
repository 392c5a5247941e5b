add_subdirectory(firmware)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS devices/*.cpp machine/*.cpp sim/*.cpp workloads/*.cpp)
list(FILTER sources EXCLUDE REGEX "/sim/(main|plugin_files)\\.cpp$")
add_library(pqvp_platform STATIC ${sources})
target_link_libraries(
  pqvp_platform
  PUBLIC pqvp_bridge pqvp_checker pqvp_scheme_drivers pqvp_memory pqvp_peripherals pqvp_cores
         pqvp_cpu pqvp_elf pqvp_gdb pqvp_semihosting
  PRIVATE nlohmann_json::nlohmann_json Boost::headers
  # Nothing refers to a design, so the linker would not take it from the archive.
  INTERFACE $<BUILD_INTERFACE:$<TARGET_OBJECTS:pqvp_cores>>)
pqvp_optimise_lightly(pqvp_platform)
set_source_files_properties(
  devices/native_driver.cpp workloads/fourier_product.cpp workloads/operands.cpp
  workloads/polymul/product_run.cpp workloads/schemes/plain_scloud.cpp
  PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
if(PQVP_SANITIZE)
  target_compile_options(pqvp_platform PRIVATE -O0) # it is long to compile, and mostly runs once
endif()
include(firmware/kit/flags.cmake)
list(JOIN PQVP_RV32_FLAGS " " flags)
list(JOIN PQVP_RV32_COMPILERS " " compilers)
target_compile_definitions(pqvp_platform PRIVATE PQVP_VERSION="${PROJECT_VERSION}"
                           PQVP_RV32_FLAGS="${flags}" PQVP_RV32_COMPILERS="${compilers}")

# A plug-in may call all that a design can.
add_executable(pqvp-sim sim/main.cpp sim/plugin_files.cpp $<TARGET_OBJECTS:pqvp_base>
                        $<TARGET_OBJECTS:pqvp_crypto>)
target_link_libraries(pqvp-sim PRIVATE pqvp_platform)
set_target_properties(pqvp-sim PROPERTIES ENABLE_EXPORTS ON)
