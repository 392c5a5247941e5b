# Saber's encapsulation: random, pk -> ct, ss.
.include "saber.inc"

RANDOM_WORDS = SEED
SS_WORDS = SEED
.data random, RANDOM_WORDS
.data pk, PK_WORDS
.data ct, CT_WORDS
.data ss, SS_WORDS
.export random, RANDOM_WORDS, pk, PK_WORDS, ct, CT_WORDS, ss, SS_WORDS

.data message, 2 * SEED        # and then the hash of pk
.data key_and_coins, 2 * SEED

sha3_256 message, random, SEED
sha3_256 message + SEED, pk, PK_WORDS
sha3_512 key_and_coins, message, 2 * SEED
encrypt ct, pk, message, key_and_coins + SEED
derive_shared_secret ss, key_and_coins, ct
halt
