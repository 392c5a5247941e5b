# The drivers, built for the host. Firmware builds the same files for RV32.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(pqvp_driver STATIC ${sources})
target_link_libraries(pqvp_driver PUBLIC pqvp_crypto)
