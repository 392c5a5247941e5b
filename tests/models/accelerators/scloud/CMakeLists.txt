pqvp_add_test(
  scloud_core_test
  SOURCES answers_test.cpp core_test.cpp
  LIBRARIES pqvp_test_rig nlohmann_json::nlohmann_json)
target_compile_definitions(scloud_core_test PRIVATE PQVP_TEST_CACHE="${PROJECT_BINARY_DIR}/rtl-cache")
