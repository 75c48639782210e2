# A project of a user's own, which finds the installed module.
cmake_minimum_required(VERSION 3.20)
project(consumer LANGUAGES CXX)

find_package(ns3-slicing 0.1 REQUIRED)
add_executable(consumer consumer.cc)
target_link_libraries(consumer PRIVATE ns3::slicing)
