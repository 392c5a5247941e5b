pqvp_add_test(
  memory_test
  SOURCES banks_test.cpp overlap_test.cpp ../accelerators/mixer.cpp ../interconnect/test_master.cpp
          ../interconnect/test_target.cpp
  LIBRARIES pqvp_test_rig)
