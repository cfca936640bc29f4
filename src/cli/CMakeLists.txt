add_executable(tetwave arguments.c bench.c check.c console.c invocation.c line.c main.c print.c relax.c run.c)
# The command sees the public header alone: LINK_ONLY keeps the library's own include folders out.
target_include_directories(tetwave PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(tetwave PRIVATE $<LINK_ONLY:tw_simulation> $<LINK_ONLY:tw_line> PkgConfig::JANSSON m)
set_target_properties(tetwave PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
