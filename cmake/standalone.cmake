# Stands in for ns-3's build system when the module is built alone: it provides the module
# variables, build_lib and build_lib_example.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(SLICING_BENCHMARKS "Build the programs that the benchmarks compare with" OFF)
option(SLICING_WERROR "Treat warnings as errors" OFF)
add_compile_options(-Wall $<$<BOOL:${SLICING_WERROR}>:-Werror>)

find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "")
endif()

# Debian's CMake package for ns-3 names files that it does not depend on, so it is not used.
find_path(NS3_INCLUDE_DIR ns3/simulator.h)
if(NOT NS3_INCLUDE_DIR)
  message(FATAL_ERROR "slicing: ns-3 was not found. Install libns3-dev, or build the module as \
contrib/slicing in an ns-3 tree.")
endif()
foreach(module core network internet mobility propagation antenna traffic-control point-to-point
               applications flow-monitor stats config-store csma wifi lte)
  find_library(NS3_LIBRARY_${module} ns3-${module} REQUIRED)
  set(lib${module} ${NS3_LIBRARY_${module}})
endforeach()
set(libslicing slicing)

function(build_lib)
  cmake_parse_arguments(arg IGNORE_PCH LIBNAME
                        "SOURCE_FILES;HEADER_FILES;LIBRARIES_TO_LINK;TEST_SOURCES" ${ARGN})
  foreach(header ${arg_HEADER_FILES})
    get_filename_component(name ${header} NAME)
    string(APPEND all "#include \"ns3/${name}\"\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/ns3/slicing-module.h CONTENT "${all}")

  add_library(slicing SHARED ${arg_SOURCE_FILES})
  # Under the sanitizers the tests compile sooner unoptimised, but spend their time in the library.
  target_compile_options(slicing PRIVATE $<$<CONFIG:Sanitize>:-O1>)
  set_target_properties(slicing PROPERTIES OUTPUT_NAME ns3-slicing)
  target_include_directories(slicing PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
  target_include_directories(slicing SYSTEM PUBLIC ${NS3_INCLUDE_DIR})
  # No public header needs the third-party libraries, so users of the installed one do not either.
  list(REMOVE_ITEM arg_LIBRARIES_TO_LINK ${slicing_links})
  target_link_libraries(slicing PUBLIC ${arg_LIBRARIES_TO_LINK} "$<BUILD_INTERFACE:${slicing_links}>")
  add_subdirectory(examples)
endfunction()

function(build_lib_example)
  cmake_parse_arguments(arg IGNORE_PCH NAME "SOURCE_FILES;LIBRARIES_TO_LINK" ${ARGN})
  add_executable(${arg_NAME} ${arg_SOURCE_FILES})
  target_link_libraries(${arg_NAME} PRIVATE slicing ${arg_LIBRARIES_TO_LINK})
endfunction()
