pqvp_add_test(cpu_tests SOURCES cpu_test.cpp LIBRARIES pqvp_cpu)
