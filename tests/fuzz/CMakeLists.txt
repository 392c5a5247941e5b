add_library(pqvp_fuzz_targets OBJECT assembler.cpp elf.cpp gdb.cpp job_lists.cpp target.cpp)
target_link_libraries(pqvp_fuzz_targets PUBLIC fmt::fmt)

pqvp_add_test(fuzz_replay_test SOURCES replay_test.cpp LIBRARIES pqvp_fuzz_targets pqvp_platform)

# tests/fuzz/run builds this, with Clang. It takes only the platform's readers, which need no SystemC.
option(PQVP_FUZZ "Define the fuzzer; tests/fuzz/run sets this" OFF)
if(PQVP_FUZZ)
  set(readers platforms/machine/loader.cpp platforms/workloads/kem/jobs.cpp
              platforms/workloads/kem/native.cpp platforms/workloads/kem/plain_code.cpp
              platforms/workloads/kem/plain_scloud.cpp platforms/workloads/operand_file.cpp
              rtl-bridge/plugin/files.cpp)
  list(TRANSFORM readers PREPEND ${PROJECT_SOURCE_DIR}/)
  add_executable(pqvp-fuzz libfuzzer.cpp ${readers})
  target_link_libraries(pqvp-fuzz PRIVATE pqvp_fuzz_targets pqvp_assembler pqvp_crypto pqvp_elf
                                          pqvp_gdb Boost::headers nlohmann_json::nlohmann_json)
  target_link_options(pqvp-fuzz PRIVATE -fsanitize=fuzzer)
else()
  # This tells clang-tidy how to read the file.
  add_library(pqvp-fuzz OBJECT EXCLUDE_FROM_ALL libfuzzer.cpp)
endif()
