add_executable(cell-peers cell-peers.cc)
target_link_libraries(cell-peers PRIVATE ${libslicing} ${liblte})
