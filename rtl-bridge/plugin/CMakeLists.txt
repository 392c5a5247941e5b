find_package(Threads REQUIRED)

set(embedded_files "")
foreach(name abi.h ghdl_link.h ghdl_vpi.cc plugin.mk print.h wrapper.cc)
  file(READ embedded/${name} text)
  string(APPEND embedded_files "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS embedded/${name})
endforeach()
configure_file(embedded.cpp.in embedded.cpp @ONLY)

# The watcher runs inside other programs, so it takes none of this build's flags, such as sanitizers.
add_custom_command(
  OUTPUT watch_library.cpp
  COMMAND ${CMAKE_C_COMPILER} -O2 -Wall -Wextra -Wno-missing-attributes -shared -fPIC -s -o watch.so
          ${CMAKE_CURRENT_SOURCE_DIR}/embedded/watch.c -ldl
  COMMAND ${CMAKE_COMMAND} -DLIBRARY=watch.so -DSOURCE=watch_library.cpp -P
          ${CMAKE_CURRENT_SOURCE_DIR}/embed_library.cmake
  DEPENDS embedded/watch.c embedded/watch.h embed_library.cmake
  VERBATIM)
set_source_files_properties(watch_library.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)

file(GLOB sources CONFIGURE_DEPENDS *.cpp ghdl/*.cpp)
add_library(pqvp_plugin STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp
                               ${CMAKE_CURRENT_BINARY_DIR}/watch_library.cpp)
target_link_libraries(pqvp_plugin PRIVATE fmt::fmt Boost::headers Threads::Threads ${CMAKE_DL_LIBS})
pqvp_optimise_lightly(pqvp_plugin)

# This only tells clang-tidy how to read the watcher.
add_library(pqvp_watcher OBJECT EXCLUDE_FROM_ALL embedded/watch.c)
