target_sources(pqvp_crypto PRIVATE aes.c drbg.c keccak.c sha256.c sha3.c sha512.c)
