/* Filling a case from its tree, by walking the key table. */
#ifndef TW_CASE_READER_H
#define TW_CASE_READER_H

#include "case/node.h"

/* Nothing in the case points into the tree afterwards. */
tw_status tw_read_case(tw_pool *scratch, const tw_node *root, tw_case *problem);

#endif
