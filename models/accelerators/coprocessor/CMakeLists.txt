add_library(pqvp_assembler STATIC assembler.cpp isa.cpp program_files.cpp statement.cpp)
target_link_libraries(pqvp_assembler PUBLIC fmt::fmt)

add_executable(pqvp-assemble assemble_main.cpp)
target_link_libraries(pqvp-assemble PRIVATE pqvp_assembler)
install(TARGETS pqvp-assemble DESTINATION bin COMPONENT simulator)

target_sources(pqvp_cores PRIVATE coprocessor.cpp machine.cpp timing.cpp)
target_link_libraries(pqvp_cores PUBLIC pqvp_assembler)
