# Third-party libraries, collected in slicing_links. Include paths and flags are set on the folder,
# because up to ns-3.42 the libraries given to build_lib do not reach the compile step.
find_package(Boost 1.74 REQUIRED)
find_package(Eigen3 3.3 REQUIRED NO_MODULE)
find_path(SLICING_TOML_INCLUDE toml++/toml.h REQUIRED)
find_path(SLICING_JSON_INCLUDE nlohmann/json.hpp REQUIRED)
find_library(SLICING_CSV_LIBRARY csv REQUIRED)
find_library(SLICING_FMT_LIBRARY fmt REQUIRED)

include_directories(SYSTEM ${Boost_INCLUDE_DIRS} ${EIGEN3_INCLUDE_DIRS} ${SLICING_TOML_INCLUDE}
                    ${SLICING_JSON_INCLUDE})
set(slicing_links ${SLICING_CSV_LIBRARY} ${SLICING_FMT_LIBRARY} ${CMAKE_DL_LIBS})

include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-fno-semantic-interposition SLICING_CAN_INLINE_EXPORTS)
if(SLICING_CAN_INLINE_EXPORTS)
  add_compile_options(-fno-semantic-interposition)
endif()
