# Names all that the build lacks in one message, which is what a user of pip sees last.

find_package(OpenMP QUIET COMPONENTS C)
find_package(PkgConfig QUIET)
find_path(STB_INCLUDE_DIR stb/stb_image.h)

set(missing "")
if(NOT OpenMP_C_FOUND)
  list(APPEND missing libomp-dev)
endif()
if(NOT STB_INCLUDE_DIR)
  list(APPEND missing libstb-dev)
endif()
if(NOT PKG_CONFIG_FOUND)
  list(APPEND missing pkg-config)
endif()
# Debian's package, and then the names that pkg-config may know it by.
foreach(row "libhdf5-dev;hdf5-serial;hdf5" "libjansson-dev;jansson" "liblapacke-dev;lapacke" "libmuparser-dev;muparser"
            "libpng-dev;libpng" "libyaml-dev;yaml-0.1" "zlib1g-dev;zlib")
  list(POP_FRONT row package)
  pkg_search_module(tw_has_${package} QUIET ${row})
  if(NOT tw_has_${package}_FOUND)
    list(APPEND missing ${package})
  endif()
endforeach()

if(missing)
  list(JOIN missing " " missing)
  message(FATAL_ERROR "tetwave needs system packages that are missing. On Debian or Ubuntu, install them with\n"
                      "  sudo apt-get install ${missing}\n"
                      "and try again. Elsewhere install their equivalents, which docs/install.md lists.")
endif()
