# Expands sources.txt into slicing_sources and slicing_headers.
file(STRINGS sources.txt slicing_folders REGEX "^[^#]")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS sources.txt)

# Appends the files of a folder that match a pattern to a list, relative to the module.
macro(slicing_collect list folder pattern)
  file(GLOB found CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/${pattern})
  list(APPEND ${list} ${found})
endmacro()

foreach(line ${slicing_folders})
  string(REPLACE " private" "" folder ${line})
  slicing_collect(slicing_sources ${folder} *.cc)
  if(folder STREQUAL line)
    slicing_collect(slicing_headers ${folder} *.h)
  endif()
endforeach()
slicing_collect(slicing_suite test *-test-suite.cc)

# As in libslicing-learn, these loops are vectorised, and round alike on every processor.
foreach(source ${slicing_sources})
  file(STRINGS ${source} vectorised REGEX "^#include .*slicing-vectorised.h")
  if(vectorised)
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS
                                "-O3;-fno-math-errno;-fno-trapping-math;-ffp-contract=off")
  endif()
endforeach()

# In a batch, a using-directive or libpcap's macros would reach the files after it.
if(SLICING_UNITY)
  foreach(source ${slicing_sources})
    file(STRINGS ${source} directives REGEX "^(using namespace|#include <pcap)")
    if(directives)
      set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
endif()
