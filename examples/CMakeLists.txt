build_lib_example(
  NAME slicing-sim
  SOURCE_FILES slicing-sim.cc
  LIBRARIES_TO_LINK ${libslicing}
)

foreach(example tutorial own-agent own-scheduler multi-cell flow-analysis city-block)
  build_lib_example(
    NAME slicing-${example}
    SOURCE_FILES slicing-${example}.cc
    LIBRARIES_TO_LINK ${libslicing}
  )
endforeach()

if(SLICING_HAS_NR)
  build_lib_example(
    NAME slicing-nr
    SOURCE_FILES slicing-nr.cc
    LIBRARIES_TO_LINK ${libslicing} ${libnr}
  )
endif()
