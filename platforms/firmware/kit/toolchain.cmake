# The CMake toolchain file for pqvp's CPU. -DCMAKE_C_COMPILER=PATH chooses another GCC.
include("${CMAKE_CURRENT_LIST_DIR}/flags.cmake")

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR riscv32)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

find_program(CMAKE_C_COMPILER NAMES ${PQVP_RV32_COMPILERS})
if(NOT CMAKE_C_COMPILER)
  message(FATAL_ERROR "There is no RISC-V cross-compiler. On Debian or Ubuntu: "
                      "sudo apt install gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf")
endif()

list(JOIN PQVP_RV32_FLAGS " " CMAKE_C_FLAGS_INIT)
set(CMAKE_ASM_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
