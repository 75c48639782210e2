# Finds Python and pybind11 for python/bindings. Two LibTorch builds cannot share a process, so if
# that Python has PyTorch, torch.cmake is pointed to it.
option(SLICING_PYTHON "Build the Python extension" OFF)
if(NOT SLICING_PYTHON)
  return()
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

# Sets a variable to the folder of a Python package, or to nothing. It does not import the package.
function(slicing_find_python_package variable package)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c
            "import importlib.util as u; print(u.find_spec('${package}').submodule_search_locations[0])"
    OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  set(${variable} "${folder}" PARENT_SCOPE)
endfunction()

slicing_find_python_package(pybind11_folder pybind11)
find_package(pybind11 2.10 CONFIG REQUIRED HINTS ${pybind11_folder}/share/cmake/pybind11)

slicing_find_python_package(pytorch_folder torch)
if(pytorch_folder)
  execute_process(
    COMMAND ${Python_EXECUTABLE} -c "import importlib.metadata as m; print(m.version('torch'))"
    OUTPUT_VARIABLE slicing_pytorch_version OUTPUT_STRIP_TRAILING_WHITESPACE
    COMMAND_ERROR_IS_FATAL ANY)
  # In a conda environment these are links to its lib folder, which also holds what they need.
  file(REAL_PATH ${pytorch_folder}/lib/libtorch_cpu.so torch_cpu)
  cmake_path(GET torch_cpu PARENT_PATH slicing_pytorch_libraries)
  set(SLICING_TORCH_INCLUDE ${pytorch_folder}/include)
  set(SLICING_TORCH_LIBRARY ${slicing_pytorch_libraries}/libtorch_cpu.so)
  set(SLICING_C10_LIBRARY ${slicing_pytorch_libraries}/libc10.so)
endif()
