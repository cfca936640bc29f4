/* A point current, spread into a cloud that the mesh resolves. All is in the light units of filter.h.
 *
 * By reciprocity, a cloud radiates as the point does if it gives the same value to every field that is smooth around
 * it. So it is a bump times the polynomial that makes this so for a basis of such fields, which holds just as well
 * where a wall or an interface cuts the bump off. In a plain dielectric the basis solves the wave equation. That allows
 * a smoother cloud, which follows frequency: it has a shape for each of the pulse's even derivatives. */
#ifndef TW_PHYSICS_CLOUD_H
#define TW_PHYSICS_CLOUD_H

#include "basis/points.h"
#include "mesh/curved.h"
#include "physics/vicinity.h"

enum { TW_MAX_CLOUD_SHAPES = 4, TW_MAX_CLOUD_TERMS = 56 };

/* The greatest radius times wave number, which keeps clear of the zero in a cloud's spectrum. A cloud that does not
 * follow frequency is right up to half of it. */
#define TW_MOST_CLOUD_PHASE 5.0

/* What all clouds share. The pool that made it owns the arrays. */
typedef struct {
  const tw_mesh *mesh;
  int coefficients, degree;
  tw_points points;
  tw_node_shapes *shapes; /* at each point */
  double *projection;     /* [point][coefficient] */
} tw_cloud_rule;

tw_status tw_make_cloud_rule(tw_pool *pool, const tw_mesh *mesh, int order, tw_cloud_rule *rule);

typedef struct {
  double radius;
  double speed; /* of the medium; 0 if that is not a plain dielectric */
  int shape_count;
  double polynomial[TW_MAX_CLOUD_SHAPES][TW_MAX_CLOUD_TERMS];
} tw_cloud;

/* Given the radius and the speed, finds the rest for a unit current in a band. Collective. */
tw_status tw_fit_cloud(tw_context *context, const tw_cloud_rule *rule, const tw_vicinity *vicinity, double least,
                       double most, tw_cloud *cloud);
/* Adds the cloud, times a vector, to a member's current[shape][x, y, z][coefficient], which is as in drive.h. */
void tw_add_cloud(const tw_cloud_rule *rule, const tw_cloud *cloud, const tw_vicinity_member *member,
                  const double moment[3], double *current);

#endif
