# A program finds the RTL in ../share/pqvp/rtl, so no binary holds the checkout's path. In the build
# tree that folder is a link to the sources.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/pqvp)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/rtl-bridge/rtl ${PROJECT_BINARY_DIR}/share/pqvp/rtl SYMBOLIC)
# Likewise the headers with which it builds a plug-in or a driver.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/pqvp/kit)
foreach(folder IN ITEMS models platforms)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/pqvp/kit/${folder}
       SYMBOLIC)
endforeach()

# The installed package compiles this library anew, with its own folder: see pqvpConfig.cmake.in.
add_library(pqvp_rtl_folder STATIC rtl-bridge/runner/rtl_folder.cpp)
target_link_libraries(pqvp_bridge PUBLIC $<BUILD_INTERFACE:pqvp_rtl_folder>)
