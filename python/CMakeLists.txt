# The package loads the library from its own folder. In a wheel that is the file itself, and elsewhere a link to it.

set(library libtetwave.so.${PROJECT_VERSION_MAJOR})
file(GLOB modules CONFIGURE_DEPENDS tetwave/*.py tetwave/py.typed)

if(SKBUILD)
  set_target_properties(tetwave_packaged PROPERTIES INSTALL_RPATH $ORIGIN/..)
  set_property(TARGET tetwave_shared PROPERTY VERSION) # a wheel holds no links, so the file takes its soname
  install(TARGETS tetwave_shared LIBRARY DESTINATION tetwave NAMELINK_SKIP)
  install(TARGETS tetwave_packaged DESTINATION tetwave/bin)
  install(FILES ${modules} DESTINATION tetwave)
  install(FILES _tetwave_command.py DESTINATION .)
  return()
endif()

# This serves PYTHONPATH=build/python.
file(REMOVE_RECURSE ${CMAKE_CURRENT_BINARY_DIR}/tetwave)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/tetwave)
foreach(path ${modules} ${PROJECT_BINARY_DIR}/${library})
  cmake_path(GET path FILENAME name)
  file(RELATIVE_PATH relative ${CMAKE_CURRENT_BINARY_DIR}/tetwave ${path})
  file(CREATE_LINK ${relative} ${CMAKE_CURRENT_BINARY_DIR}/tetwave/${name} SYMBOLIC)
endforeach()

set(TETWAVE_INSTALL_PYTHONDIR lib/python3/dist-packages CACHE STRING "Where the Python package goes, below the prefix")
cmake_path(ABSOLUTE_PATH TETWAVE_INSTALL_PYTHONDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX} OUTPUT_VARIABLE site)
file(RELATIVE_PATH relative ${site}/tetwave ${CMAKE_INSTALL_FULL_LIBDIR}/${library})
file(CREATE_LINK ${relative} ${CMAKE_CURRENT_BINARY_DIR}/${library} SYMBOLIC)
install(FILES ${modules} ${CMAKE_CURRENT_BINARY_DIR}/${library} DESTINATION ${TETWAVE_INSTALL_PYTHONDIR}/tetwave)
