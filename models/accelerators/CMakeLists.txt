add_subdirectory(shell)

# The core models. They need no SystemC.
add_library(pqvp_cores STATIC multiplier.cpp)
target_link_libraries(pqvp_cores PUBLIC pqvp_base pqvp_crypto)
target_sources(pqvp_cores PRIVATE copma/copma.cpp lfsr/lfsr.cpp small/small.cpp xnet/xnet.cpp)
add_subdirectory(keccak)
add_subdirectory(coprocessor)
add_subdirectory(scloud)
