pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(MUPARSER REQUIRED IMPORTED_TARGET muparser)

tw_add_part(case
  SOURCES agreement.c case.c dimension.c document.c expression.c formula.c identity.c index.c keys.c node.c
          reader.c rules.c settings.c syntax.c units.c values.c
  USES base
  LIBRARIES PkgConfig::YAML PkgConfig::MUPARSER)
