/* The cross-section of a guide: a port's faces, whole on every rank. In a 2D problem they are segments, and their edges
 * are points. */
#ifndef TW_PHYSICS_SECTION_H
#define TW_PHYSICS_SECTION_H

#include "physics/port_site.h"

typedef enum { TW_NO_RIM, TW_MAGNETIC_RIM, TW_ELECTRIC_RIM } tw_rim;

/* Edge i is opposite corner i. Neighbours list an edge's corners in the same order. */
typedef struct {
  int64_t own;          /* the index among this rank's sides of the port, or -1 */
  int64_t neighbour[3]; /* 3 * face + edge, where there is no rim */
  tw_rim rim[3];
  const tw_face_point *points; /* of the site's rule */
} tw_section_face;

/* The binding's scratch pool owns the arrays. */
typedef struct {
  int64_t count;
  tw_section_face *face;
  int64_t *order; /* of the faces, which keeps neighbours close */
  double area;
  const tw_medium *medium;
  bool inner; /* it has fields behind it too */
} tw_section;

/* Refuses a port that is not flat, connected, uniformly filled and closed by walls. Of an inner one it takes the sides
 * along which those walls run. Collective. */
tw_status tw_find_section(const tw_port_site *site, tw_section *section);

#endif
