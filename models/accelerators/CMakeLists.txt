add_subdirectory(shell)

# The core models, which need no SystemC. Each folder is a design that registers itself.
add_library(pqvp_cores STATIC design.cpp multiplier.cpp)
target_link_libraries(pqvp_cores PUBLIC pqvp_base pqvp_crypto)
# A plug-in that began as a copy of one of ours must not end up calling ours.
target_compile_options(pqvp_cores PRIVATE -fvisibility=hidden)
set_source_files_properties(design.cpp multiplier.cpp PROPERTIES COMPILE_OPTIONS
                                                                 -fvisibility=default)
set_target_properties(pqvp_cores PROPERTIES UNITY_BUILD OFF)
file(GLOB designs CONFIGURE_DEPENDS */)
list(FILTER designs EXCLUDE REGEX "(/shell|\\.[a-z]+)$")
foreach(folder IN LISTS designs)
  if(EXISTS ${folder}/CMakeLists.txt)
    add_subdirectory(${folder})
  else()
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    target_sources(pqvp_cores PRIVATE ${sources})
  endif()
endforeach()
