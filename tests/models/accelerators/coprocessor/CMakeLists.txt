pqvp_add_test(
  coprocessor_test
  SOURCES assembler_test.cpp programs_test.cpp saber_test.cpp
  LIBRARIES pqvp_test_rig)
target_include_directories(coprocessor_test PRIVATE ${PQVP_GENERATED_INCLUDES})
add_dependencies(coprocessor_test pqvp_saber_programs)
