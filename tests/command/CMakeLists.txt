tw_add_test(library)
target_link_libraries(test_library PRIVATE tetwave_shared m)
tw_provide_turkish(library)

tw_add_test(arrays USES simulation)
tw_add_rank_tests(arrays RANKS 3)

add_executable(example_frequency ${PROJECT_SOURCE_DIR}/examples/library/frequency.c)
target_link_libraries(example_frequency PRIVATE tetwave_shared)

# The first python3 on the path need not be the one that has the system's packages.
function(tw_has_test_modules result python)
  execute_process(COMMAND ${python} -B -c "import numpy, pytest"
                  RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()
find_program(TETWAVE_PYTHON python3 VALIDATOR tw_has_test_modules DOC "A Python 3 with numpy and pytest")
if(NOT TETWAVE_PYTHON)
  message(WARNING "No python3 has numpy and pytest, so the tests of the command are disabled")
endif()

# The tests in test_TOPIC.py whose marks match an expression of pytest's.
function(tw_add_command_test name topic marks)
  add_test(NAME ${name} COMMAND ${TETWAVE_PYTHON} -B -m pytest -q -rs -p no:cacheprovider -m "${marks}"
                                ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "TETWAVE=$<TARGET_FILE:tetwave>;TETWAVE_SHARED=${TETWAVE_SHARED}"
                       DISABLED $<NOT:$<BOOL:${TETWAVE_PYTHON}>> SKIP_RETURN_CODE 77)
endfunction()

file(GLOB topics CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
list(TRANSFORM topics REPLACE "test_(.*)\\.py" "\\1")
foreach(name ${topics})
  tw_add_command_test(command_${name} ${name} "not slow")
  file(STRINGS test_${name}.py slow_marks REGEX "mark\\.slow")
  if(slow_marks)
    tw_add_command_test(command_${name}_long ${name} slow)
    set_tests_properties(command_${name}_long PROPERTIES LABELS slow)
  endif()
endforeach()
