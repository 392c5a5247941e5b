add_library(pqvp_bus STATIC address_map.cpp burst_times.cpp burst_trace.cpp channel.cpp initiator_link.cpp
                            interconnect.cpp loose_port.cpp target_link.cpp)
target_link_libraries(pqvp_bus PUBLIC pqvp_kernel)
pqvp_keep_scalar(pqvp_bus)
