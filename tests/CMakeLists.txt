find_package(GTest REQUIRED)
include(GoogleTest)

add_library(pqvp_test_main STATIC support/main.cpp)
# GCC takes a precompiled header only with the same macros and options.
target_link_libraries(pqvp_test_main PUBLIC GTest::gmock pqvp::systemc fmt::fmt)
target_compile_options(pqvp_test_main PUBLIC $<$<CONFIG:Release>:-O1>)
if(PQVP_SANITIZE)
  # These two checks are a quarter of the time to compile a test. The code under test keeps them.
  target_compile_options(pqvp_test_main PUBLIC -O0 -fno-sanitize=null,alignment)
endif()
target_precompile_headers(pqvp_test_main PRIVATE <systemc> <tlm> <fmt/format.h> <gmock/gmock.h>
                          <algorithm> <filesystem> <functional> <random>)

add_library(pqvp_test_rig STATIC support/rig.cpp)
target_link_libraries(pqvp_test_rig PUBLIC GTest::gmock pqvp_platform)

# pqvp_add_test(NAME SOURCES ... LIBRARIES ...)
#
# SystemC elaborates once per process, so ctest runs each test in its own. Tests whose name
# contains "Exhaustive" skip themselves unless PQVP_FULL_TESTS is set (see support/full.hpp).
function(pqvp_add_test name)
  cmake_parse_arguments(ARG "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE pqvp_test_main ${ARG_LIBRARIES})
  target_compile_definitions(${name} PRIVATE PQVP_TESTS_DIR="${PROJECT_SOURCE_DIR}/tests")
  target_precompile_headers(${name} REUSE_FROM pqvp_test_main)
  gtest_discover_tests(${name} DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 1500)
endfunction()

add_subdirectory(models/crypto)
add_subdirectory(models/kernel)
add_subdirectory(models/interconnect)
add_subdirectory(models/memory)
add_subdirectory(models/accelerators)
add_subdirectory(models/crypto/kem)
add_subdirectory(models/crypto/scloud)
add_subdirectory(models/cpu)
add_subdirectory(models/cpu/host)
add_subdirectory(models/peripherals)
add_subdirectory(models/accelerators/keccak)
add_subdirectory(models/accelerators/ntt)
add_subdirectory(models/accelerators/scloud)
add_subdirectory(platforms/checks)
add_subdirectory(rtl-bridge)
add_subdirectory(rtl-bridge/lfsr)
add_subdirectory(fuzz)
add_subdirectory(benchmarks)
