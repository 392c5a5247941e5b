target_sources(pqvp_crypto PRIVATE codec.c hardware.c kernels_portable.c packing.c pke.c reference.c
                                   scheme.c scloud.c)

# scheme.c calls this only on a processor that has AVX2. An operation is up to 22,000 permutations,
# which are a hundred times slower unless their loops are unrolled: so debug builds optimise it too.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  target_sources(pqvp_crypto PRIVATE kernels_avx2.c)
  set_source_files_properties(kernels_avx2.c TARGET_DIRECTORY pqvp_crypto
                              PROPERTIES COMPILE_OPTIONS "-mavx2;-O2")
endif()
