pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET GLOBAL libpng)

tw_add_part(base SOURCES comm.c context.c file.c json.c memory.c names.c picture.c pool.c sort.c text_file.c
  LIBRARIES m OpenMP::OpenMP_C PkgConfig::JANSSON PkgConfig::PNG)
set_source_files_properties(context.c PROPERTIES COMPILE_DEFINITIONS TW_VERSION="${PROJECT_VERSION}")

# Ranks need both MPI and PT-Scotch. Scotch is linked statically where it can be, so that the program runs wherever
# there is MPI. Debian keeps the build with 64-bit numbers in folders of its own.
if(NOT DEFINED TETWAVE_MPI OR TETWAVE_MPI)
  find_package(MPI QUIET COMPONENTS C)
  find_path(PTSCOTCH_INCLUDE_DIR ptscotch.h PATH_SUFFIXES scotch-int64 scotch)
  find_library(PTSCOTCH_LIBRARY NAMES libptscotch.a ptscotch PATH_SUFFIXES scotch-int64)
  find_library(SCOTCH_LIBRARY NAMES libscotch.a scotch PATH_SUFFIXES scotch-int64)
  find_library(PTSCOTCH_ERROR_LIBRARY NAMES libptscotcherr.a ptscotcherr PATH_SUFFIXES scotch-int64)
endif()
set(ranks_found OFF)
if(MPI_C_FOUND AND PTSCOTCH_INCLUDE_DIR AND PTSCOTCH_LIBRARY AND SCOTCH_LIBRARY AND PTSCOTCH_ERROR_LIBRARY)
  set(ranks_found ON)
endif()
option(TETWAVE_MPI "Run on many ranks, with MPI and PT-Scotch" ${ranks_found})
message(STATUS "Ranks, with MPI and PT-Scotch: ${TETWAVE_MPI}")

if(TETWAVE_MPI)
  if(NOT ranks_found)
    message(FATAL_ERROR "TETWAVE_MPI needs MPI and PT-Scotch (on Debian, libopenmpi-dev and libptscotch-dev)")
  endif()
  set_target_properties(MPI::MPI_C PROPERTIES IMPORTED_GLOBAL ON)
  target_sources(tw_base PRIVATE comm_mpi.c)
  target_compile_definitions(tw_base PRIVATE TW_MPI)
  target_link_libraries(tw_base PRIVATE MPI::MPI_C)
endif()
