target_sources(pqvp_cores PRIVATE keccak.cpp)
