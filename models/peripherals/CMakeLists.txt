add_library(pqvp_peripherals STATIC clint.cpp finisher.cpp plic.cpp register_device.cpp traffic.cpp
                                    uart.cpp)
target_link_libraries(pqvp_peripherals PUBLIC pqvp_bus)
