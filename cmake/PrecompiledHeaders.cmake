# Unoptimised builds spend most of their time reading SystemC's and GoogleTest's headers. Optimised
# ones do without this, since ccache could then not share their objects between folders.

# pqvp_precompile(NAME HEADERS ... LIBRARIES ... FOR target...)
function(pqvp_precompile name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "HEADERS;LIBRARIES;FOR")
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
  add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  target_precompile_headers(${name} PRIVATE ${arg_HEADERS})
  foreach(target IN LISTS arg_FOR)
    target_precompile_headers(${target} REUSE_FROM ${name})
    # GCC refuses the header unless both were compiled with the same macros.
    target_link_libraries(${target} PRIVATE fmt::fmt)
  endforeach()
endfunction()

set(headers <systemc> <tlm> <tlm_utils/simple_target_socket.h> <fmt/format.h> <algorithm>
            <filesystem> <functional> <random>)
pqvp_precompile(
  pqvp_model_headers
  HEADERS ${headers}
  LIBRARIES pqvp::systemc fmt::fmt
  FOR pqvp_bridge pqvp_bus pqvp_cpu pqvp_memory pqvp_peripherals pqvp_platform pqvp_shell)

if(PQVP_TESTS)
  get_property(tests GLOBAL PROPERTY PQVP_TEST_PROGRAMS)
  pqvp_precompile(
    pqvp_test_headers
    HEADERS ${headers} <gmock/gmock.h>
    LIBRARIES pqvp_test_main fmt::fmt
    FOR ${tests})
endif()
