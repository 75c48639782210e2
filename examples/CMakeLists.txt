build_lib_example(
  NAME slicing-sim
  SOURCE_FILES slicing-sim.cc
  LIBRARIES_TO_LINK ${libslicing}
)
