add_library(pqvp_gdb STATIC commands.cpp connection.cpp gdb_server.cpp packet.cpp
                            stepping.cpp stop_reply.cpp target_description.cpp)
target_link_libraries(pqvp_gdb PUBLIC pqvp_base PRIVATE Boost::headers)
