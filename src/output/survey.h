/* Facts about a whole mesh, the same on every rank. */
#ifndef TW_OUTPUT_SURVEY_H
#define TW_OUTPUT_SURVEY_H

#include "mesh/mesh.h"

typedef struct {
  int64_t number;             /* as in the file */
  double centre[3], inradius; /* the centre lies inside a curved element too */
} tw_element_facts;

typedef struct {
  double min[3], max[3], volume;
  tw_element_facts smallest;
} tw_survey;

/* Collective. */
tw_status tw_survey_mesh(tw_context *context, const tw_mesh *mesh, tw_survey *survey);
/* Each rank names one of its elements, or -1. All learn of the one that comes first in the file. Collective. */
tw_status tw_survey_element(tw_context *context, const tw_mesh *mesh, int64_t element, tw_element_facts *facts);

/* "(0.5, 1)" or "(0.5, 1, 0)", for messages. */
typedef struct {
  char text[64];
} tw_coordinates;
tw_coordinates tw_point_text(int dimension, const double point[3]);

#endif
