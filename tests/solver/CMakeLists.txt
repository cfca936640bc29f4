# The tests run on the GPU where the environment has TETWAVE_BACKEND=cuda. solver_backends tries it in any case.
add_library(solver_fixture STATIC fixture.c)
target_include_directories(solver_fixture PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(solver_fixture PUBLIC tw_solver PkgConfig::CMOCKA)

foreach(topic accuracy backends errors ranks stability team walls)
  tw_add_test(solver_${topic})
  target_link_libraries(test_solver_${topic} PRIVATE solver_fixture)
endforeach()
tw_add_rank_tests(solver_ranks RANKS 2 3 7)

foreach(shape regular sliver graded)
  add_test(NAME solver_stability_${shape} COMMAND test_solver_stability ${shape})
  set_tests_properties(solver_stability_${shape} PROPERTIES LABELS slow TIMEOUT 3600)
endforeach()

add_executable(scan_steps scan_steps.c)
target_link_libraries(scan_steps PRIVATE solver_fixture)
