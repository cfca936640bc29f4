pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(MUPARSER REQUIRED IMPORTED_TARGET muparser)
pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET GLOBAL zlib)

tw_add_part(case
  SOURCES agreement.c case.c dimension.c document.c expression.c formula.c identity.c index.c keys.c node.c
          reader.c rules.c schema.c settings.c syntax.c units.c values.c
          measured/cells.c measured/database.c measured/fit.c measured/materials.c measured/rows.c measured/table.c
  USES base
  LIBRARIES PkgConfig::YAML PkgConfig::MUPARSER PkgConfig::LAPACKE PkgConfig::ZLIB)

add_executable(write_reference write_reference.c)
target_link_libraries(write_reference PRIVATE tw_case)
add_custom_target(key_reference COMMAND write_reference > ${PROJECT_SOURCE_DIR}/docs/keys.md)
