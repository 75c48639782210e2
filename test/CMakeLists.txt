# One GoogleTest program, slicing-test-<folder>, for each folder here that holds *-test.cc files.
find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*-test.cc)
if(NOT TARGET slicing-torch)
  list(FILTER tests EXCLUDE REGEX ^learn/)
endif()
if(NOT SLICING_HAS_NR)
  list(FILTER tests EXCLUDE REGEX ^conformance/nr-)
endif()
foreach(test ${tests})
  get_filename_component(folder ${test} DIRECTORY)
  set(program slicing-test-${folder})
  if(NOT TARGET ${program})
    add_executable(${program})
    target_include_directories(${program} PRIVATE support)
    target_link_libraries(${program} PRIVATE ${libslicing} GTest::gmock GTest::gtest_main)
    gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  endif()
  target_sources(${program} PRIVATE ${test})
endforeach()

set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES
             ${CMAKE_CURRENT_SOURCE_DIR}/throwing-events.cmake)

set_source_files_properties(radio/reference-test.cc scenario/deployment-test.cc PROPERTIES
                            COMPILE_DEFINITIONS
                            SLICING_REFERENCE="${CMAKE_CURRENT_SOURCE_DIR}/../utils/validation/reference")

# These spend their time in the library, and compile far sooner without optimisation.
target_compile_options(slicing-test-radio PRIVATE -O0)
target_compile_options(slicing-test-device PRIVATE -O0)

# An ns-3 tree may have been configured without these modules.
if(NOT DEFINED libs_to_build OR ("wifi" IN_LIST libs_to_build AND "csma" IN_LIST libs_to_build))
  target_link_libraries(slicing-test-device PRIVATE ${libwifi} ${libcsma})
else()
  set_source_files_properties(device/composition-test.cc PROPERTIES HEADER_FILE_ONLY ON)
endif()

if(NOT DEFINED libs_to_build OR "config-store" IN_LIST libs_to_build)
  target_link_libraries(slicing-test-device PRIVATE ${libconfig-store})
else()
  set_source_files_properties(device/config-store-test.cc PROPERTIES HEADER_FILE_ONLY ON)
endif()

if(TARGET slicing-sim)
  add_dependencies(slicing-test-scenario slicing-sim)
  target_compile_definitions(slicing-test-scenario PRIVATE SLICING_SIM="$<TARGET_FILE:slicing-sim>")
else()
  # An ns-3 tree that builds no examples has no program to test.
  set_source_files_properties(scenario/program-test.cc PROPERTIES HEADER_FILE_ONLY ON)
endif()

# These tests call LibTorch themselves, as the reference.
if(TARGET slicing-test-learn)
  target_link_libraries(slicing-test-learn PRIVATE slicing-torch)
  target_compile_options(slicing-test-learn PRIVATE -O0)
endif()

target_compile_definitions(slicing-test-scenario PRIVATE
                           SLICING_RELEASED="${CMAKE_CURRENT_SOURCE_DIR}/released")

# Each example must run to its last table, and succeed. CTest would check only one of the two.
set(examples tutorial own-agent own-scheduler multi-cell flow-analysis city-block own-network)
set(outputs "video +downlink" "own agent: 1" "Mlwdf +[1-9]"
            "car is in cell 2.*driving +uplink" "downloads downlink"
            "3 handovers, each with an interruption of 40 ms.*delay of xr is 4[0-9] ms"
            "loaded and frozen: .* in 0% of")
foreach(example output IN ZIP_LISTS examples outputs)
  if(TARGET slicing-${example})
    add_test(NAME example.${example}
             COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:slicing-${example}> "-DOUTPUT=${output}"
                     -P ${CMAKE_CURRENT_SOURCE_DIR}/run-example.cmake)
  endif()
endforeach()
