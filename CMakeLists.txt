# Builds the module inside an ns-3 tree (as contrib/slicing) or alone, against an installed ns-3.
if(NOT COMMAND build_lib)
  cmake_minimum_required(VERSION 3.20)
  project(slicing VERSION 0.2.0 LANGUAGES CXX)
  include(cmake/standalone.cmake)
endif()

include(cmake/options.cmake)
include(cmake/sources.cmake)
include(cmake/dependencies.cmake)
include(cmake/built-in.cmake)
include(cmake/nr.cmake)
include(cmake/python.cmake)
include(cmake/torch.cmake)
slicing_sort_headers()

# ns-3 finds a module's dependencies by searching this file's text, so they are spelt out here.
build_lib(
  LIBNAME slicing
  SOURCE_FILES ${slicing_sources}
  HEADER_FILES ${slicing_headers}
  LIBRARIES_TO_LINK
    ${libcore}
    ${libnetwork}
    ${libinternet}
    ${libmobility}
    ${libpropagation}
    ${libantenna}
    ${libtraffic-control}
    ${libpoint-to-point}
    ${libapplications}
    ${libflow-monitor}
    ${slicing_links}
  TEST_SOURCES ${slicing_suite}
  IGNORE_PCH
)

if(SLICING_PYTHON)
  add_subdirectory(python/bindings)
endif()
if(SLICING_TESTS)
  add_subdirectory(test)
endif()
if(SLICING_BENCHMARKS)
  add_subdirectory(utils/benchmarks)
endif()
if(PROJECT_NAME STREQUAL slicing)
  add_subdirectory(utils/pretrain)
  include(cmake/install.cmake)
endif()
