pqvp_add_test(ntt_test SOURCES ntt_test.cpp LIBRARIES pqvp_test_rig)

add_test(NAME Ntt.TheGeneratedRomIsUpToDate
         COMMAND sh -c "\"$0\" | cmp - \"$1\" || ! echo run ./dev generate" $<TARGET_FILE:pqvp-ntt-rom>
                 ${PROJECT_SOURCE_DIR}/rtl-bridge/rtl/ntt/generated/pqvp_ntt_rom_pkg.sv)
add_dependencies(ntt_test pqvp-ntt-rom)
