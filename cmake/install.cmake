# What `cmake --install` puts under a prefix, and the Debian package of it. The tree can be moved as a whole.

include(CMakePackageConfigHelpers)

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(tetwave_packaged PROPERTIES INSTALL_RPATH $ORIGIN/${bin_to_lib})
set_target_properties(tetwave_shared PROPERTIES EXPORT_NAME tetwave)
install(TARGETS tetwave_packaged)
install(TARGETS tetwave_shared EXPORT tetwave INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/tetwave.h TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tetwave)
install(EXPORT tetwave NAMESPACE tetwave:: FILE tetwaveConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(tetwaveConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/tetwaveConfigVersion.cmake DESTINATION ${package_folder})

set(summary "Maxwell's equations in time, by the discontinuous Galerkin method")
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/tetwave.pc.in tetwave.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tetwave.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The tetwave authors" CACHE STRING "The Debian package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${summary})
set(CPACK_PACKAGE_DESCRIPTION "The tetwave command, the C library with its header, and the Python package.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "python3 (>= 3.11), python3-numpy (>= 1:1.23)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gmsh, python3-matplotlib")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openmpi-bin, paraview, python3-scipy")
# Without prerm, the byte code that root's Python leaves would outlast the package.
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/cmake/debian/prerm ${PROJECT_SOURCE_DIR}/cmake/debian/triggers)
include(CPack)
