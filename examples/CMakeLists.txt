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

# A program that links both ns-3 and LibTorch needs them to have the same string ABI.
if(TARGET slicing-torch AND SLICING_TORCH_STRING_ABI_1)
  build_lib_example(
    NAME slicing-own-network
    SOURCE_FILES slicing-own-network.cc
    LIBRARIES_TO_LINK ${libslicing}
    IGNORE_PCH
  )
  if(TARGET slicing-own-network)
    set_property(TARGET slicing-own-network APPEND PROPERTY LINK_LIBRARIES slicing-torch)
    target_compile_options(slicing-own-network PRIVATE -O0)
  endif()
endif()

if(SLICING_HAS_NR)
  build_lib_example(
    NAME slicing-nr
    SOURCE_FILES slicing-nr.cc
    LIBRARIES_TO_LINK ${libslicing} ${libnr}
  )
endif()
