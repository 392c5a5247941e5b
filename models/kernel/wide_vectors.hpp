#pragma once

/// Compiles a function a second time for AVX2, which a processor that has it then runs. What the
/// function calls gains only if it is inlined.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define PQVP_WIDE_VECTORS [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#else
#define PQVP_WIDE_VECTORS
#endif
