pqvp_add_test(
  memory_test
  SOURCES banks_test.cpp ../bus/test_master.cpp ../bus/test_target.cpp
  LIBRARIES pqvp_checker pqvp_memory)
