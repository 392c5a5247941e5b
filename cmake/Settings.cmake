# Language levels, warnings and sanitizers for every target of the project.

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include_directories(${PROJECT_SOURCE_DIR})
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)

# Most of the time that a source takes to compile goes into SystemC's and the standard headers.
option(CMAKE_UNITY_BUILD "Compile a library's sources in groups" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)
# GCC then takes every source for a header, and warns of its anonymous namespace.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)

# The path of a burst stores fields one by one, and a vector load of two must wait for both.
function(pqvp_keep_scalar target)
  target_compile_options(${target} PRIVATE -fno-tree-slp-vectorize)
endfunction()

# For code that mostly runs once in a run, which then compiles in about half the time.
function(pqvp_optimise_lightly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

if(PQVP_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
