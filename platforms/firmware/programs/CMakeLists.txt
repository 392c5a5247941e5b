file(GLOB backends CONFIGURE_DEPENDS backends/*.c)
pqvp_add_firmware(kem SOURCES kem/main.c kem/operations.c ${backends} STACK 1M
                  DEPENDS pqvp_saber_programs INCLUDES ${PQVP_SABER_PROGRAM_INCLUDES})
if(TARGET pqvp_firmware_lint)
  target_include_directories(pqvp_firmware_lint PRIVATE ${PQVP_SABER_PROGRAM_INCLUDES})
endif()

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/soc/CMakeLists.txt)
  add_subdirectory(soc)
endif()
