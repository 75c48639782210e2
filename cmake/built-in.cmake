# Writes slicing-built-in.inc, which puts the versions and examples/scenarios into the library.
file(STRINGS CMakeLists.txt project REGEX "project.slicing")
string(REGEX MATCH "[0-9.]+" slicing_version "${project}")
if(NOT NS3_VER)
  file(READ ${NS3_INCLUDE_DIR}/ns3/version-defines.h defines)
  string(REGEX MATCH "NS3_VERSION_MINOR ([0-9]+)" defines "${defines}")
  set(NS3_VER 3.${CMAKE_MATCH_1})
endif()

set(text "const char* const SLICING_VERSION = \"${slicing_version}\";\n")
string(APPEND text "const char* const NS3_VERSION = \"${NS3_VER}\";\n")
string(APPEND text "const std::pair<const char*, const char*> SCENARIOS[] = {\n")
file(GLOB scenarios CONFIGURE_DEPENDS examples/scenarios/*.toml)
foreach(scenario ${scenarios})
  get_filename_component(name ${scenario} NAME_WE)
  file(READ ${scenario} content)
  string(APPEND text "{\"${name}\", R\"toml(${content})toml\"},\n")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scenarios})

# The copy keeps its time stamp while the text stays the same.
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(WRITE ${generated}/slicing-built-in.new "${text}};\n")
configure_file(${generated}/slicing-built-in.new ${generated}/slicing-built-in.inc COPYONLY)
set_source_files_properties(helper/scenario/slicing-built-in.cc
                            PROPERTIES INCLUDE_DIRECTORIES ${generated})
