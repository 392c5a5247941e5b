add_subdirectory(plugin)
add_subdirectory(axi)

add_library(pqvp_bridge STATIC apb_transactor.cpp axi_lite_transactor.cpp core_shadow.cpp
                               dma_transactor.cpp job_follower.cpp rtl_accelerator.cpp rtl_runner.cpp
                               shell_design.cpp)
target_link_libraries(pqvp_bridge PUBLIC pqvp_shell pqvp_axi pqvp_plugin)
