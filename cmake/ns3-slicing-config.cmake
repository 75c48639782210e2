# Read by find_package(ns3-slicing). The target ns3::slicing brings ns-3's libraries with it.
include(CMakeFindDependencyMacro)
find_dependency(Boost 1.74)
include(${CMAKE_CURRENT_LIST_DIR}/ns3-slicing-targets.cmake)

# The main program of slicing-sim, to link with types of your own.
set(SLICING_SIM_SOURCE ${CMAKE_CURRENT_LIST_DIR}/slicing-sim.cc)
