target_sources(pqvp_crypto PRIVATE
  brlwe.c bytes.c hashing.c invert.c kem.c kyber.c kyber_pke.c ntru.c ntru_codec.c ntrulpr.c
  ntt.c prime.c product.c radix.c saber.c sampling.c sntrup.c toom.c wide_ntt.c)
