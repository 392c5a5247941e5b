# Assembles Saber's nine programs into the headers that pqvp_saber_programs.h includes.

set(lightsaber L=2 ETA=5 T=3)
set(saber L=3 ETA=4 T=4)
set(firesaber L=4 ETA=3 T=6)

# `pqvp new firmware` finds them here, from the simulator's folder.
set(folder ${PROJECT_BINARY_DIR}/share/pqvp/coprocessor)
file(MAKE_DIRECTORY ${folder})
configure_file(pqvp_saber_programs.h ${folder} COPYONLY)
set(headers)
foreach(scheme lightsaber saber firesaber)
  foreach(operation keygen encaps decaps)
    set(header ${folder}/pqvp_${scheme}_${operation}.h)
    add_custom_command(
      OUTPUT ${header}
      COMMAND pqvp-assemble ${CMAKE_CURRENT_SOURCE_DIR}/${operation}.s ${header} ${${scheme}}
      DEPENDS pqvp-assemble ${operation}.s saber.inc
      COMMENT "Assembling ${scheme}'s ${operation} for the coprocessor"
      VERBATIM)
    list(APPEND headers ${header})
  endforeach()
endforeach()

add_custom_target(pqvp_saber_programs DEPENDS ${headers})
install(FILES decaps.s encaps.s keygen.s saber.inc pqvp_saber_programs.h ${headers}
        DESTINATION share/pqvp/coprocessor COMPONENT simulator)
add_dependencies(pqvp_generated pqvp_saber_programs)
set(PQVP_GENERATED_INCLUDES ${PQVP_GENERATED_INCLUDES} ${CMAKE_CURRENT_SOURCE_DIR} ${folder}
    CACHE INTERNAL "")
