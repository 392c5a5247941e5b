# The firmware that pqvp ships, cross-compiled with no C library.
#
#   pqvp_add_firmware(NAME SOURCES file... BLOCKS file... STACK bytes [FAMILIES symbol...]
#                     [DEPENDS file-or-target...] [INCLUDES folder...])
#
# builds share/pqvp/firmware/ISA/NAME.o for each ISA below, along with pqvp-sim. It may
# call the kit, the drivers and all of models/crypto. DEPENDS is for generated headers. A run links
# that object for its memories, or NAME-blocks.o, which has BLOCKS too, with its users' drivers.
# So that the usual run needs no linker, NAME.elf is linked here for RAM at 0x80000000; with FAMILIES
# there is NAME-SYMBOL.elf for each, which keeps that symbol.

set(CMAKE_UNITY_BUILD OFF) # C has no namespaces
add_subdirectory(drivers)

# A design's folder may hold a driver of the service `scheme`, and may generate headers. Code that
# includes those takes PQVP_GENERATED_INCLUDES, and depends on pqvp_generated.
add_custom_target(pqvp_generated)
set(PQVP_GENERATED_INCLUDES ${CMAKE_CURRENT_BINARY_DIR} CACHE INTERNAL "")
file(GLOB scheme_drivers CONFIGURE_DEPENDS */scheme_driver.c)
set(listed "")
foreach(driver IN LISTS scheme_drivers)
  cmake_path(GET driver PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  string(APPEND listed "PQVP_DRIVER_OF(${name})\n")
  if(EXISTS ${folder}/CMakeLists.txt)
    add_subdirectory(${name})
  endif()
endforeach()
file(CONFIGURE OUTPUT scheme_drivers.inc CONTENT "${listed}")
add_library(pqvp_scheme_drivers STATIC programs/backends/scheme_drivers.c ${scheme_drivers})
target_include_directories(pqvp_scheme_drivers PRIVATE ${PQVP_GENERATED_INCLUDES})
target_link_libraries(pqvp_scheme_drivers PUBLIC pqvp_driver)
add_dependencies(pqvp_scheme_drivers pqvp_generated)

include(kit/flags.cmake)
find_program(PQVP_RV32_GCC NAMES ${PQVP_RV32_COMPILERS} DOC "GCC for the firmware that pqvp ships")
if(NOT PQVP_RV32_GCC)
  message(WARNING "There is no RISC-V cross-compiler, so the workloads that are firmware will be "
                  "missing. On Debian or Ubuntu: sudo apt install gcc-riscv64-unknown-elf")
endif()

# A run takes the richest that its CPU has. A compiler that lacks one leaves it out. None has
# Zbs, which crashes GCC 12.2.
set(isas)
if(PQVP_RV32_GCC)
  foreach(isa rv32imc rv32imc_zbb rv32imc_zba_zbb_zbkb)
    execute_process(COMMAND ${PQVP_RV32_GCC} ${PQVP_RV32_FLAGS} -march=${isa} -c -x c /dev/null
                            -o ${CMAKE_CURRENT_BINARY_DIR}/empty.o RESULT_VARIABLE failed ERROR_QUIET)
    if(NOT failed)
      list(APPEND isas ${isa})
    endif()
  endforeach()
endif()

# Compiles each source into `folder`, and sets the list named `result` to the objects.
function(pqvp_cross_compile result isa folder)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "SOURCES;DEPENDS;INCLUDES;OPTIONS")
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  include(${here}/kit/flags.cmake)
  # -fbuiltin lets a short memcpy be inlined, as it is in a hosted build.
  set(flags ${PQVP_RV32_FLAGS} -march=${isa} -std=gnu11 -O2 -ffreestanding -fbuiltin
            -ffunction-sections -fdata-sections -Wall -Wextra -Wshadow
            -Wno-missing-field-initializers ${arg_OPTIONS}
            -ffile-prefix-map=${PROJECT_SOURCE_DIR}/= -ffile-prefix-map=${PROJECT_BINARY_DIR}/=)
  foreach(include IN LISTS arg_INCLUDES ITEMS ${here}/kit/freestanding ${here}/kit ${here}/drivers
                                              ${PROJECT_SOURCE_DIR})
    cmake_path(ABSOLUTE_PATH include NORMALIZE)
    list(APPEND flags -I${include})
  endforeach()

  set(objects)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${source} generated)
    if(generated)
      file(RELATIVE_PATH name ${PROJECT_BINARY_DIR} ${source})
    else()
      file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
    endif()
    string(REPLACE / - flat ${name})
    set(object ${folder}/${flat}.o)
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
      COMMAND ${CMAKE_C_COMPILER_LAUNCHER} ${PQVP_RV32_GCC} ${flags} -MD -MF ${object}.d
              -MQ ${object} -c ${source} -o ${object}
      DEPENDS ${source} ${arg_DEPENDS}
      DEPFILE ${object}.d
      COMMENT "Building ${name} for ${isa}"
      VERBATIM)
    list(APPEND objects ${object})
  endforeach()
  set(${result} ${objects} PARENT_SCOPE)
endfunction()

function(pqvp_add_firmware name)
  foreach(isa IN LISTS isas)
    pqvp_add_firmware_for(${isa} ${name} ${ARGN})
  endforeach()
endfunction()

function(pqvp_add_firmware_for isa name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "STACK" "SOURCES;DEPENDS;INCLUDES;BLOCKS;FAMILIES")
  set(kit ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/kit)
  include(${kit}/flags.cmake)
  set(folder ${PROJECT_BINARY_DIR}/share/pqvp/firmware/${isa})
  get_target_property(archive pqvp_${isa}_archive PQVP_FILE)
  set(link ${PQVP_RV32_GCC} ${PQVP_RV32_FLAGS} -nostdlib)

  set(products)
  foreach(object IN ITEMS ${name} ${name}-blocks)
    pqvp_cross_compile(objects ${isa} ${CMAKE_CURRENT_BINARY_DIR}/${object}.${isa}
                       SOURCES ${arg_SOURCES} DEPENDS ${arg_DEPENDS} INCLUDES ${arg_INCLUDES}
                       OPTIONS ${options})
    # --unique keeps static functions of one name apart, so that each can be dropped.
    add_custom_command(
      OUTPUT ${folder}/${object}.o
      COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
      COMMAND ${link} -r -Wl,--unique,--defsym=__stack_size=${arg_STACK},--defsym=__ram_size=0
              ${objects} -Wl,--whole-archive ${archive} -o ${folder}/${object}.o
      DEPENDS ${objects} ${archive}
      COMMENT "Linking firmware ${object}.o"
      VERBATIM)
    list(APPEND products ${folder}/${object}.o)
    list(APPEND arg_SOURCES ${arg_BLOCKS})
    set(options -DPQVP_BLOCKS=1)
  endforeach()

  if(NOT arg_FAMILIES)
    set(arg_FAMILIES main)
  endif()
  foreach(kept IN LISTS arg_FAMILIES)
    string(REGEX REPLACE "-main$" "" elf ${name}-${kept})
    add_custom_command(
      OUTPUT ${folder}/${elf}.elf
      COMMAND ${link} -Wl,--gc-sections ${folder}/${name}.o -T ${kit}/link.ld -u ${kept} -lgcc
              -o ${folder}/${elf}.elf
      DEPENDS ${folder}/${name}.o ${kit}/link.ld
      COMMENT "Linking firmware ${elf}.elf"
      VERBATIM)
    list(APPEND products ${folder}/${elf}.elf)
  endforeach()
  add_custom_target(pqvp_${isa}_${name} DEPENDS ${products})
  add_dependencies(pqvp_${isa}_${name} pqvp_${isa}_archive)
  add_dependencies(pqvp_firmware pqvp_${isa}_${name})
  install(FILES ${products} DESTINATION share/pqvp/firmware/${isa} COMPONENT simulator)
endfunction()

add_custom_target(pqvp_firmware)
# pqvp-sim is defined later, in the folder above.
cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR}/platforms
               CALL add_dependencies pqvp-sim pqvp_firmware)

foreach(isa IN LISTS isas)
  file(GLOB sources CONFIGURE_DEPENDS kit/*.[cS] kit/freestanding/*.c drivers/*.c)
  file(GLOB_RECURSE crypto CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/crypto/*.c)
  list(FILTER crypto EXCLUDE REGEX "_avx2\\.c$")
  pqvp_cross_compile(objects ${isa} ${CMAKE_CURRENT_BINARY_DIR}/${isa} SOURCES ${sources} ${crypto})

  execute_process(COMMAND ${PQVP_RV32_GCC} -print-prog-name=ar OUTPUT_VARIABLE archiver
                  OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(archive ${CMAKE_CURRENT_BINARY_DIR}/libpqvp_${isa}.a)
  add_custom_command(
    OUTPUT ${archive}
    COMMAND ${CMAKE_COMMAND} -E rm -f ${archive}
    COMMAND ${archiver} rcsD ${archive} ${objects}
    DEPENDS ${objects}
    COMMENT "Archiving the kit, the drivers and the crypto for ${isa}"
    VERBATIM)
  add_custom_target(pqvp_${isa}_archive DEPENDS ${archive})
  set_target_properties(pqvp_${isa}_archive PROPERTIES PQVP_FILE ${archive})
endforeach()

if(PQVP_TESTS AND PQVP_RV32_GCC)
  # Never built: it tells clang-tidy how to read the C that is only for RV32.
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS kit/*.c examples/*.c programs/*.c
       ${PROJECT_SOURCE_DIR}/tests/platforms/firmware/*.c
       ${PROJECT_SOURCE_DIR}/analysis/pqvp/templates/rtl/*.c)
  add_executable(pqvp_firmware_lint EXCLUDE_FROM_ALL ${sources})
  target_include_directories(pqvp_firmware_lint PRIVATE kit drivers examples ${PQVP_GENERATED_INCLUDES})
  target_compile_options(pqvp_firmware_lint PRIVATE --target=riscv32-unknown-elf -march=rv32imc)
  find_path(PQVP_PICOLIBC_HEADERS picolibc.h PATHS /usr/lib/picolibc/riscv64-unknown-elf/include)
  if(PQVP_PICOLIBC_HEADERS)
    target_include_directories(pqvp_firmware_lint SYSTEM PRIVATE ${PQVP_PICOLIBC_HEADERS})
  endif()
  set_source_files_properties(kit/freestanding/glue.c PROPERTIES INCLUDE_DIRECTORIES
                              ${CMAKE_CURRENT_SOURCE_DIR}/kit/freestanding)
endif()

add_subdirectory(programs)
