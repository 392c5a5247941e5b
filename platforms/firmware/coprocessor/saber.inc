# What Saber's three operations share. Define L, ETA and T first:
#
#   lightsaber 2, 5, 3      saber 3, 4, 4      firesaber 4, 3, 6

# Sizes, in 64-bit words.
SEED = 4                  # also a hash, a message or a key
WIDE = 52                 # a polynomial modulo 2^13
ROUNDED = 40              # one modulo 2^10
SMALL = 16                # a secret one
NOISE = 8 * ETA           # the bits from which that is sampled

# The parts of keys and ciphertexts.
PK_SEED = L * ROUNDED
PK_WORDS = PK_SEED + SEED
SK_PK = L * WIDE
SK_PK_HASH = SK_PK + PK_WORDS
SK_Z = SK_PK_HASH + SEED
SK_WORDS = SK_Z + SEED
CT_MESSAGE = L * ROUNDED
CT_WORDS = CT_MESSAGE + 4 * T

.data matrix, L * L * WIDE
.data noise, L * NOISE
.data secret, L * SMALL
.data scratch, WIDE

.macro make_matrix seed
  shake128 matrix, seed, SEED, L * L * WIDE
.end

.macro make_secret seed
  shake128 noise, seed, SEED, L * NOISE
  .repeat i, L
    sample secret + i * SMALL, noise + i * NOISE, ETA
  .end
.end

# out = Round(A secret), where A[i][j] is polynomial i * row + j * column of the matrix.
.macro matrix_times_secret out, row, column
  .repeat i, L
    .repeat j, L
      mac matrix + (i * row + j * column) * WIDE, secret + j * SMALL
    .end
    read scratch
    round out + i * ROUNDED, scratch
  .end
.end

# scratch = the inner product of a rounded vector and the secret.
.macro vector_times_secret vector
  .repeat i, L
    unpack scratch, vector + i * ROUNDED, 10
    mac scratch, secret + i * SMALL
  .end
  read scratch
.end

.macro encrypt out, key, message, coins
  make_matrix key + PK_SEED
  make_secret coins
  matrix_times_secret out, L, 1
  vector_times_secret key
  pack out + CT_MESSAGE, scratch, message, T
.end

# out = H(K | H(ciphertext)). The hash takes the place of the coins that follow K.
.macro derive_shared_secret out, key_and_coins, ciphertext
  sha3_256 key_and_coins + SEED, ciphertext, CT_WORDS
  sha3_256 out, key_and_coins, 2 * SEED
.end
