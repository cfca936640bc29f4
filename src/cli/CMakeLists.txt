set(patterns *.c *.csv *.geo *.py *.txt *.yaml *.yml)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/examples/*/)
file(GLOB examples CONFIGURE_DEPENDS ${patterns})
add_custom_command(OUTPUT examples.c DEPENDS embed_examples.cmake ${examples} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=examples.c "-DFILES=${examples}" -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_examples.cmake)

add_library(tw_cli OBJECT arguments.c bench.c check.c console.c invocation.c line.c main.c new.c print.c relax.c run.c
            schema.c ${CMAKE_CURRENT_BINARY_DIR}/examples.c)
# The command sees the public header alone: LINK_ONLY keeps the library's own include folders out.
target_include_directories(tw_cli PRIVATE ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(tw_cli PUBLIC PkgConfig::JANSSON m)

# The program in the build folder holds the library, so it can be copied by itself. Packages get one that shares it.
add_executable(tetwave)
target_link_libraries(tetwave PRIVATE tw_cli $<LINK_ONLY:tw_simulation> $<LINK_ONLY:tw_line>)
set_target_properties(tetwave PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(tetwave_packaged)
target_link_libraries(tetwave_packaged PRIVATE tw_cli tetwave_shared)
set_target_properties(tetwave_packaged PROPERTIES OUTPUT_NAME tetwave)
