target_sources(pqvp_crypto PRIVATE encoding.c message.c mldsa.c ntt.c sampling.c)
