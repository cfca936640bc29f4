pkg_check_modules(LAPACKE REQUIRED IMPORTED_TARGET GLOBAL lapacke)
tw_add_part(basis SOURCES bernstein.c dense.c modes.c operators.c points.c USES base LIBRARIES PkgConfig::LAPACKE)
