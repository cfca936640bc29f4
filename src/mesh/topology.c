#include "mesh/assemble.h"

#include "base/comm.h"
#include "mesh/geometry.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Corner i becomes corner rank[i]. */
static void permute_nodes(tw_mesh *mesh, int64_t element, const int rank[4], int (*weights)[4], int count) {
  double(*node)[3] = mesh->node + element * count, old[TW_MAX_NODES][3];
  memcpy(old, node, count * sizeof *node);
  for (int n = 0; n < count; n++) {
    int weight[4] = {0};
    for (int i = 0; i < 4; i++) weight[rank[i]] = weights[n][i];
    memcpy(node[tw_coefficient_index(mesh->dimension, weight)], old[n], sizeof *node);
  }
}

void tw_sort_corners(tw_mesh *mesh) {
  const int node_count = tw_coefficient_count(mesh->dimension, mesh->geometric_order);
  int weights[TW_MAX_NODES][4];
  for (int n = 0; n < node_count; n++) tw_exponents(mesh->dimension, mesh->geometric_order, n, weights[n]);
  for (int64_t element = 0; element < mesh->element_count; element++) {
    int64_t corner[4], key[4];
    int32_t label[4];
    int rank[4] = {0};
    memcpy(corner, mesh->corner[element], sizeof corner);
    memcpy(label, mesh->face_label[element], sizeof label);
    for (int i = 0; i < 4; i++) key[i] = i <= mesh->dimension ? mesh->key[corner[i]] : INT64_MAX;
    for (int i = 1; i < 4; i++)
      for (int j = 0; j < i; j++) {
        rank[i] += key[j] <= key[i];
        rank[j] += key[j] > key[i];
      }
    for (int i = 0; i < 4; i++) {
      mesh->corner[element][rank[i]] = corner[i];
      mesh->face_label[element][rank[i]] = label[i];
    }
    if (mesh->node) permute_nodes(mesh, element, rank, weights, node_count);
  }
}

/* The items to match are four sides for each element, then the file's cells for faces. */
typedef struct {
  tw_mesh *mesh;
  tw_corner_view faces;
  int8_t *orientation; /* of each element */
  int64_t stray_count; /* of faces in groups that belong to no element */
} pairing;

static int64_t side_count(const tw_mesh *mesh) { return (mesh->dimension + 1) * mesh->element_count; }

static int64_t element_of(const tw_mesh *mesh, int64_t item) { return mesh->dimension == 3 ? item / 4 : item / 3; }

static void prefetch_face(const void *user, int64_t item) {
  const pairing *self = user;
  if (item >= side_count(self->mesh)) return;
  const int64_t element = element_of(self->mesh, item);
  __builtin_prefetch(&self->mesh->corner[element][0]);
  __builtin_prefetch(&self->mesh->corner[element][3]);
  __builtin_prefetch(&self->orientation[element]);
}

/* A shift that all corners have is dropped, so that a face has the keys of its periodic image. The element lies to one
 * side of its sorted face or the other as its orientation and the face's parity say. */
static void claim_face(const void *user, int64_t item, tw_claim *claim) {
  const pairing *self = user;
  const tw_mesh *mesh = self->mesh;
  if (item >= side_count(mesh)) {
    tw_claim_cell(&self->faces, item - side_count(mesh), claim);
    return;
  }
  const int64_t element = element_of(mesh, item), *corner = mesh->corner[element];
  const int face = (int)(item - element * (mesh->dimension + 1));
  const int64_t first = mesh->key[corner[tw_face_corner(face, 0)]], second = mesh->key[corner[tw_face_corner(face, 1)]];
  const int64_t last = mesh->key[corner[tw_face_corner(face, mesh->dimension - 1)]];
  const int64_t shift = first & second & last & TW_SHIFT_MASK;
  *claim = (tw_claim){.key = {first - shift, second - shift, mesh->dimension == 3 ? last - shift : 0},
                      .side = 4 * (mesh->first_element + element) + face,
                      .facing = (int8_t)(self->orientation[element] * (1 - face % 2 * 2))};
}

static tw_status refuse_face(const tw_mesh *mesh, int64_t element, const tw_claim *answer) {
  char face[80];
  int length = snprintf(face, sizeof face, "%s", mesh->dimension == 3 ? "face" : "edge");
  for (int i = 0; i < mesh->dimension; i++)
    length += snprintf(face + length, sizeof face - length, " %" PRId64, tw_key_master(answer->key[i]));
  if (answer->sides > 2)
    return TW_FAIL(mesh->pool.context, TW_BAD_INPUT,
                   "%s: at least three elements share the %s, among them %s. Remove the parts that overlap, and mesh "
                   "again",
                   mesh->name, face, tw_element_place(mesh, element).text);
  return TW_FAIL(mesh->pool.context, TW_BAD_INPUT,
                 "%s: the mesh is folded: %s lies on the same side of the %s as its neighbour. Mesh again, with "
                 "smaller elements there",
                 mesh->name, tw_element_place(mesh, element).text, face);
}

static tw_status take_face(void *user, int64_t item, const tw_claim *answer) {
  pairing *self = user;
  tw_mesh *mesh = self->mesh;
  if (item >= side_count(mesh)) {
    self->stray_count += answer->first && answer->label;
    return TW_OK;
  }
  const int64_t element = element_of(mesh, item), face = item - element * (mesh->dimension + 1);
  if (answer->sides > 2 || (answer->sides == 2 && answer->facing)) return refuse_face(mesh, element, answer);
  mesh->neighbour[element][face] = answer->side;
  mesh->boundary_face_count += answer->sides == 1;
  if (answer->label) mesh->face_label[element][face] = answer->label;
  return TW_OK;
}

tw_status tw_pair_faces(tw_mesh *mesh, tw_slice *slice) {
  tw_context *context = mesh->pool.context;
  pairing self = {.mesh = mesh};
  tw_claimant claimant = {&self, side_count(mesh), prefetch_face, claim_face, take_face, NULL};
  if (slice) {
    self.faces = tw_view_corners(slice, mesh->dimension - 1);
    claimant.count += self.faces.cells->count;
    claimant.labels = &self.faces.cells->labels;
  }
  TW_NEW(&mesh->pool, self.orientation, mesh->element_count);
  for (int64_t element = 0; element < mesh->element_count; element++) {
    double edges[3][3];
    tw_element_edges(mesh, element, edges);
    self.orientation[element] = tw_determinant(edges) > 0 ? 1 : -1;
    if (mesh->dimension == 2) mesh->neighbour[element][3] = TW_NO_NEIGHBOUR;
  }
  mesh->boundary_face_count = 0;
  TW_TRY(tw_match(context, &claimant));
  tw_pool_release(&mesh->pool, self.orientation);

  mesh->total.boundary_faces = mesh->boundary_face_count;
  TW_TRY(tw_sum(context, &mesh->total.boundary_faces, 1));
  TW_TRY(tw_sum(context, &self.stray_count, 1));
  if (self.stray_count)
    tw_warn(context,
            "%s: %" PRId64 " tagged %s of no element, and are ignored. If they are meant as walls, make them part of "
            "what is meshed (in Gmsh, with BooleanFragments or by embedding)",
            mesh->name, self.stray_count, mesh->dimension == 3 ? "triangles are faces" : "lines are edges");
  return TW_OK;
}
