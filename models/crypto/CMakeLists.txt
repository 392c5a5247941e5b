add_library(pqvp_crypto STATIC layout.c ring.c ring_portable.c schemes/table.c schoolbook.c)
set_target_properties(pqvp_crypto PROPERTIES UNITY_BUILD OFF)

# Only this file is built for AVX2, and ring.c calls it only on a processor that has it.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  target_sources(pqvp_crypto PRIVATE ring_avx2.c)
  set_source_files_properties(ring_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
  target_compile_definitions(pqvp_crypto PRIVATE PQVP_CRYPTO_AVX2)
endif()

add_subdirectory(hash)
add_subdirectory(kem)
add_subdirectory(mldsa)
add_subdirectory(scloud)
