add_subdirectory(plugin)

add_library(pqvp_axi STATIC protocols/axi/monitor.cpp protocols/axi/pins.cpp)
target_link_libraries(pqvp_axi PUBLIC pqvp_plugin PRIVATE fmt::fmt)

add_library(pqvp_bridge STATIC protocols/apb/transactor.cpp protocols/axi/dma_transactor.cpp
                               protocols/axi/lite_transactor.cpp rtl_accelerator.cpp
                               runner/core_shadow.cpp runner/job_follower.cpp runner/rtl_runner.cpp
                               runner/shell_design.cpp)
target_link_libraries(pqvp_bridge PUBLIC pqvp_shell pqvp_axi pqvp_plugin)
