target_sources(pqvp_cores PRIVATE arithmetic.cpp mldsa_programs.cpp mlkem_programs.cpp ntt.cpp
                                  rom.cpp sequencer.cpp stream.cpp)

add_executable(pqvp-ntt-rom EXCLUDE_FROM_ALL rom_main.cpp)
target_link_libraries(pqvp-ntt-rom PRIVATE pqvp_cores)
