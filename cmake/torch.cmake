# Builds libslicing-learn, the only part that links LibTorch. The module loads it at run time.
# The target slicing-torch is for programs that include slicing-torch-module.h.
# LibTorch's own CMake package is not used: it changes global flags, and asks for CUDA and Protobuf.
set(SLICING_TORCH AUTO CACHE STRING "Build the agents that need LibTorch: ON, OFF or AUTO")
if(NOT SLICING_TORCH)
  return()
endif()

function(slicing_without_torch cause)
  if(SLICING_TORCH STREQUAL AUTO)
    message(WARNING "slicing: ${cause} The agents that need LibTorch are left out.")
  else()
    message(FATAL_ERROR "slicing: ${cause} -DSLICING_TORCH=OFF builds without LibTorch.")
  endif()
endfunction()

# CMAKE_PREFIX_PATH would also take a conda environment's other libraries, for ns-3 as well.
set(SLICING_TORCH_ROOT "" CACHE PATH "The folder of LibTorch, if it is not the system's")
set(torch_search "")
if(SLICING_TORCH_ROOT)
  unset(SLICING_TORCH_INCLUDE CACHE)
  unset(SLICING_TORCH_LIBRARY CACHE)
  unset(SLICING_C10_LIBRARY CACHE)
  set(torch_search PATHS ${SLICING_TORCH_ROOT} PATH_SUFFIXES include lib NO_DEFAULT_PATH)
endif()
find_path(SLICING_TORCH_INCLUDE torch/script.h ${torch_search})
find_library(SLICING_TORCH_LIBRARY torch_cpu ${torch_search})
find_library(SLICING_C10_LIBRARY c10 ${torch_search})
if(NOT (SLICING_TORCH_INCLUDE AND SLICING_TORCH_LIBRARY AND SLICING_C10_LIBRARY))
  slicing_without_torch(
    "LibTorch was not found: install libtorch-dev, or name its folder in SLICING_TORCH_ROOT.")
  return()
endif()
set(torch_links ${SLICING_TORCH_LIBRARY} ${SLICING_C10_LIBRARY} ${CMAKE_DL_LIBS})

# Each LibTorch names the oldest C++ that its headers take.
file(STRINGS ${SLICING_TORCH_INCLUDE}/ATen/ATen.h torch_standard REGEX "^#error C\\+\\+2")
string(REGEX MATCH "2[0-9]" torch_standard "${torch_standard}")
if(NOT torch_standard)
  set(torch_standard 17)
endif()

# No string crosses to the module, so this library can take whichever ABI LibTorch has.
include(CheckCXXSourceCompiles)
function(slicing_check_torch_abi abi)
  set(CMAKE_CXX_STANDARD ${torch_standard})
  set(CMAKE_REQUIRED_INCLUDES ${SLICING_TORCH_INCLUDE})
  set(CMAKE_REQUIRED_LIBRARIES ${SLICING_C10_LIBRARY})
  set(CMAKE_REQUIRED_DEFINITIONS -D_GLIBCXX_USE_CXX11_ABI=${abi})
  set(CMAKE_REQUIRED_LINK_OPTIONS LINKER:--allow-shlib-undefined)
  check_cxx_source_compiles(
    "#include <c10/core/Device.h>\nint main() { return c10::Device(std::string(\"cpu\")).index(); }"
    SLICING_TORCH_STRING_ABI_${abi})
endfunction()
slicing_check_torch_abi(1)
if(NOT SLICING_TORCH_STRING_ABI_1)
  slicing_check_torch_abi(0)
  if(NOT SLICING_TORCH_STRING_ABI_0)
    slicing_without_torch("${SLICING_C10_LIBRARY} does not link with either C++ string ABI: \
it is for another compiler, or does not belong to the headers in ${SLICING_TORCH_INCLUDE}.")
    return()
  endif()
  message(STATUS "slicing: LibTorch has the old C++ string ABI; libslicing-learn follows it")
endif()

# Debian's LibTorch takes whichever BLAS the system has chosen.
get_filename_component(torch_folder ${SLICING_TORCH_LIBRARY} DIRECTORY)
get_filename_component(torch_blas ${torch_folder}/libblas.so.3 REALPATH)
if(torch_blas MATCHES "/blas/libblas")
  message(WARNING "slicing: LibTorch uses the reference BLAS, with which learning is many times \
slower. Install libopenblas0.")
endif()

get_filename_component(learn_folder ${CMAKE_CURRENT_LIST_DIR}/../model/learn ABSOLUTE)
set(torch_stubs ${CMAKE_CURRENT_BINARY_DIR}/torch-include)
file(RELATIVE_PATH header ${torch_stubs}/ns3 ${learn_folder}/torch/slicing-torch-module.h)
file(CONFIGURE OUTPUT ${torch_stubs}/ns3/slicing-torch-module.h CONTENT "#include \"${header}\"\n")

add_library(slicing-torch INTERFACE)
add_library(ns3::slicing-torch ALIAS slicing-torch)
target_link_libraries(slicing-torch INTERFACE ${torch_links})
# Conda's LibTorch needs a newer C++ runtime than the compiler's, and finds it in its own folder.
target_link_options(slicing-torch INTERFACE LINKER:--allow-shlib-undefined)
target_compile_features(slicing-torch INTERFACE cxx_std_${torch_standard})
target_include_directories(slicing-torch INTERFACE
  $<BUILD_INTERFACE:${torch_stubs}> $<BUILD_INTERFACE:${learn_folder}>)
target_include_directories(slicing-torch SYSTEM INTERFACE
  ${SLICING_TORCH_INCLUDE} ${SLICING_TORCH_INCLUDE}/torch/csrc/api/include)

file(GLOB learn_sources CONFIGURE_DEPENDS ${learn_folder}/torch/*.cc)
add_library(slicing-learn MODULE ${learn_sources})
target_link_libraries(slicing-learn PRIVATE slicing-torch)
target_compile_definitions(slicing-learn PRIVATE
  _GLIBCXX_USE_CXX11_ABI=$<BOOL:${SLICING_TORCH_STRING_ABI_1}>)
set_target_properties(slicing-learn PROPERTIES
  CXX_STANDARD ${torch_standard} CXX_VISIBILITY_PRESET hidden SUFFIX .so INSTALL_RPATH_USE_LINK_PATH ON)
# The time is spent in LibTorch, and its headers compile far sooner so.
target_compile_options(slicing-learn PRIVATE -O1)

include(GNUInstallDirs)
install(TARGETS slicing-learn LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES ${learn_folder}/torch/slicing-torch-module.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ns3)

# The module's own target is made after this file is read.
function(slicing_build_with_module)
  if(TARGET "${libslicing}")
    add_dependencies(${libslicing} slicing-learn)
  endif()
endfunction()
cmake_language(DEFER CALL slicing_build_with_module)
