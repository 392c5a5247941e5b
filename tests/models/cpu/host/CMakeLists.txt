pqvp_add_test(
  cpu_host_test
  SOURCES elf_test.cpp gdb_test.cpp semihosting_test.cpp
  LIBRARIES pqvp_elf pqvp_gdb pqvp_semihosting)
