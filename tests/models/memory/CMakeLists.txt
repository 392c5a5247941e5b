pqvp_add_test(
  memory_test
  SOURCES banks_test.cpp overlap_test.cpp ../accelerators/mixer.cpp ../bus/test_master.cpp
          ../bus/test_target.cpp
  LIBRARIES pqvp_test_rig)
