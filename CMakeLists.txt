cmake_minimum_required(VERSION 3.22)
project(pqvp VERSION 0.1.0 LANGUAGES C CXX)

option(PQVP_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(PQVP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(models)
add_subdirectory(rtl-bridge)
add_subdirectory(platforms)
include(cmake/RtlFolder.cmake)

# What a user's own SystemC program links; docs/study/library.md describes it.
add_library(pqvp_pqvp INTERFACE)
add_library(pqvp::pqvp ALIAS pqvp_pqvp)
target_link_libraries(pqvp_pqvp INTERFACE pqvp_bridge pqvp_cores pqvp_driver pqvp_shell)
target_compile_features(pqvp_pqvp INTERFACE cxx_std_20)

include(cmake/Install.cmake)

if(PQVP_TESTS)
  enable_testing()
  add_subdirectory(tests)

  # These are built against an installed pqvp, or by it. This tells clang-tidy how to read them.
  add_library(
    pqvp_examples OBJECT EXCLUDE_FROM_ALL
    analysis/pqvp/templates/model/schoolbook.cpp examples/systemc/main.cpp
    tests/analysis/models/any_layout.cpp tests/install/own_core/main.cpp)
  set_target_properties(pqvp_examples PROPERTIES UNITY_BUILD OFF)
  target_include_directories(pqvp_examples PRIVATE examples/systemc)
  target_link_libraries(pqvp_examples PRIVATE pqvp::pqvp)
endif()
