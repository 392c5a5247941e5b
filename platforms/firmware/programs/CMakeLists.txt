file(GLOB backends CONFIGURE_DEPENDS backends/*.c)
pqvp_add_firmware(kem SOURCES kem/main.c ${backends} ${scheme_drivers} BLOCKS kem/blocks.c STACK 1M
                  DEPENDS pqvp_generated INCLUDES ${PQVP_GENERATED_INCLUDES})
pqvp_add_firmware(soc SOURCES soc/soc.c BLOCKS soc/blocks.c)
