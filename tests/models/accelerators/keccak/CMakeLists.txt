pqvp_add_test(keccak_test SOURCES keccak_test.cpp LIBRARIES pqvp_test_rig)
add_subdirectory(../coprocessor coprocessor)
