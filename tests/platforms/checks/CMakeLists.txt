pqvp_add_test(plain_tests SOURCES operands_test.cpp plain_test.cpp LIBRARIES pqvp_platform)

# The linker leads the models' calls of these functions through faults_test.cpp.
if(PQVP_RV32_GCC)
  pqvp_add_test(fault_tests SOURCES faults_test.cpp LIBRARIES pqvp_platform)
  add_dependencies(fault_tests pqvp_firmware)
  foreach(function IN ITEMS scloud_scheme_of scloud_encode scloud_pack_secret hash ring_multiply)
    target_link_options(fault_tests PRIVATE LINKER:--wrap=pqvp_${function})
  endforeach()
endif()
