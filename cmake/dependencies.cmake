# Third-party libraries, collected in slicing_links. Include paths and flags are set on the folder,
# because up to ns-3.42 the libraries given to build_lib do not reach the compile step.
find_package(Boost 1.74 REQUIRED)
include_directories(SYSTEM ${Boost_INCLUDE_DIRS})
set(slicing_links ${CMAKE_DL_LIBS})

# Finds a header and, if one is named, a library. The package is Debian's.
function(slicing_require name package header)
  find_path(SLICING_${name}_INCLUDE ${header} PATH_SUFFIXES eigen3)
  if(ARGN)
    find_library(SLICING_${name}_LIBRARY ${ARGN})
    set(slicing_links ${slicing_links} ${SLICING_${name}_LIBRARY} PARENT_SCOPE)
  endif()
  if(NOT SLICING_${name}_INCLUDE OR (ARGN AND NOT SLICING_${name}_LIBRARY))
    message(FATAL_ERROR "slicing: ${header} or its library was not found. Install ${package}, or \
add the folder that it is installed in to CMAKE_PREFIX_PATH.")
  endif()
  include_directories(SYSTEM ${SLICING_${name}_INCLUDE})
endfunction()

slicing_require(EIGEN libeigen3-dev Eigen/Core)
slicing_require(TOML libtomlplusplus-dev toml++/toml.h)
slicing_require(JSON nlohmann-json3-dev nlohmann/json.hpp)
slicing_require(CSV libcsv-dev csv.h csv)
slicing_require(PCAP libpcap-dev pcap/pcap.h pcap)
slicing_require(FMT libfmt-dev fmt/format.h fmt)

include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-fno-semantic-interposition SLICING_CAN_INLINE_EXPORTS)
if(SLICING_CAN_INLINE_EXPORTS)
  add_compile_options(-fno-semantic-interposition)
endif()
# GCC would copy a report with x86's string instructions, which take long to start. Programs
# keep ns-3's flags, since they use its precompiled header.
check_cxx_compiler_flag(-mstringop-strategy=libcall SLICING_CAN_CALL_MEMCPY)
if(SLICING_CAN_CALL_MEMCPY)
  add_compile_options(
    $<$<NOT:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>>:-mstringop-strategy=libcall>)
endif()

# Does ns-3's path loss of TR 38.901 ask for the nodes at a path's ends?
if(PROJECT_NAME STREQUAL slicing)
  set(loss_folder ${NS3_INCLUDE_DIR}/ns3)
else()
  set(loss_folder ${PROJECT_SOURCE_DIR}/src/propagation/model)
endif()
file(STRINGS ${loss_folder}/three-gpp-propagation-loss-model.h vehicular REGEX GetO2iVehicularLoss)
if(vehicular)
  set_source_files_properties(model/radio/channel/slicing-three-gpp-paths.cc
                              PROPERTIES COMPILE_DEFINITIONS SLICING_LOSS_NEEDS_NODES)
endif()
