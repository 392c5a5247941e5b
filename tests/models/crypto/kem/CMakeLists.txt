pqvp_add_test(kem_tests SOURCES answers_test.cpp hashes_test.cpp schemes_test.cpp
              LIBRARIES pqvp_crypto)
