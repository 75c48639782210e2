# Adds the nr model if 5G-LENA is built in the same tree. This is not in CMakeLists.txt, since ns-3
# would take any mention of the module there for a dependency that must be met.
if(nr IN_LIST contrib_libs_to_build)
  set(nr_folder ${PROJECT_SOURCE_DIR}/contrib/nr)
elseif(nr IN_LIST libs_to_build)
  set(nr_folder ${PROJECT_SOURCE_DIR}/src/nr)
else()
  return()
endif()

# 5G-LENA has no version macro, and its master runs ahead of its notes, so its headers decide.
file(STRINGS ${nr_folder}/RELEASE_NOTES.md nr_release REGEX "^Release NR-" LIMIT_COUNT 1)
string(REPLACE "Release NR-" "" nr_release "${nr_release}")
foreach(header mac-scheduler-ns3 mac-scheduler-tdma rlc ue-mac)
  file(READ ${nr_folder}/model/nr-${header}.h nr-${header})
endforeach()

set(nr_obstacle "")
if(NOT nr-mac-scheduler-tdma MATCHES "virtual void SortUeVector")
  set(nr_obstacle "its schedulers have no virtual SortUeVector, which came with v4.1")
elseif(nr-mac-scheduler-ns3 MATCHES "DoSchedDlTriggerReq\\([^;]*\\) final")
  set(nr_obstacle "DoSchedDlTriggerReq cannot be overridden, as from v5.2 on")
elseif(NOT nr-rlc MATCHES "NrMacSapUser\\* m_macSapUser")
  set(nr_obstacle "NrRlc has no m_macSapUser")
endif()
if(nr_obstacle)
  message(WARNING "slicing is built without its nr model, which cannot use 5G-LENA ${nr_release}: "
                  "${nr_obstacle}. See doc/nr.md for the releases that it can.")
  return()
endif()

foreach(folder model/nr helper/nr)
  slicing_collect(slicing_sources ${folder} *.cc)
  slicing_collect(slicing_headers ${folder} *.h)
endforeach()
list(FILTER slicing_headers EXCLUDE REGEX "/slicing-nr-(internals|rlc-tap|model|radio)\\.h$")
if(nr-ue-mac MATCHES "static uint8_t g_raPreambleId")
  set_source_files_properties(model/nr/slicing-nr-internals.cc
                              PROPERTIES COMPILE_DEFINITIONS SLICING_NR_PREAMBLE_COUNTER)
endif()
list(APPEND slicing_links ${libnr})
set(SLICING_HAS_NR ON)
