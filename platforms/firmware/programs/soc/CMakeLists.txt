pqvp_add_firmware(soc SOURCES soc.c)
