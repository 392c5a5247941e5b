add_library(pqvp_semihosting STATIC folder.cpp guest_files.cpp semihosting.cpp)
target_link_libraries(pqvp_semihosting PUBLIC pqvp_base)
