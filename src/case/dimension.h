/* Whether a case is for 2D or for 3D. No key says so: its points and its polarization do. */
#ifndef TW_CASE_DIMENSION_H
#define TW_CASE_DIMENSION_H

#include "case/node.h"

/* Fails if something earlier was for the other dimension. `what` names the node in messages, and is a static text. */
tw_status tw_note_dimension(tw_case *problem, const tw_node *node, const char *what, int dimension);

#endif
