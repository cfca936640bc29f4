/* Impressing a plane wave on the faces through which it enters. */
#ifndef TW_PHYSICS_ENTRY_H
#define TW_PHYSICS_ENTRY_H

#include "physics/face_rule.h"
#include "physics/sources.h"

/* A side at which the domain is open: on the PML's inner faces, or on an absorbing wall. */
typedef struct {
  int64_t side;
  bool in_pml;
  double normal[3]; /* out of the domain */
} tw_opening;

typedef struct {
  const tw_binding *binding;
  tw_context *context;
  const tw_case_source *source;
  tw_plane_wave *wave;
  tw_face_rule rule;
  tw_opening *openings;
  int64_t count;
  double earliest, spacing; /* of direction . x on the openings, and of the signals along the direction */
} tw_illumination;

/* Sets the drive's faces from the openings, and adds their signals. Collective. */
tw_status tw_drive_entries(tw_illumination *job);

#endif
