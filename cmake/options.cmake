# The options that hold both stand-alone and inside an ns-3 tree.
option(SLICING_TESTS "Build the GoogleTest programs" OFF)
if(SLICING_TESTS)
  enable_testing()
endif()

option(SLICING_JOIN_LAYERS "Compile the gNB's layers together: faster runs, slower builds after an edit" ON)

# Most of the time for one source file goes into ns-3's headers.
option(SLICING_UNITY "Compile sources in batches: quicker from scratch, slower after an edit" OFF)
# Each source may have a log component, to which ns-3 gives this one name.
set(CMAKE_UNITY_BUILD_UNIQUE_ID g_log)
if(SLICING_UNITY)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 40)
  # GCC takes the included sources for headers, whose classes must not hold file-local types.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endif()
