add_library(pqvp_assembler STATIC assembler.cpp isa.cpp program_files.cpp statement.cpp)
target_link_libraries(pqvp_assembler PUBLIC fmt::fmt)

# The build's own tool, which makes the headers of the shipped programs.
add_executable(pqvp-assemble-header assemble_header.cpp)
target_link_libraries(pqvp-assemble-header PRIVATE pqvp_assembler)

target_sources(pqvp_cores PRIVATE coprocessor.cpp machine.cpp timing.cpp)
target_link_libraries(pqvp_cores PUBLIC pqvp_assembler)
