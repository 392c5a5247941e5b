find_package(benchmark QUIET)
if(benchmark_FOUND AND NOT PQVP_SANITIZE)
  add_executable(pqvp-bench bare_rtl.cpp keccak_speed.cpp main.cpp multiplier_speed.cpp
                            product_speed.cpp scloud_speed.cpp transaction_speed.cpp)
  set_target_properties(pqvp-bench PROPERTIES EXCLUDE_FROM_ALL ON UNITY_BUILD OFF)
  target_link_libraries(pqvp-bench PRIVATE benchmark::benchmark pqvp_platform)

  # Without it, Keccak is timed but has no yardstick.
  find_package(OpenSSL QUIET COMPONENTS Crypto)
  if(OpenSSL_FOUND)
    target_link_libraries(pqvp-bench PRIVATE OpenSSL::Crypto)
    set_source_files_properties(keccak_speed.cpp PROPERTIES COMPILE_DEFINITIONS PQVP_HAVE_OPENSSL)
  endif()
endif()
