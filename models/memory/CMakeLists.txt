add_library(pqvp_memory STATIC banks.cpp memory.cpp)
target_link_libraries(pqvp_memory PUBLIC pqvp_bus)
