/* The waves at the ports, over all the turns in which one of them is driven, and the S-parameters that follow. */
#ifndef TW_OUTPUT_SPECTRAL_SCATTERING_H
#define TW_OUTPUT_SPECTRAL_SCATTERING_H

#include "base/file.h"
#include "output/scene.h"

/* It outlives the turns. The pool that made it owns the arrays. */
typedef struct tw_scattering {
  double complex *incoming, *outgoing; /* [frequency][driven port][port], in the root of the case's unit of power */
  bool cut_short;
} tw_scattering;

tw_status tw_scattering_create(tw_pool *pool, const tw_case *problem, tw_scattering **scattering);

/* Once all turns are recorded, writes the table into an open file, and the Touchstone file into a folder. For rank 0.
 */
tw_status tw_write_scattering(const tw_scene *scene, const char *name, tw_file *table, const char *folder);
/* NULL if memory is exhausted. */
char *tw_touchstone_name(tw_pool *pool, const tw_case *problem, const char *name);

#endif
