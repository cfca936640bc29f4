pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

set(TETWAVE_SHARED "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH
    "Outside meshes and reference results; the tests that need them are skipped without")

# The cmocka program test_NAME, from test_NAME.c and SOURCES. A test that exits with 77 shows as skipped.
function(tw_add_test name)
  cmake_parse_arguments(TEST "" "" "SOURCES;USES;LABELS" ${ARGN})
  list(TRANSFORM TEST_USES PREPEND tw_)
  add_executable(test_${name} test_${name}.c ${TEST_SOURCES})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE ${TEST_USES} PkgConfig::CMOCKA)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS "${TEST_LABELS}"
                       ENVIRONMENT TETWAVE_SHARED=${TETWAVE_SHARED})
endfunction()

foreach(folder base mesh case solver ringdown physics relax command python)
  add_subdirectory(${folder})
endforeach()
