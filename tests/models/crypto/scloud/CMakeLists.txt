pqvp_add_test(scloud_scheme_tests SOURCES parts_test.cpp scheme_test.cpp LIBRARIES pqvp_crypto
              nlohmann_json::nlohmann_json)
