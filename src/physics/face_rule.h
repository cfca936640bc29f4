/* Quadrature on faces, which may be curved, and the tangential fields of drive.h from values at its points. */
#ifndef TW_PHYSICS_FACE_RULE_H
#define TW_PHYSICS_FACE_RULE_H

#include "basis/points.h"
#include "mesh/side.h"

enum { TW_MAX_FACE_POINTS = 121 };

/* The pool that made it owns the arrays. */
typedef struct {
  const tw_mesh *mesh;
  int coefficients;
  tw_points points;
  tw_node_shapes *shapes; /* [face][point] */
  double *projection;     /* [point][coefficient] */
} tw_face_rule;

typedef struct {
  double position[3], a[3], b[3];
  double normal[3], area; /* out of the element, and the point's share */
} tw_face_point;

tw_status tw_make_face_rule(tw_pool *pool, const tw_mesh *mesh, int order, tw_face_rule *rule);
void tw_place_face_points(const tw_face_rule *rule, int64_t side, tw_face_point *points);
/* Adds what a vector at point `index` gives to the two rows of a tangential field. */
void tw_add_tangential(const tw_face_rule *rule, const tw_face_point *points, int index, const double vector[3],
                       double weight, double *rows);

#endif
