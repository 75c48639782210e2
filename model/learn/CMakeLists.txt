# Builds libslicing-learn alone, with no ns-3, against the LibTorch in SLICING_TORCH_ROOT.
cmake_minimum_required(VERSION 3.20)
project(slicing-learn LANGUAGES CXX)
find_package(Boost 1.74 REQUIRED)
include_directories(SYSTEM ${Boost_INCLUDE_DIRS})
set(SLICING_TORCH ON CACHE STRING "")
include(../../cmake/torch.cmake)
