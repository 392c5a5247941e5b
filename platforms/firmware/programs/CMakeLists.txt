file(GLOB backends CONFIGURE_DEPENDS backends/*.c)
set(table ${PROJECT_SOURCE_DIR}/models/crypto/kem/kem.c)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(READ ${table} text)
string(REGEX MATCHALL "pqvp_[a-z]+_kems" families "${text}")

# The stack of kem is only for starting: the host gives it another, as large as its scheme needs.
pqvp_add_firmware(kem SOURCES kem/main.c ${backends} ${scheme_drivers} BLOCKS kem/blocks.c STACK 256
                  FAMILIES ${families} pqvp_mldsa_sets
                  DEPENDS pqvp_generated INCLUDES ${PQVP_GENERATED_INCLUDES})
pqvp_add_firmware(soc SOURCES soc/soc.c BLOCKS soc/blocks.c STACK 1K)
