/* Few elements lie near the planes, so every rank gathers them all and cuts them alike. Each then keeps the parts of
 * its own elements. */
#include "base/comm.h"
#include "mesh/assemble.h"
#include "mesh/curved.h"
#include "mesh/extent.h"
#include "mesh/geometry.h"
#include "mesh/map.h"
#include "mesh/numbering.h"
#include "mesh/patch.h"

#include <string.h>

static const double flatness = 1e-6; /* of an element's longest edge */

typedef struct {
  tw_pool pool;
  tw_mesh *mesh;
  const tw_cut_request *cut;
  tw_map loose;    /* the keys of the vertices that have all their elements in the patch */
  tw_map in_patch; /* from a key to the patch's vertex */
  tw_patch patch;
} cutter;

/* An element on its way to the patch, with keys in place of vertices. */
typedef struct {
  tw_patch_cell cell;
  double at[4][3];
} sent_cell;

static int64_t key_of(const tw_mesh *mesh, int64_t element, int corner) {
  return mesh->key[mesh->corner[element][corner]];
}

static bool is_crossed(const cutter *self, int64_t element) {
  const tw_mesh *mesh = self->mesh;
  if (!self->cut->within[mesh->region_label[element]]) return false;
  tw_extent extent = tw_empty_extent();
  for (int i = 0; i <= mesh->dimension; i++) tw_extend(&extent, mesh->position[mesh->corner[element][i]]);
  const double slack = flatness * tw_element_longest_edge(mesh, element);
  for (const tw_plane *plane = self->cut->plane; plane < self->cut->plane + self->cut->plane_count; plane++)
    if (extent.min[plane->axis] + slack < plane->level && plane->level < extent.max[plane->axis] - slack) return true;
  return false;
}

static tw_status find_loose_vertices(cutter *self, bool *any) {
  const tw_mesh *mesh = self->mesh;
  int64_t *keys = NULL, count = 0, capacity = 0;
  for (int64_t element = 0; element < mesh->element_count; element++) {
    if (!is_crossed(self, element)) continue;
    TW_RESERVE(&self->pool, keys, capacity, count + 4);
    for (int i = 0; i <= mesh->dimension; i++) keys[count++] = key_of(mesh, element, i);
  }
  tw_parcel all;
  TW_TRY(tw_all_gather(&self->pool, keys, count, sizeof *keys, &all));
  *any = all.count;
  return tw_map_add_keys(&self->loose, all.items, all.count);
}

static bool belongs_to_patch(const cutter *self, int64_t element) {
  for (int i = 0; i <= self->mesh->dimension; i++)
    if (tw_map_get(&self->loose, key_of(self->mesh, element, i)) >= 0) return true;
  return false;
}

static sent_cell pack_element(const cutter *self, int64_t element) {
  const tw_mesh *mesh = self->mesh;
  sent_cell sent = {.cell = {.parent = mesh->origin[element],
                             .region_label = mesh->region_label[element],
                             .curved = tw_element_is_curved(mesh, element),
                             .outsider = !self->cut->within[mesh->region_label[element]]}};
  for (int i = 0; i <= mesh->dimension; i++) {
    sent.cell.vertex[i] = key_of(mesh, element, i);
    sent.cell.face_label[i] = mesh->face_label[element][i];
    memcpy(sent.at[i], mesh->position[mesh->corner[element][i]], sizeof *sent.at);
  }
  return sent;
}

static tw_status unpack_element(cutter *self, sent_cell sent) {
  for (int i = 0; i <= self->mesh->dimension; i++) {
    const int64_t key = sent.cell.vertex[i];
    if ((sent.cell.vertex[i] = tw_map_get(&self->in_patch, key)) >= 0) continue;
    sent.cell.vertex[i] = self->patch.vertex_count;
    TW_TRY(tw_map_set(&self->in_patch, key, self->patch.vertex_count));
    TW_TRY(tw_patch_add_vertex(&self->patch,
                               (tw_patch_vertex){.at = {sent.at[i][0], sent.at[i][1], sent.at[i][2]},
                                                 .key = key,
                                                 .lock = tw_map_get(&self->loose, key) < 0 ? TW_PINNED : 0}));
  }
  return tw_patch_add_cell(&self->patch, sent.cell);
}

static tw_status gather_patch(cutter *self) {
  const tw_mesh *mesh = self->mesh;
  sent_cell *own = NULL;
  int64_t count = 0, capacity = 0, least = 0;
  for (int64_t element = 0; element < mesh->element_count; element++) {
    if (!belongs_to_patch(self, element)) continue;
    TW_RESERVE(&self->pool, own, capacity, count + 1);
    own[count++] = pack_element(self, element);
  }
  for (int64_t vertex = 0; vertex < mesh->vertex_count; vertex++)
    if (-tw_key_master(mesh->key[vertex]) < least) least = -tw_key_master(mesh->key[vertex]);
  TW_TRY(tw_min(self->pool.context, &least, 1));
  if (-least > TW_MAX_NUMBER / 2)
    return TW_FAIL(self->pool.context, TW_BAD_INPUT, "%s: no node numbers are left to cut the PML; number them from 1",
                   mesh->name);
  tw_parcel all;
  TW_TRY(tw_all_gather(&self->pool, own, count, sizeof *own, &all));
  self->patch = (tw_patch){.pool = &self->pool, .dimension = mesh->dimension, .next_number = 1 - least};
  for (int64_t i = 0; i < all.count; i++) TW_TRY(unpack_element(self, ((const sent_cell *)all.items)[i]));
  return TW_OK;
}

/* ---- Putting the patch back ---- */

/* A new element is a cell of the patch, or an old element. Either way the key is the old element. */
enum { KEPT = -1 };

static tw_status list_elements(cutter *self, tw_keyed **list, int64_t *count) {
  const tw_mesh *mesh = self->mesh;
  TW_NEW(&self->pool, *list, mesh->element_count + self->patch.cell_count);
  *count = 0;
  for (int64_t element = 0; element < mesh->element_count; element++)
    if (!belongs_to_patch(self, element)) (*list)[(*count)++] = (tw_keyed){element, KEPT};
  for (int64_t cell = 0; cell < self->patch.cell_count; cell++) {
    const int64_t element = self->patch.cell[cell].parent - mesh->first_element;
    if (self->patch.cell[cell].orientation && element >= 0 && element < mesh->element_count)
      (*list)[(*count)++] = (tw_keyed){element, cell};
  }
  return tw_sort(self->pool.context, *list, *count);
}

/* The corners come numbered as the old mesh's vertices, then the patch's. Those that are both count as the patch's. */
static tw_status place_vertices(cutter *self, const tw_mesh *old) {
  tw_mesh *mesh = self->mesh;
  tw_numbered_node *used;
  TW_TRY(tw_number_vertices(&self->pool, mesh, old->vertex_count + self->patch.vertex_count, &used));
  TW_NEW(&mesh->pool, mesh->key, mesh->vertex_count);
  TW_NEW(&mesh->pool, mesh->position, mesh->vertex_count);
  for (int64_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
    const int64_t number = used[vertex].number, in_patch = number - old->vertex_count;
    mesh->key[vertex] = in_patch < 0 ? old->key[number] : self->patch.vertex[in_patch].key;
    memcpy(mesh->position[vertex], in_patch < 0 ? old->position[number] : self->patch.vertex[in_patch].at,
           sizeof *mesh->position);
  }
  return TW_OK;
}

static tw_status place_elements(cutter *self, const tw_mesh *old, const tw_keyed *list) {
  tw_mesh *mesh = self->mesh;
  TW_NEW(&mesh->pool, mesh->origin, mesh->element_count);
  TW_NEW(&mesh->pool, mesh->element_number, mesh->element_count);
  TW_NEW(&mesh->pool, mesh->region_label, mesh->element_count);
  TW_NEW(&mesh->pool, mesh->corner, mesh->element_count);
  TW_NEW(&mesh->pool, mesh->face_label, mesh->element_count);
  TW_NEW(&mesh->pool, mesh->neighbour, mesh->element_count);
  for (int64_t element = 0; element < mesh->element_count; element++) {
    const uint64_t parent = list[element].key;
    const tw_patch_cell *cell = list[element].value == KEPT ? NULL : &self->patch.cell[list[element].value];
    mesh->origin[element] = mesh->first_element + element;
    mesh->element_number[element] = old->element_number[parent];
    mesh->region_label[element] = old->region_label[parent];
    memcpy(mesh->face_label[element], cell ? cell->face_label : old->face_label[parent], sizeof *mesh->face_label);
    for (int i = 0; i <= mesh->dimension; i++) {
      const int64_t in_patch = cell ? cell->vertex[i] : tw_map_get(&self->in_patch, key_of(old, (int64_t)parent, i));
      mesh->corner[element][i] = in_patch < 0 ? old->corner[parent][i] : old->vertex_count + in_patch;
    }
  }
  return place_vertices(self, old);
}

static tw_status place_nodes(cutter *self, const tw_mesh *old, const tw_keyed *list) {
  tw_mesh *mesh = self->mesh;
  const int order = mesh->geometric_order, count = tw_coefficient_count(mesh->dimension, order);
  TW_NEW(&mesh->pool, mesh->node, mesh->element_count * count);
  for (int64_t element = 0; element < mesh->element_count; element++) {
    double(*node)[3] = mesh->node + element * count;
    memcpy(node, old->node + list[element].key * count, count * sizeof *node);
    if (list[element].value == KEPT || self->patch.cell[list[element].value].curved) continue;
    int weight[4] = {order};
    for (int i = 0; i < count; i++, tw_next_node(mesh->dimension, weight)) {
      double barycentric[4];
      for (int k = 0; k < 4; k++) barycentric[k] = (double)weight[k] / order;
      tw_element_point(mesh, element, barycentric, node[i]);
    }
  }
  return TW_OK;
}

static tw_status rebuild(cutter *self) {
  tw_mesh *mesh = self->mesh;
  const tw_mesh old = *mesh;
  tw_keyed *list;
  int64_t count;
  TW_TRY(list_elements(self, &list, &count));
  mesh->element_count = count;
  TW_TRY(tw_number_elements(mesh));
  TW_TRY(place_elements(self, &old, list));
  if (old.node) TW_TRY(place_nodes(self, &old, list));
  void *const spent[] = {old.origin,    old.element_number, old.region_label, old.corner, old.face_label,
                         old.neighbour, old.position,       old.key,          old.node};
  for (size_t i = 0; i < sizeof spent / sizeof *spent; i++) tw_pool_release(&mesh->pool, spent[i]);
  tw_sort_corners(mesh);
  TW_TRY(tw_pair_faces(mesh, NULL));
  return tw_mesh_join_sides(mesh, self->cut->periodic);
}

static tw_status recount(tw_context *context, tw_groups *groups, int64_t *of_label) {
  TW_TRY(tw_sum(context, of_label, groups->label_count));
  for (int g = 0; g < groups->group_count; g++) groups->group[g].count = groups->group[g].joined;
  for (int label = 0; label < groups->label_count; label++)
    for (int at = groups->label_start[label]; at < groups->label_start[label + 1]; at++)
      groups->group[groups->member[at]].count += of_label[label];
  return TW_OK;
}

/* An inner face is counted from its later side. */
static tw_status recount_groups(cutter *self) {
  tw_mesh *mesh = self->mesh;
  int64_t *elements, *faces;
  TW_NEW(&self->pool, elements, mesh->regions.label_count);
  TW_NEW(&self->pool, faces, mesh->face_groups.label_count);
  for (int64_t element = 0; element < mesh->element_count; element++) {
    elements[mesh->region_label[element]]++;
    for (int face = 0; face <= mesh->dimension; face++)
      faces[mesh->face_label[element][face]] += mesh->neighbour[element][face] < 4 * mesh->origin[element];
  }
  TW_TRY(recount(self->pool.context, &mesh->regions, elements));
  return recount(self->pool.context, &mesh->face_groups, faces);
}

static tw_status cut_mesh(cutter *self) {
  tw_patch *patch = &self->patch;
  bool needed;
  TW_TRY(find_loose_vertices(self, &needed));
  if (!needed) return TW_OK;
  TW_TRY(gather_patch(self));
  tw_patch_settle(patch, self->cut->periodic);
  self->mesh->total.vertices -= patch->vertex_count;
  for (int i = 0; i < self->cut->plane_count; i++) TW_TRY(tw_patch_cut(patch, &self->cut->plane[i]));
  for (int64_t vertex = 0; vertex < patch->vertex_count; vertex++)
    self->mesh->total.vertices += patch->vertex[vertex].count > 0;
  TW_TRY(rebuild(self));
  return recount_groups(self);
}

tw_status tw_mesh_cut(tw_mesh *mesh, const tw_cut_request *cut) {
  cutter self = {.pool = {.context = mesh->pool.context}, .mesh = mesh, .cut = cut};
  self.loose.pool = self.in_patch.pool = &self.pool;
  const tw_status status = cut_mesh(&self);
  tw_pool_free(&self.pool);
  return tw_agree(mesh->pool.context, status);
}
