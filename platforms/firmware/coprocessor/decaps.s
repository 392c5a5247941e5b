# Saber's decapsulation: sk, ct -> ss.
.include "saber.inc"

SS_WORDS = SEED
.data sk, SK_WORDS
.data ct, CT_WORDS
.data ss, SS_WORDS
.export sk, SK_WORDS, ct, CT_WORDS, ss, SS_WORDS

.data message, 2 * SEED        # and then the hash of pk
.data key_and_coins, 2 * SEED
.data ct_again, CT_WORDS

# Decrypt.
.repeat i, L
  narrow secret + i * SMALL, sk + i * WIDE
.end
vector_times_secret ct
decode message, scratch, ct + CT_MESSAGE, T

# Encrypt again. If that gives another ciphertext, z takes the place of the key.
copy message + SEED, sk + SK_PK_HASH, SEED
sha3_512 key_and_coins, message, 2 * SEED
encrypt ct_again, sk + SK_PK, message, key_and_coins + SEED
verify ct, ct_again, CT_WORDS
cmov key_and_coins, sk + SK_Z, SEED

derive_shared_secret ss, key_and_coins, ct
halt
