/* What happens to a wave at a face. Impedances are relative to vacuum, and dual in a dual problem. */
#ifndef TW_PHYSICS_WALLS_H
#define TW_PHYSICS_WALLS_H

#include "case/case.h"
#include "mesh/mesh.h"
#include "physics/filter.h"

typedef struct {
  bool given, dual;
  tw_wall_kind kind;
  double resistance; /* of TW_RESISTIVE */
  /* Of TW_CONDUCTING, which is any wall whose impedance follows frequency, and loads each side by itself. The filter is
   * passive, and takes H x n to E, with n pointing into the wall. It is the real wall's, in a dual problem too. */
  tw_filter impedance;
} tw_wall;

/* The wall of each face label. The pool owns *walls. Collective. */
tw_status tw_bind_walls(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, tw_wall **walls);

typedef enum {
  TW_FACE_OPEN,   /* each side's leaving wave arrives at the other */
  TW_FACE_CLOSED, /* no wave arrives: the wall is a load on each side */
  TW_FACE_MIXED   /* the face pass makes the arriving waves */
} tw_face_kind;

tw_face_kind tw_kind_of_face(const tw_wall *wall, bool inner);
/* Z / (Z + Z outside), for a face of that kind with the impedance `z` inside and `z_beyond` in the neighbour. */
double tw_face_coupling(const tw_wall *wall, tw_face_kind kind, double z, double z_beyond);
/* For a mixed face: what arrives at side 1 - i is the sum over j of weight[i][j] times what leaves side j. */
void tw_face_weights(const tw_wall *wall, const double z[2], double weight[2][2]);

#endif
