tw_add_part(simulation
  SOURCES benchmark.c check.c checkpoint.c describe.c ending.c fingerprint.c nodal.c pace.c run.c simulation.c summary.c
          turns.c
  USES report output)

# libtetwave.so takes the parts that define public functions whole, and what they need of the others.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(tetwave_shared SHARED $<TARGET_OBJECTS:tw_base> $<TARGET_OBJECTS:tw_mesh> $<TARGET_OBJECTS:tw_case>
            $<TARGET_OBJECTS:tw_simulation> $<TARGET_OBJECTS:tw_relax> $<TARGET_OBJECTS:tw_line>)
target_include_directories(tetwave_shared PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(tetwave_shared PRIVATE tw_simulation tw_line)
target_link_options(tetwave_shared PRIVATE LINKER:--version-script=${exports})
set_target_properties(tetwave_shared PROPERTIES
  OUTPUT_NAME tetwave
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS ${exports}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
