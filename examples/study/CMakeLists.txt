# A study of your own: slicing-sim with your types linked in. See doc/study.md.
cmake_minimum_required(VERSION 3.20)
project(study LANGUAGES CXX)

find_package(ns3-slicing 0.1 REQUIRED)
add_executable(my-sim bandit-agent.cc ${SLICING_SIM_SOURCE})
target_link_libraries(my-sim PRIVATE ns3::slicing)
