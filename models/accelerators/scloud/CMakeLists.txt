target_sources(pqvp_cores PRIVATE computation.cpp scloud.cpp transfer.cpp)
