# Builds libslicing-learn alone, with no ns-3, against the LibTorch in SLICING_TORCH_ROOT.
cmake_minimum_required(VERSION 3.20)
project(slicing-learn LANGUAGES CXX)
set(SLICING_TORCH ON CACHE STRING "")
include(../../cmake/torch.cmake)
