add_library(pqvp_fuzz_targets OBJECT assembler.cpp elf.cpp gdb.cpp job_lists.cpp target.cpp)
target_link_libraries(pqvp_fuzz_targets PUBLIC fmt::fmt)
set_target_properties(pqvp_fuzz_targets PROPERTIES UNITY_BUILD OFF)

pqvp_add_test(fuzz_replay_test SOURCES replay_test.cpp LIBRARIES pqvp_fuzz_targets pqvp_platform)

# tests/fuzz/run builds this, with Clang. It takes only the platform's readers, which need no SystemC.
option(PQVP_FUZZ "Define the fuzzer; tests/fuzz/run sets this" OFF)
if(PQVP_FUZZ)
  set(readers models/cpu/isa.cpp platforms/machine/loader.cpp
              platforms/workloads/polymul/operand_file.cpp
              platforms/workloads/schemes/jobs.cpp platforms/workloads/schemes/native.cpp
              platforms/workloads/schemes/plain_code.cpp platforms/workloads/schemes/plain_scloud.cpp
              rtl-bridge/plugin/files.cpp)
  list(TRANSFORM readers PREPEND ${PROJECT_SOURCE_DIR}/)
  add_executable(pqvp-fuzz libfuzzer.cpp ${readers})
  target_link_libraries(pqvp-fuzz PRIVATE pqvp_fuzz_targets pqvp_assembler pqvp_cores pqvp_elf
                                          pqvp_gdb Boost::headers nlohmann_json::nlohmann_json)
  target_link_options(pqvp-fuzz PRIVATE -fsanitize=fuzzer)
else()
  # This tells clang-tidy how to read the file.
  add_library(pqvp-fuzz OBJECT EXCLUDE_FROM_ALL libfuzzer.cpp)
endif()
