cmake_minimum_required(VERSION 3.22)

set(kit "${CMAKE_CURRENT_SOURCE_DIR}/pqvp/platforms/firmware/kit")
set(CMAKE_TOOLCHAIN_FILE "${kit}/toolchain.cmake" CACHE FILEPATH "Chooses the cross-compiler")
set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Debug is the easiest to follow in GDB")
project(firmware LANGUAGES C ASM)

add_compile_options(-Wall -Wextra)
include("${kit}/kit.cmake")

pqvp_add_program(hello src/hello.c)
pqvp_add_program(timer src/timer.c)
pqvp_add_program(product_polled src/product_polled.c src/product.c)
pqvp_add_program(product_interrupt src/product_interrupt.c src/product.c)
pqvp_add_program(measure src/measure.c src/product.c)
