add_subdirectory(elf)
add_subdirectory(gdb)
add_subdirectory(semihosting)

add_library(pqvp_cpu STATIC bus_port.cpp cpu.cpp cpu_atomics.cpp cpu_config.cpp cpu_debug.cpp
                            cpu_instructions.cpp cpu_memory.cpp csr_file.cpp data_cache.cpp
                            instruction.cpp interpreter.cpp isa.cpp memory_port.cpp native_code.cpp
                            operations.cpp pmp.cpp)
target_link_libraries(pqvp_cpu PUBLIC pqvp_bus)
