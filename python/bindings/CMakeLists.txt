# The extension ns3_slicing._core, which links no LibTorch, and the binary part of the wheel.
Python_add_library(slicing-python MODULE WITH_SOABI
  slicing-action-encoding.cc slicing-driver.cc slicing-environment.cc
  slicing-environment-bindings.cc slicing-episode.cc slicing-extension.cc slicing-step-channel.cc
  slicing-value-table.cc)
target_link_libraries(slicing-python PRIVATE ${libslicing} pybind11::headers)
set_target_properties(slicing-python PROPERTIES
  OUTPUT_NAME _core
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/python/ns3_slicing
  CXX_VISIBILITY_PRESET hidden)
set_source_files_properties(slicing-extension.cc PROPERTIES
  COMPILE_DEFINITIONS SLICING_PYTORCH_VERSION="${slicing_pytorch_version}")

# PyTorch may need a newer libstdc++ than the system's, and the first one loaded stays. So every
# binary looks in PyTorch's folder.
function(slicing_ship target folder)
  set(site_packages $ORIGIN/../..)
  if(folder STREQUAL ".")
    set(site_packages $ORIGIN/..)
  endif()
  set(paths ${site_packages}/ns3_slicing/lib)
  if(pytorch_folder)
    file(REAL_PATH ${pytorch_folder}/.. installed_in)
    file(RELATIVE_PATH relative ${installed_in} ${slicing_pytorch_libraries})
    list(APPEND paths ${site_packages}/${relative} ${slicing_pytorch_libraries})
    # The linker, unlike the loader, would look there for what ns-3's libraries need.
    target_link_options(${target} PRIVATE LINKER:--allow-shlib-undefined)
  endif()
  set_target_properties(${target} PROPERTIES BUILD_RPATH "${slicing_pytorch_libraries}")
  if(SKBUILD)
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "${paths}" INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${target} DESTINATION ns3_slicing/${folder} COMPONENT wheel)
  endif()
endfunction()

slicing_ship(slicing-python .)
slicing_ship(${libslicing} lib)
if(TARGET slicing-sim)
  slicing_ship(slicing-sim bin)
endif()
if(TARGET slicing-learn)
  slicing_ship(slicing-learn lib)
endif()
