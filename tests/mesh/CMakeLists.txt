add_library(mesh_fixture OBJECT damage.c fixture.c)
target_include_directories(mesh_fixture PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(mesh_fixture PRIVATE tw_mesh PkgConfig::CMOCKA)

# Gmsh saves the samples beside their geometry, in the folder where the tests run.
foreach(geometry slab.geo samples.geo)
  configure_file(${geometry} ${geometry} COPYONLY)
endforeach()
add_test(NAME mesh_samples COMMAND gmsh samples.geo -v 2 -parse_and_exit)
set_tests_properties(mesh_samples PROPERTIES FIXTURES_SETUP mesh_samples)

foreach(topic box curved cut faults formats fuzz manifest periodic ranks)
  tw_add_test(mesh_${topic} SOURCES $<TARGET_OBJECTS:mesh_fixture> USES mesh)
endforeach()
set_tests_properties(mesh_formats mesh_fuzz mesh_ranks PROPERTIES FIXTURES_REQUIRED mesh_samples)
tw_add_rank_tests(mesh_ranks RANKS 2 3 7 FIXTURES mesh_samples)
tw_add_rank_tests(mesh_cut RANKS 3)

add_test(NAME mesh_fuzz_long COMMAND test_mesh_fuzz 20000)
set_tests_properties(mesh_fuzz_long PROPERTIES FIXTURES_REQUIRED mesh_samples LABELS slow)
