# The firmware kit for a project that uses toolchain.cmake, with the languages C and ASM.
#
#   pqvp_add_program(NAME SOURCE... [STACK bytes] [RAM bytes] [RAM_BASE address]
#                    [ROM_BASE address] [SEMIHOSTING] [SCHEMES])
#
# makes the target NAME, which builds NAME.elf with the kit, the drivers and picolibc. SEMIHOSTING
# adds files on the host, and SCHEMES the hashes and KEMs in the folders below models/crypto.
include_guard(GLOBAL)

# Clang comes with no libraries for this CPU, so it takes picolibc and libgcc from a GCC.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set(PQVP_GCC "${CMAKE_C_COMPILER}")
else()
  find_program(PQVP_GCC NAMES ${PQVP_RV32_COMPILERS} DOC "The GCC whose libraries Clang uses")
endif()

function(pqvp_ask_gcc answer)
  execute_process(COMMAND "${PQVP_GCC}" ${PQVP_LIBRARY_FLAGS} ${ARGN} OUTPUT_VARIABLE output
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(${answer} "${output}" PARENT_SCOPE)
endfunction()

pqvp_ask_gcc(pqvp_specs -print-file-name=picolibc.specs)
if(NOT IS_ABSOLUTE "${pqvp_specs}")
  message(FATAL_ERROR "${PQVP_GCC} has no picolibc. On Debian or Ubuntu: "
                      "sudo apt install picolibc-riscv64-unknown-elf")
endif()

function(pqvp_use_picolibc target)
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PUBLIC --specs=picolibc.specs)
    target_link_options(${target} INTERFACE --specs=picolibc.specs -nostartfiles)
    return()
  endif()
  pqvp_ask_gcc(libgcc -print-libgcc-file-name)
  pqvp_ask_gcc(variant -print-multi-directory)
  pqvp_ask_gcc(text --specs=picolibc.specs -E -include picolibc.h -x c /dev/null)
  string(REGEX MATCH "\"([^\"\n]*)/picolibc\\.h\"" text "${text}")
  set(headers "${CMAKE_MATCH_1}")
  target_include_directories(${target} SYSTEM PUBLIC "${headers}")
  target_compile_options(${target} PUBLIC $<$<COMPILE_LANGUAGE:C,CXX>:-ftls-model=local-exec>)
  target_link_options(${target} INTERFACE -nostdlib LINKER:--gc-sections)
  target_link_directories(${target} INTERFACE "${headers}/../lib/${variant}")
  target_link_libraries(${target} INTERFACE c "${libgcc}")
endfunction()

function(pqvp_add_kit_libraries)
  set(kit "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  get_filename_component(root "${kit}/../../.." ABSOLUTE)
  set(drivers "${root}/platforms/firmware/drivers")
  # A bracket in the project's path must not count as a pattern.
  string(REGEX REPLACE "([][*?])" "[\\1]" pattern "${root}")

  file(GLOB sources CONFIGURE_DEPENDS "${pattern}/platforms/firmware/kit/*.[cS]"
       "${pattern}/platforms/firmware/drivers/*.c" "${pattern}/models/crypto/*.c")
  file(GLOB_RECURSE schemes CONFIGURE_DEPENDS "${pattern}/models/crypto/*.c")
  list(REMOVE_ITEM schemes ${sources})
  list(FILTER sources EXCLUDE REGEX "_avx2\\.c$")
  list(FILTER schemes EXCLUDE REGEX "_avx2\\.c$")

  add_library(pqvp_kit STATIC ${sources} "${kit}/picolibc/glue.c")
  target_include_directories(pqvp_kit PUBLIC "${kit}" "${drivers}" "${root}")
  target_compile_options(pqvp_kit PUBLIC -ffunction-sections -fdata-sections)
  target_link_options(pqvp_kit INTERFACE "-T${kit}/link.ld")
  pqvp_use_picolibc(pqvp_kit)
  set_target_properties(pqvp_kit PROPERTIES INTERFACE_LINK_DEPENDS "${kit}/link.ld")

  if(schemes)
    add_library(pqvp_schemes STATIC EXCLUDE_FROM_ALL ${schemes})
    target_link_libraries(pqvp_schemes PUBLIC pqvp_kit)
    target_compile_options(pqvp_schemes PRIVATE -Wno-missing-field-initializers)
  endif()
endfunction()
pqvp_add_kit_libraries()

function(pqvp_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "SEMIHOSTING;SCHEMES" "STACK;RAM;RAM_BASE;ROM_BASE" "")
  add_executable(${name} ${arg_UNPARSED_ARGUMENTS})
  set_target_properties(${name} PROPERTIES SUFFIX .elf)
  target_link_libraries(${name} PRIVATE pqvp_kit)
  if(arg_SCHEMES)
    # Some drivers call the hashes, so the kit comes both before and after them.
    target_link_libraries(${name} PRIVATE pqvp_schemes)
  endif()
  if(arg_SEMIHOSTING AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    target_link_options(${name} PRIVATE --oslib=semihost)
  elseif(arg_SEMIHOSTING AND CMAKE_C_COMPILER_VERSION VERSION_LESS 15)
    message(FATAL_ERROR "${name} has SEMIHOSTING, whose library lld can link only from version 15; "
                        "use a later Clang, as with -DCMAKE_C_COMPILER=clang-19")
  elseif(arg_SEMIHOSTING)
    target_link_libraries(${name} PRIVATE semihost)
  endif()
  set(options STACK RAM RAM_BASE ROM_BASE)
  set(symbols __stack_size __ram_size __ram __rom)
  foreach(option symbol IN ZIP_LISTS options symbols)
    if(DEFINED arg_${option})
      target_link_options(${name} PRIVATE "LINKER:--defsym=${symbol}=${arg_${option}}")
    endif()
  endforeach()
endfunction()
