#include "physics/vicinity.h"

#include "base/comm.h"
#include "mesh/geometry.h"

#include <math.h>
#include <string.h>

/* A step through a face. Both sides list its corners in one order, so the first one tells a periodic shift. */
typedef struct {
  int64_t side; /* the one that is entered, in the whole mesh */
  double centre[3], corner[3];
} crossing;

typedef struct {
  tw_pool *pool;
  const tw_mesh *mesh;
  int region_label;
  double radius;
  tw_vicinity *vicinity;
  int64_t capacity;
  crossing *crossings;
  int64_t crossing_count, crossing_capacity;
} flood;

static void subtract(const double a[3], const double b[3], double difference[3]) {
  for (int c = 0; c < 3; c++) difference[c] = a[c] - b[c];
}

static double distance_to_edge(const double point[3], const double from[3], const double to[3]) {
  double edge[3], offset[3];
  subtract(to, from, edge);
  subtract(point, from, offset);
  const double along = fmin(fmax(tw_dot(offset, edge) / tw_dot(edge, edge), 0), 1);
  for (int c = 0; c < 3; c++) offset[c] -= along * edge[c];
  return sqrt(tw_dot(offset, offset));
}

static const double *face_corner(const tw_mesh *mesh, int64_t element, int face, int i) {
  return mesh->position[mesh->corner[element][tw_face_corner(face, i % mesh->dimension)]];
}

double tw_distance_to_face(const tw_mesh *mesh, int64_t element, const tw_frame *frame, int face,
                           const double point[3]) {
  const double *inward = frame->gradient[face], squared = tw_dot(inward, inward);
  double at[4], to_edges = INFINITY;
  tw_barycentric(frame, point, at);
  bool over_face = true;
  for (int i = 0; i < mesh->dimension; i++) {
    const int corner = tw_face_corner(face, i);
    over_face &= at[corner] >= at[face] * tw_dot(frame->gradient[corner], inward) / squared;
    to_edges = fmin(to_edges, distance_to_edge(point, face_corner(mesh, element, face, i),
                                               face_corner(mesh, element, face, i + 1)));
  }
  return over_face ? fabs(at[face]) / sqrt(squared) : to_edges;
}

/* The flood moves only away from the point, so it does not turn round the rim of a sheet. */
static tw_status join(flood *f, int64_t element, const double centre[3], bool is_first) {
  const tw_mesh *mesh = f->mesh;
  tw_vicinity *vicinity = f->vicinity;
  TW_RESERVE(f->pool, vicinity->member, f->capacity, vicinity->count + 1);
  vicinity->member[vicinity->count++] = (tw_vicinity_member){element, {centre[0], centre[1], centre[2]}};
  tw_frame frame;
  double at[4];
  tw_element_frame(mesh, element, &frame);
  tw_barycentric(&frame, centre, at);
  for (int face = 0; face <= mesh->dimension; face++) {
    if (mesh->neighbour[element][face] == TW_NO_NEIGHBOUR || (!is_first && at[face] < -1e-3) ||
        tw_distance_to_face(mesh, element, &frame, face, centre) >= f->radius)
      continue;
    TW_RESERVE(f->pool, f->crossings, f->crossing_capacity, f->crossing_count + 1);
    crossing *step = &f->crossings[f->crossing_count++];
    *step = (crossing){.side = mesh->neighbour[element][face]};
    memcpy(step->centre, centre, sizeof step->centre);
    memcpy(step->corner, face_corner(mesh, element, face, 0), sizeof step->corner);
  }
  return TW_OK;
}

static bool has_member(const flood *f, int64_t element, const double centre[3]) {
  for (const tw_vicinity_member *member = f->vicinity->member; member < f->vicinity->member + f->vicinity->count;
       member++) {
    if (member->element != element) continue;
    double apart[3];
    subtract(member->centre, centre, apart);
    if (sqrt(tw_dot(apart, apart)) < 1e-4 * f->radius) return true;
  }
  return false;
}

static tw_status cross(flood *f, const crossing *step) {
  const tw_mesh *mesh = f->mesh;
  const int64_t element = step->side / 4 - mesh->first_element;
  const int face = (int)(step->side % 4);
  if (element < 0 || element >= mesh->element_count) return TW_OK;
  double shift[3], centre[3];
  subtract(step->corner, face_corner(mesh, element, face, 0), shift);
  subtract(step->centre, shift, centre);
  const bool is_periodic = tw_dot(shift, shift) > 0;
  if (mesh->region_label[element] != f->region_label || (mesh->face_label[element][face] && !is_periodic)) return TW_OK;
  return has_member(f, element, centre) ? TW_OK : join(f, element, centre, false);
}

tw_status tw_find_vicinity(tw_pool *pool, const tw_mesh *mesh, int64_t element, int region_label,
                           const double centre[3], double radius, tw_vicinity *vicinity) {
  *vicinity = (tw_vicinity){0};
  flood f = {.pool = pool, .mesh = mesh, .region_label = region_label, .radius = radius, .vicinity = vicinity};
  if (element >= 0) TW_TRY(join(&f, element, centre, true));
  tw_parcel front;
  do {
    TW_TRY(tw_all_gather(pool, f.crossings, f.crossing_count, sizeof *f.crossings, &front));
    f.crossing_count = 0;
    for (int64_t i = 0; i < front.count; i++) TW_TRY(cross(&f, (const crossing *)front.items + i));
  } while (front.count);
  return TW_OK;
}
