find_package(benchmark QUIET)
if(benchmark_FOUND AND NOT PQVP_SANITIZE)
  add_executable(pqvp-bench bare_rtl.cpp main.cpp multiplier_speed.cpp product_speed.cpp
                            transaction_speed.cpp)
  set_target_properties(pqvp-bench PROPERTIES EXCLUDE_FROM_ALL ON UNITY_BUILD OFF)
  target_link_libraries(pqvp-bench PRIVATE benchmark::benchmark pqvp_platform)
endif()
