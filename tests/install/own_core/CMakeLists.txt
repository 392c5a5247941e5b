cmake_minimum_required(VERSION 3.22)
project(schoolbook LANGUAGES CXX)

find_package(pqvp 0.1 REQUIRED)

add_executable(schoolbook main.cpp)
target_include_directories(schoolbook PRIVATE "${pqvp_EXAMPLES_DIR}/systemc")
target_link_libraries(schoolbook PRIVATE pqvp::pqvp)
