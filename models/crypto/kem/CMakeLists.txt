target_sources(pqvp_crypto PRIVATE bytes.c hashing.c kem.c product.c saber.c sampling.c toom.c)
