#include "mesh/assemble.h"

#include <string.h>

enum { REPEAT = -1 }; /* in place of an element's number */

static void prefetch_element(const void *user, int64_t cell) {
  const tw_cells *elements = ((const tw_corner_view *)user)->cells;
  __builtin_prefetch(&elements->node[cell * elements->node_count]);
  __builtin_prefetch(&elements->node[(cell + 1) * elements->node_count - 1]);
  __builtin_prefetch(&elements->label[cell]);
}

static void claim_element(const void *user, int64_t cell, tw_claim *claim) { tw_claim_cell(user, cell, claim); }

static tw_status note_repeat(void *user, int64_t cell, const tw_claim *answer) {
  tw_cells *elements = ((tw_corner_view *)user)->cells;
  elements->label[cell] = answer->label;
  if (!answer->first) elements->number[cell] = REPEAT;
  return TW_OK;
}

tw_status tw_merge_repeats(tw_slice *slice) {
  tw_corner_view view = tw_view_corners(slice, tw_slice_dimension(slice));
  tw_cells *elements = view.cells;
  const tw_claimant claimant = {&view,         elements->count, prefetch_element,
                                claim_element, note_repeat,     &elements->labels};
  TW_TRY(tw_match(slice->pool.context, &claimant));
  const int nodes = elements->node_count;
  int64_t kept = 0;
  for (int64_t cell = 0; cell < elements->count; cell++) {
    if (elements->number[cell] == REPEAT) continue;
    if (kept != cell) memcpy(&elements->node[kept * nodes], &elements->node[cell * nodes], nodes * sizeof(int64_t));
    elements->number[kept] = elements->number[cell];
    elements->label[kept++] = elements->label[cell];
  }
  elements->count = kept;
  return TW_OK;
}
