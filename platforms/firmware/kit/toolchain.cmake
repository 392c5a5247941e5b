# The CMake toolchain file for pqvp's CPU. -DCMAKE_C_COMPILER=PATH chooses Clang or another GCC, and
# -DPQVP_ISA=NAME the instructions.
include("${CMAKE_CURRENT_LIST_DIR}/flags.cmake")

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR riscv32)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_C_COMPILER PQVP_ISA)

set(PQVP_ISA rv32imc CACHE STRING "The instructions that programs may use, as in rv32imac_zbb")
if(NOT PQVP_ISA MATCHES "^(rv32im?a?c?)((_z[a-z0-9]+)*)$")
  message(FATAL_ERROR "PQVP_ISA is ${PQVP_ISA}, but must be rv32i, then any of m, a and c, then "
                      "any extensions, as in rv32imac_zba_zbb")
endif()
set(pqvp_base ${CMAKE_MATCH_1})
set(pqvp_extensions ${CMAKE_MATCH_2})
# GCC 12 finds its 32-bit libraries only if -march names no extension.
list(TRANSFORM PQVP_RV32_FLAGS REPLACE "^-march=.*" -march=${pqvp_base}
     OUTPUT_VARIABLE PQVP_LIBRARY_FLAGS)

if(NOT CMAKE_C_COMPILER)
  find_program(CMAKE_C_COMPILER NAMES ${PQVP_RV32_COMPILERS})
endif()
if(NOT CMAKE_C_COMPILER)
  message(FATAL_ERROR "There is no RISC-V cross-compiler. On Debian or Ubuntu: "
                      "sudo apt install gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf")
endif()

# These are options of the folder and not cached flags, so that a change of PQVP_ISA takes effect.
execute_process(COMMAND "${CMAKE_C_COMPILER}" --version OUTPUT_VARIABLE pqvp_version)
if(pqvp_version MATCHES "clang version ([0-9]+)")
  if(CMAKE_MATCH_1 LESS 17) # its base has Zicsr and Zifencei, and lld 14 cannot relax
    set(pqvp_flags -march=${PQVP_ISA} -mabi=ilp32 -mno-relax)
  else()
    set(pqvp_flags -march=${pqvp_base}_zicsr_zifencei${pqvp_extensions} -mabi=ilp32)
  endif()
  set(CMAKE_C_COMPILER_TARGET riscv32-unknown-elf)
  set(CMAKE_ASM_COMPILER_TARGET riscv32-unknown-elf)
  add_link_options(${pqvp_flags} -fuse-ld=lld)
else()
  list(TRANSFORM PQVP_RV32_FLAGS REPLACE "^-march=.*" -march=${PQVP_ISA} OUTPUT_VARIABLE pqvp_flags)
  add_link_options(${PQVP_LIBRARY_FLAGS})
  if(PQVP_ISA MATCHES _zbs AND pqvp_version MATCHES " 12\\.[12]\\.[0-9]")
    list(TRANSFORM pqvp_flags REPLACE _zbs "")
    if(NOT pqvp_warned)
      message(WARNING "With Zbs this GCC crashes on the constant 2048, so Zbs is left out. To have "
                      "it, use Clang or a later GCC.")
    endif()
    set(pqvp_warned TRUE) # CMake reads this file more than once
  endif()
endif()
add_compile_options(${pqvp_flags})
