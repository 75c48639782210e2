# What `cmake --install` and CPack give for a stand-alone build. In a tree, ns-3 installs the module.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package ns3-slicing)

if(NOT SKBUILD)
  file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(slicing-sim PROPERTIES INSTALL_RPATH $ORIGIN/${libraries})
  set_target_properties(slicing slicing-sim PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
target_compile_features(slicing INTERFACE cxx_std_17)
target_link_libraries(slicing INTERFACE $<INSTALL_INTERFACE:Boost::headers>)

install(TARGETS slicing EXPORT targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS slicing-sim)
if(TARGET slicing-torch)
  install(TARGETS slicing-torch EXPORT targets)
endif()
install(FILES ${slicing_headers} ${PROJECT_BINARY_DIR}/include/ns3/slicing-module.h
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/ns3)
install(DIRECTORY examples/scenarios DESTINATION ${CMAKE_INSTALL_DATADIR}/${package})
install(FILES examples/slicing-sim.cc DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/${package})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/${package} RENAME copyright)

set(version_file ${PROJECT_BINARY_DIR}/${package}-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMajorVersion)
install(FILES cmake/${package}-config.cmake ${version_file}
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/${package})
install(EXPORT targets NAMESPACE ns3:: FILE ${package}-targets.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/${package})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME ${package})
set(CPACK_PACKAGE_CONTACT "The ns-3 slicing module's contributors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "network slicing for ns-3, with agents that learn")
set(CPACK_PACKAGE_DESCRIPTION "A gNB scheduler whose resources an agent divides among slices each frame:
the library, its headers, and the slicing-sim program with its scenarios.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libns3-dev, libboost-dev")
if(TARGET slicing-learn)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libopenblas0)
endif()
include(CPack)
