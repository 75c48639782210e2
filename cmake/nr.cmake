# Adds the nr model if 5G-LENA is built in the same tree. This is not in CMakeLists.txt, since ns-3
# would take any mention of the module there for a dependency that must be met.
if(nr IN_LIST contrib_libs_to_build OR nr IN_LIST libs_to_build)
  foreach(folder model/nr helper/nr)
    slicing_collect(slicing_sources ${folder} *.cc)
    slicing_collect(slicing_headers ${folder} *.h)
  endforeach()
  list(APPEND slicing_links ${libnr})
  set(SLICING_HAS_NR ON)
endif()
