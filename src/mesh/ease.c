/* An edge is bent by a vector times the quadratic bubble on it, which keeps the map smooth and neighbours joined. The
 * Jacobian is linear in that vector, so the sum of exp(-steepness x Jacobian) over sample points is convex in it. The
 * edges take turns to minimise that sum. Few elements are cramped, so every rank gathers and treats them all. */
#include "mesh/ease.h"

#include "base/comm.h"
#include "mesh/curved.h"
#include "mesh/geometry.h"
#include "mesh/map.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Jacobians are shares of the straight twin's. */
static const double cramped = 0.3, roomy = 0.45, steepness = 12, longest_stride = 0.15;
enum { SAMPLE_DEGREE = 6, MOST_SAMPLES = 84, SWEEPS = 12, STRIDES = 4 };

typedef struct {
  int64_t origin, key[4];
  int32_t region_label;
  bool fixed[4]; /* of each face */
  double straight_jacobian, least_jacobian;
  double node[TW_MAX_NODES][3];
} cell;

/* An edge of one cell. */
typedef struct {
  int64_t key[2], cell;
  int corner[2];
} spoke;

/* The Jacobian at one point, and its gradient in an edge's vector. */
typedef struct {
  double value, slope[3];
} sample;

typedef struct {
  tw_pool pool;
  tw_mesh *mesh;
  int node_count, sample_count;
  double at[MOST_SAMPLES][4];
  tw_node_shapes shapes[MOST_SAMPLES];
  cell *cells;
  spoke *spokes; /* of the edges that may bend, with each one's together */
  sample *samples;
  int64_t cell_count, spoke_count, sample_capacity;
} easer;

static void place_samples(easer *self) {
  self->sample_count = tw_coefficient_count(self->mesh->dimension, SAMPLE_DEGREE);
  int weight[4] = {SAMPLE_DEGREE};
  for (int i = 0; i < self->sample_count; i++, tw_next_node(self->mesh->dimension, weight)) {
    for (int k = 0; k < 4; k++) self->at[i][k] = (double)weight[k] / SAMPLE_DEGREE;
    tw_find_node_shapes(self->mesh, self->at[i], &self->shapes[i]);
  }
}

static void find_tangents(const easer *self, cell *own, int point, double tangents[3][3]) {
  const tw_mesh alone = {.dimension = self->mesh->dimension, .node = own->node};
  double position[3];
  tw_map_point(&alone, 0, &self->shapes[point], position, tangents);
}

static void take_cell(const easer *self, int64_t element, cell *own) {
  const tw_mesh *mesh = self->mesh;
  double edges[3][3];
  tw_element_edges(mesh, element, edges);
  *own = (cell){.origin = mesh->origin[element],
                .region_label = mesh->region_label[element],
                .straight_jacobian = tw_determinant(edges),
                .least_jacobian = 1};
  for (int i = 0; i <= mesh->dimension; i++) {
    own->key[i] = mesh->key[mesh->corner[element][i]];
    own->fixed[i] = mesh->neighbour[element][i] == TW_NO_NEIGHBOUR || mesh->face_label[element][i];
  }
  memcpy(own->node, mesh->node + element * self->node_count, self->node_count * sizeof *own->node);
  for (int point = 0; point < self->sample_count; point++) {
    find_tangents(self, own, point, edges);
    own->least_jacobian = fmin(own->least_jacobian, tw_determinant(edges) / own->straight_jacobian);
  }
}

static tw_status mark_cramped_vertices(easer *self, tw_map *marked) {
  const tw_mesh *mesh = self->mesh;
  int64_t *keys = NULL, count = 0, capacity = 0;
  for (int64_t element = 0; element < mesh->element_count; element++) {
    if (!tw_element_is_curved(mesh, element)) continue;
    cell own;
    take_cell(self, element, &own);
    if (own.least_jacobian >= cramped) continue;
    TW_RESERVE(&self->pool, keys, capacity, count + 4);
    for (int i = 0; i <= mesh->dimension; i++) keys[count++] = own.key[i];
  }
  tw_parcel all;
  TW_TRY(tw_all_gather(&self->pool, keys, count, sizeof *keys, &all));
  return tw_map_add_keys(marked, all.items, all.count);
}

static bool is_marked(const tw_map *marked, int64_t key) { return tw_map_get(marked, key) >= 0; }

/* These are all the elements around every edge between two marked vertices. */
static tw_status gather_cells(easer *self, const tw_map *marked) {
  const tw_mesh *mesh = self->mesh;
  cell *own = NULL;
  int64_t count = 0, capacity = 0;
  for (int64_t element = 0; element < mesh->element_count; element++) {
    int marks = 0;
    for (int i = 0; i <= mesh->dimension; i++) marks += is_marked(marked, mesh->key[mesh->corner[element][i]]);
    if (marks < 2) continue;
    TW_RESERVE(&self->pool, own, capacity, count + 1);
    take_cell(self, element, &own[count++]);
  }
  tw_parcel all;
  TW_TRY(tw_all_gather(&self->pool, own, count, sizeof *own, &all));
  self->cells = all.items;
  self->cell_count = all.count;
  return TW_OK;
}

static int compare_spokes(const void *one, const void *other) {
  const spoke *a = one, *b = other;
  for (int i = 0; i < 2; i++)
    if (a->key[i] != b->key[i]) return a->key[i] < b->key[i] ? -1 : 1;
  return (a->cell > b->cell) - (a->cell < b->cell);
}

static int count_spokes(const easer *self, int64_t first) {
  int count = 1;
  while (first + count < self->spoke_count &&
         !memcmp(self->spokes[first].key, self->spokes[first + count].key, sizeof self->spokes->key))
    count++;
  return count;
}

static bool may_bend(const easer *self, const spoke *edge, int count) {
  for (int i = 0; i < count; i++) {
    const cell *own = &self->cells[edge[i].cell];
    if (own->region_label != self->cells[edge->cell].region_label) return false;
    for (int face = 0; face < 4; face++)
      if (own->fixed[face] && face != edge[i].corner[0] && face != edge[i].corner[1]) return false;
  }
  return true;
}

static tw_status list_spokes(easer *self, const tw_map *marked) {
  TW_NEW(&self->pool, self->spokes, 6 * self->cell_count);
  for (int64_t at = 0; at < self->cell_count; at++) {
    const int64_t *key = self->cells[at].key;
    for (int j = 1; j <= self->mesh->dimension; j++)
      for (int i = 0; i < j; i++)
        if (is_marked(marked, key[i]) && is_marked(marked, key[j]))
          self->spokes[self->spoke_count++] = (spoke){{key[i], key[j]}, at, {i, j}};
  }
  qsort(self->spokes, (size_t)self->spoke_count, sizeof *self->spokes, compare_spokes);
  int64_t kept = 0;
  for (int64_t first = 0, count; first < self->spoke_count; first += count) {
    count = count_spokes(self, first);
    if (!may_bend(self, self->spokes + first, (int)count)) continue;
    memmove(self->spokes + kept, self->spokes + first, count * sizeof *self->spokes);
    kept += count;
  }
  self->spoke_count = kept;
  return TW_OK;
}

static void take_samples(const easer *self, const spoke *edge, sample *samples) {
  cell *own = &self->cells[edge->cell];
  for (int point = 0; point < self->sample_count; point++) {
    double tangents[3][3], partial[4] = {0};
    find_tangents(self, own, point, tangents);
    for (int i = 0; i < 2; i++) partial[edge->corner[i]] = 4 * self->at[point][edge->corner[1 - i]];
    samples[point] = (sample){.value = tw_determinant(tangents) / own->straight_jacobian};
    for (int i = 0; i < self->mesh->dimension; i++) {
      double normal[3];
      tw_cross(tangents[(i + 1) % 3], tangents[(i + 2) % 3], normal);
      for (int c = 0; c < 3; c++)
        samples[point].slope[c] += (partial[i + 1] - partial[0]) * normal[c] / own->straight_jacobian;
    }
  }
}

/* A step of Newton's method, held back in the directions that matter little. */
static void find_stride(const sample *samples, int count, double stride[3]) {
  double least = INFINITY, pull[3] = {0}, stiffness[3][3] = {{0}};
  for (int i = 0; i < count; i++) least = fmin(least, samples[i].value);
  for (int i = 0; i < count; i++) {
    const double weight = exp(steepness * (least - samples[i].value)), *slope = samples[i].slope;
    for (int c = 0; c < 3; c++) {
      pull[c] += weight * slope[c];
      stiffness[c][c] += 0.1 * steepness * weight * tw_dot(slope, slope);
      for (int k = 0; k < 3; k++) stiffness[c][k] += steepness * weight * slope[c] * slope[k];
    }
  }
  const double scale = 1 / (stiffness[0][0] + stiffness[1][1] + stiffness[2][2]);
  for (int i = 0; i < 9; i++) stiffness[i / 3][i % 3] *= scale;
  for (int c = 0; c < 3; c++) {
    double cofactor[3];
    tw_cross(stiffness[(c + 1) % 3], stiffness[(c + 2) % 3], cofactor);
    stride[c] = scale * tw_dot(cofactor, pull) / tw_determinant(stiffness);
  }
  double change = longest_stride;
  for (int i = 0; i < count; i++) change = fmax(change, fabs(tw_dot(samples[i].slope, stride)));
  for (int c = 0; c < 3; c++) stride[c] = isfinite(scale) ? stride[c] * longest_stride / change : 0;
}

static void bend_cell(const easer *self, const spoke *edge, const double vector[3], const sample *samples) {
  cell *own = &self->cells[edge->cell];
  const int order = self->mesh->geometric_order;
  int weight[4] = {order};
  for (int node = 0; node < self->node_count; node++, tw_next_node(self->mesh->dimension, weight))
    for (int c = 0; c < 3; c++)
      own->node[node][c] += 4.0 * weight[edge->corner[0]] * weight[edge->corner[1]] / (order * order) * vector[c];
  own->least_jacobian = 1;
  for (int i = 0; i < self->sample_count; i++) own->least_jacobian = fmin(own->least_jacobian, samples[i].value);
}

static tw_status bend_edge(easer *self, const spoke *edge, int count) {
  bool needed = false;
  for (int i = 0; i < count; i++) needed |= self->cells[edge[i].cell].least_jacobian < roomy;
  if (!needed) return TW_OK;
  const int64_t each = self->sample_count, total = count * each;
  TW_RESERVE(&self->pool, self->samples, self->sample_capacity, total);
  for (int i = 0; i < count; i++) take_samples(self, &edge[i], self->samples + i * each);
  double vector[3] = {0};
  for (int step = 0; step < STRIDES; step++) {
    double stride[3];
    find_stride(self->samples, (int)total, stride);
    for (int c = 0; c < 3; c++) vector[c] += stride[c];
    for (int64_t i = 0; i < total; i++) self->samples[i].value += tw_dot(self->samples[i].slope, stride);
  }
  for (int i = 0; i < count; i++) bend_cell(self, &edge[i], vector, self->samples + i * each);
  return TW_OK;
}

static tw_status ease(easer *self) {
  tw_mesh *mesh = self->mesh;
  tw_map marked = {.pool = &self->pool};
  place_samples(self);
  TW_TRY(mark_cramped_vertices(self, &marked));
  TW_TRY(gather_cells(self, &marked));
  TW_TRY(list_spokes(self, &marked));
  for (int sweep = 0; sweep < SWEEPS; sweep++)
    for (int64_t first = 0, count; first < self->spoke_count; first += count) {
      count = count_spokes(self, first);
      TW_TRY(bend_edge(self, self->spokes + first, (int)count));
    }
  for (const cell *own = self->cells; own < self->cells + self->cell_count; own++) {
    const int64_t element = own->origin - mesh->first_element;
    if (element >= 0 && element < mesh->element_count)
      memcpy(mesh->node + element * self->node_count, own->node, self->node_count * sizeof *own->node);
  }
  return TW_OK;
}

tw_status tw_ease_elements(tw_mesh *mesh) {
  if (mesh->geometric_order == 1) return TW_OK;
  easer self = {.pool = {.context = mesh->pool.context},
                .mesh = mesh,
                .node_count = tw_coefficient_count(mesh->dimension, mesh->geometric_order)};
  const tw_status status = ease(&self);
  tw_pool_free(&self.pool);
  return tw_agree(mesh->pool.context, status);
}
