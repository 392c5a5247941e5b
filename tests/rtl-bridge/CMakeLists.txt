add_executable(pqvp_plugin_probe probe.cpp)
target_link_libraries(pqvp_plugin_probe PRIVATE pqvp_plugin)

pqvp_add_test(
  rtl_bridge_test
  SOURCES axi_monitor_test.cpp axi_pins_test.cpp cache_test.cpp instance_test.cpp
          monitor_test.cpp pin_test.cpp
  LIBRARIES pqvp_protocols fmt::fmt)
add_dependencies(rtl_bridge_test pqvp_plugin_probe)
target_compile_definitions(
  rtl_bridge_test PRIVATE PQVP_PROBE="$<TARGET_FILE:pqvp_plugin_probe>"
                          PQVP_TEST_CACHE="${PROJECT_BINARY_DIR}/rtl-cache")

pqvp_add_test(
  rtl_block_test
  SOURCES block_test.cpp master_test.cpp
  LIBRARIES pqvp_platform)
target_compile_definitions(rtl_block_test PRIVATE PQVP_TEST_CACHE="${PROJECT_BINARY_DIR}/rtl-cache")
