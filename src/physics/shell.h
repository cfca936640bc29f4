/* The shape of the PML's shell, as the mesh has it. Sides are numbered 2 axis + end. */
#ifndef TW_PHYSICS_SHELL_H
#define TW_PHYSICS_SHELL_H

#include "physics/pml.h"

/* An element that reaches less than this share of its size beyond a plane only grazes it, as tw_mesh_cut may leave it.
 */
#define TW_GRAZING 0.02

/* Sets `holds`, which the pool owns, and the planes. Refuses a region that is no shell. Collective. */
tw_status tw_find_shell(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, tw_pml *pml);

static inline double tw_outward(int end) { return end ? 1 : -1; }

static inline bool tw_has_layer(const tw_pml *pml, int end, int axis) {
  return pml->outer[end][axis] != pml->inner[end][axis];
}

/* Thicknesses and depths leave out the gap. */
static inline double tw_layer_start(const tw_pml *pml, int end, int axis) {
  return pml->inner[end][axis] + tw_outward(end) * pml->gap[end][axis];
}

static inline double tw_layer_thickness(const tw_pml *pml, int end, int axis) {
  return fabs(pml->outer[end][axis] - tw_layer_start(pml, end, axis));
}

static inline const double *tw_corner_at(const tw_mesh *mesh, int64_t element, int corner) {
  return mesh->position[mesh->corner[element][corner]];
}

static inline double tw_layer_depth(const tw_pml *pml, int end, int axis, const double point[3]) {
  return tw_outward(end) * (point[axis] - tw_layer_start(pml, end, axis));
}

/* How far an element's corner may be from a plane that it lies on. */
double tw_plane_slack(const tw_mesh *mesh, int64_t element);
/* The least and greatest depth of an element's corners in one side. */
void tw_find_depths(const tw_pml *pml, const tw_mesh *mesh, int64_t element, int end, int axis, double range[2]);
bool tw_is_in_back_half(const tw_pml *pml, const tw_mesh *mesh, int64_t element, int end, int axis);
/* Whether it reaches into more than one side. */
bool tw_is_in_corner(const tw_pml *pml, const tw_mesh *mesh, int64_t element);

/* The greatest of each measure over the elements of a side. */
typedef struct {
  double depth, edge; /* an element's extent across the side, and its longest edge */
  double straddle;    /* how far it reaches to both sides of the middle, over its longest edge */
} tw_grain;

/* Collective. */
tw_status tw_measure_grain(tw_context *context, const tw_mesh *mesh, const tw_pml *pml, int side, tw_grain *found);

/* Half the width of what a shell surrounds; where the opposite end has no layer, it may be a mirror. It is infinite for
 * a guide or a cell, which has no corners. */
double tw_clearance(const tw_pml *pml, int end, int axis);
/* Without a band, it is one that the side resolves. */
double tw_middle_frequency(const tw_case *problem, const tw_grain *side);
/* How deep a side must stay idle, to keep its distance from the dipoles. */
double tw_gap_for_dipoles(const tw_case *problem, const tw_pml *pml, int end, int axis);

#endif
