tw_add_part(base SOURCES comm.c context.c file.c memory.c names.c pool.c sort.c LIBRARIES m OpenMP::OpenMP_C)
set_source_files_properties(context.c PROPERTIES COMPILE_DEFINITIONS TW_VERSION="${PROJECT_VERSION}")
