# Saber's key generation: random -> pk, sk.
.include "saber.inc"

RANDOM_WORDS = 3 * SEED   # for the matrix, for the secret, and z
.data random, RANDOM_WORDS
.data sk, SK_WORDS
pk = sk + SK_PK
.export random, RANDOM_WORDS, pk, PK_WORDS, sk, SK_WORDS

shake128 pk + PK_SEED, random, SEED, SEED
make_matrix pk + PK_SEED
make_secret random + SEED
matrix_times_secret pk, 1, L   # transposed

.repeat i, L
  widen sk + i * WIDE, secret + i * SMALL
.end
sha3_256 sk + SK_PK_HASH, pk, PK_WORDS
copy sk + SK_Z, random + 2 * SEED, SEED
halt
