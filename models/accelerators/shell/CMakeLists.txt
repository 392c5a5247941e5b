add_library(pqvp_shell STATIC accelerator.cpp at_engine.cpp burst_port.cpp bus_block.cpp
                              job_queue.cpp job_request.cpp job_schedule.cpp job_trace.cpp lt_engine.cpp
                              model_accelerator.cpp stream_credit.cpp)
target_link_libraries(pqvp_shell PUBLIC pqvp_bus)
pqvp_keep_scalar(pqvp_shell)
