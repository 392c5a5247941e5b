add_subdirectory(plugin)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS protocols/*.cpp)
add_library(pqvp_protocols STATIC ${sources})
target_link_libraries(pqvp_protocols PUBLIC pqvp_shell pqvp_plugin fmt::fmt)

file(GLOB sources CONFIGURE_DEPENDS *.cpp runner/*.cpp)
list(FILTER sources EXCLUDE REGEX "/rtl_folder\\.cpp$")
add_library(pqvp_bridge STATIC ${sources})
target_link_libraries(pqvp_bridge PUBLIC pqvp_protocols)
