add_subdirectory(elf)
add_subdirectory(gdb)
add_subdirectory(semihosting)
