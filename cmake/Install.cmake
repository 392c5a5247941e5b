# Two components: `simulator`, which is all that a wheel takes, and `library`, for find_package.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The simulator and the Python package rely on these two names, whatever the system's custom.
set(program_dir bin)
set(data_dir share/pqvp)
set(header_dir ${CMAKE_INSTALL_INCLUDEDIR}/pqvp)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/pqvp)
set(source_folders models rtl-bridge platforms)

# A SystemC outside the loader's path must still be found after installation.
set_target_properties(pqvp-sim PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS pqvp-sim DESTINATION ${program_dir} COMPONENT simulator)
install(DIRECTORY rtl-bridge/rtl platforms/presets DESTINATION ${data_dir} COMPONENT simulator)

# What `pqvp new firmware` copies into a project, and the headers that a plug-in includes.
foreach(folder IN ITEMS models platforms/firmware/drivers platforms/firmware/kit
                        platforms/firmware/examples)
  install(DIRECTORY ${folder}/ DESTINATION ${data_dir}/kit/${folder} COMPONENT simulator
          FILES_MATCHING REGEX "\\.(c|h|hpp|S|ld|cmake)$" PATTERN *_avx2.c EXCLUDE)
endforeach()

# Appends the libraries of `folder`, and of the folders below it, to the list named `result`.
function(pqvp_collect_libraries result folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(type ${target} TYPE)
    if(type MATCHES "_LIBRARY$")
      list(APPEND ${result} ${target})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    pqvp_collect_libraries(${result} ${child})
  endforeach()
  set(${result} ${${result}} PARENT_SCOPE)
endfunction()

set(libraries pqvp_pqvp)
foreach(folder IN LISTS source_folders)
  pqvp_collect_libraries(libraries ${PROJECT_SOURCE_DIR}/${folder})
endforeach()

foreach(library IN LISTS libraries)
  string(REGEX REPLACE "^pqvp_" "" name ${library})
  # Boost and nlohmann-json are only headers, and no public header includes them.
  get_property(needs TARGET ${library} PROPERTY INTERFACE_LINK_LIBRARIES)
  list(TRANSFORM needs REPLACE "Boost::headers|nlohmann_json::nlohmann_json"
                               "$<BUILD_INTERFACE:\\0>")
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${name}
                                              INTERFACE_LINK_LIBRARIES "${needs}")
endforeach()

install(TARGETS ${libraries} EXPORT pqvp COMPONENT library INCLUDES DESTINATION ${header_dir})
install(EXPORT pqvp NAMESPACE pqvp:: FILE pqvpTargets.cmake DESTINATION ${package_dir}
        COMPONENT library)
install(DIRECTORY ${source_folders} DESTINATION ${header_dir} COMPONENT library
        FILES_MATCHING PATTERN *.h PATTERN *.hpp
        REGEX "/(rtl-bridge/rtl|platforms/presets|platforms/firmware/(kit|examples))$" EXCLUDE)
install(DIRECTORY examples DESTINATION ${data_dir} COMPONENT library
        REGEX "/(build|\\.clang-tidy)$" EXCLUDE)

configure_package_config_file(cmake/pqvpConfig.cmake.in package/pqvpConfig.cmake
                              INSTALL_DESTINATION ${package_dir} PATH_VARS data_dir)
write_basic_package_version_file(package/pqvpConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/pqvpConfig.cmake
              ${PROJECT_BINARY_DIR}/package/pqvpConfigVersion.cmake
              cmake/SystemC.cmake rtl-bridge/runner/rtl_folder.cpp
        DESTINATION ${package_dir} COMPONENT library)
