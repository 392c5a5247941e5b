# What needs no SystemC, so that core models compile quickly.
add_library(pqvp_base STATIC console_input.cpp parameters.cpp perfetto_file.cpp random.cpp
                             terminal_mode.cpp)
target_link_libraries(pqvp_base PUBLIC fmt::fmt)

add_library(pqvp_kernel STATIC agenda.cpp failure.cpp timeline.cpp)
target_link_libraries(pqvp_kernel PUBLIC pqvp_base pqvp::systemc)

add_library(pqvp_checker STATIC protocol_checker.cpp)
target_link_libraries(pqvp_checker PUBLIC pqvp_kernel)
