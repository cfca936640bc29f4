/* What the snapshots in time share with those at frequencies. */
#ifndef TW_OUTPUT_FIELDS_H
#define TW_OUTPUT_FIELDS_H

#include "output/kind.h"
#include "output/sweep.h"

extern const char tw_collection_header[], tw_collection_footer[];

char *tw_snapshot_name(const tw_output *output, tw_pool *pool, int64_t index);
/* Writes the file as tw_vtu_write does, and lists it in the collection. Collective. */
tw_status tw_write_snapshot(tw_output *output, const tw_instant *instant, const tw_field_source *phasors);

#endif
