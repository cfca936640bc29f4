/* The sections of a Gambit neutral file that define groups. Each function reads a section's body. */
#ifndef TW_MESH_GAMBIT_H
#define TW_MESH_GAMBIT_H

#include "mesh/scanner.h"

static inline int64_t tw_gambit_number(tw_scanner *scanner, const char *what) {
  return tw_scan_integer(scanner, TW_AS_TEXT, 0, TW_MAX_NUMBER, what);
}

tw_status tw_gambit_group(tw_scanner *scanner, tw_slice *slice);
/* The file gives a boundary set no number, so the caller does. */
tw_status tw_gambit_boundary_set(tw_scanner *scanner, tw_slice *slice, int32_t number);

#endif
