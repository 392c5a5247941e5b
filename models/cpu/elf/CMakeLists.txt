add_library(pqvp_elf STATIC attributes.cpp elf_image.cpp symbol_table.cpp)
target_link_libraries(pqvp_elf PUBLIC pqvp_base)
