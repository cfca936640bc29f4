# Runs the program test_NAME on each of RANKS ranks, however few cores there are. A failed assertion ends all ranks.
# MPI keeps some memory to the end, which is no leak of ours.
function(tw_add_rank_tests name)
  cmake_parse_arguments(TEST "" "" "RANKS;LABELS;FIXTURES" ${ARGN})
  if(NOT TETWAVE_MPI)
    return()
  endif()
  set(environment TETWAVE_SHARED=${TETWAVE_SHARED} CMOCKA_TEST_ABORT=1 ASAN_OPTIONS=detect_leaks=0
      OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
      PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
  foreach(ranks IN LISTS TEST_RANKS)
    add_test(NAME ${name}_on_${ranks} COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks}
             $<TARGET_FILE:test_${name}>)
    set_tests_properties(${name}_on_${ranks} PROPERTIES ENVIRONMENT "${environment}" LABELS "${TEST_LABELS}"
                         FIXTURES_REQUIRED "${TEST_FIXTURES}" PROCESSORS ${ranks} SKIP_RETURN_CODE 77 TIMEOUT 600)
  endforeach()
endfunction()

tw_add_test(base USES base)

tw_add_test(comm USES base)
tw_add_rank_tests(comm RANKS 2 3 7)
tw_add_test(comm_long USES base LABELS slow)
tw_add_rank_tests(comm_long RANKS 2 LABELS slow)

# Compiled here, comm.c is as in a build without MPI.
tw_add_test(comm_without_mpi SOURCES ${PROJECT_SOURCE_DIR}/src/base/comm.c USES base)

if(TETWAVE_MPI)
  tw_add_test(comm_in_mpi_program USES base)
  target_link_libraries(test_comm_in_mpi_program PRIVATE MPI::MPI_C)
  set_tests_properties(comm_in_mpi_program PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
  tw_add_rank_tests(comm_in_mpi_program RANKS 3)
endif()
