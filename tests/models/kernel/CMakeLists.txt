pqvp_add_test(
  kernel_test
  SOURCES agenda_test.cpp clock_test.cpp parameters_test.cpp protocol_checker_test.cpp
  LIBRARIES pqvp_checker)
