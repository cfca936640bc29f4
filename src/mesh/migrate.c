/* Moving elements between ranks, one array at a time so that little is held twice. */
#include "mesh/partition.h"

#include "mesh/directory.h"
#include "mesh/numbering.h"

#include <string.h>

/* Goes to a rank with a question, and comes back with the answer. */
typedef struct {
  int64_t rank, value;
} query;

typedef struct {
  tw_mesh *mesh;
  tw_route route;  /* with a query for each element that leaves */
  tw_keyed *order; /* the origin of each element to be, and its place among those that arrive */
} migration;

static tw_status order_arrivals(tw_pool *pool, migration *self, const int *rank) {
  const tw_mesh *mesh = self->mesh;
  query *leaving;
  TW_NEW(pool, leaving, mesh->element_count);
  for (int64_t element = 0; element < mesh->element_count; element++)
    leaving[element] = (query){rank[element], mesh->origin[element]};
  TW_TRY(tw_route_out(pool, TW_TO_RANK, leaving, mesh->element_count, sizeof *leaving, &self->route));
  const query *arrived = self->route.arrived.items;
  TW_NEW(pool, self->order, self->route.arrived.count);
  for (int64_t i = 0; i < self->route.arrived.count; i++) self->order[i] = (tw_keyed){arrived[i].value, i};
  return tw_sort(pool->context, self->order, self->route.arrived.count);
}

/* `next` is the mesh under its new numbers. Afterwards each element's query holds its own. */
static tw_status return_numbers(migration *self, const tw_mesh *next) {
  query *arrived = self->route.arrived.items;
  for (int64_t i = 0; i < next->element_count; i++) arrived[self->order[i].value].value = next->first_element + i;
  return tw_route_back(&self->route);
}

static tw_status renumber_face(tw_pool *pool, const migration *self, int face) {
  tw_mesh *mesh = self->mesh;
  const query *renumbered = (const query *)self->route.items;
  query *sides;
  int64_t count = 0;
  TW_NEW(pool, sides, mesh->element_count);
  for (int64_t element = 0; element < mesh->element_count; element++) {
    const int64_t side = mesh->neighbour[element][face];
    if (side != TW_NO_NEIGHBOUR) sides[count++] = (query){tw_element_rank(mesh, side / 4), side};
  }
  tw_route route;
  TW_TRY(tw_route_out(pool, TW_TO_RANK, sides, count, sizeof *sides, &route));
  query *asked = route.arrived.items;
  for (int64_t i = 0; i < route.arrived.count; i++)
    asked[i].value = 4 * renumbered[asked[i].value / 4 - mesh->first_element].value + asked[i].value % 4;
  TW_TRY(tw_route_back(&route));
  for (int64_t element = 0; element < mesh->element_count; element++)
    if (mesh->neighbour[element][face] != TW_NO_NEIGHBOUR) mesh->neighbour[element][face] = sides++->value;
  return TW_OK;
}

static tw_status renumber(migration *self) {
  tw_mesh *mesh = self->mesh;
  tw_mesh next = {.pool = {.context = mesh->pool.context}, .element_count = self->route.arrived.count};
  tw_status status = tw_number_elements(&next);
  if (status == TW_OK) status = return_numbers(self, &next);
  for (int face = 0; face <= mesh->dimension && status == TW_OK; face++) {
    tw_pool scratch = {.context = mesh->pool.context};
    status = renumber_face(&scratch, self, face);
    tw_pool_free(&scratch);
  }
  tw_pool_free(&next.pool);
  TW_TRY(status);
  mesh->element_count = next.element_count;
  return tw_number_elements(mesh);
}

/* `array` is the address of the mesh's pointer to `size` bytes for each element. */
static tw_status move_array(const migration *self, void *array, size_t size) {
  tw_mesh *mesh = self->mesh;
  char *items;
  tw_parcel arrived;
  memcpy(&items, array, sizeof items);
  TW_TRY(tw_route_along(&self->route, items, size, &arrived));
  tw_pool_release(&mesh->pool, items);
  if (!(items = tw_pool_alloc(&mesh->pool, arrived.count, size))) return TW_NO_MEMORY;
  for (int64_t i = 0; i < arrived.count; i++)
    memcpy(items + i * size, (const char *)arrived.items + self->order[i].value * size, size);
  tw_pool_release(self->route.pool, arrived.items);
  memcpy(array, &items, sizeof items);
  return TW_OK;
}

static tw_status move_elements(const migration *self) {
  tw_mesh *mesh = self->mesh;
  for (int64_t element = 0; element < self->route.count; element++)
    for (int i = 0; i <= mesh->dimension; i++) mesh->corner[element][i] = mesh->key[mesh->corner[element][i]];
  TW_TRY(move_array(self, &mesh->corner, sizeof *mesh->corner));
  TW_TRY(move_array(self, &mesh->origin, sizeof *mesh->origin));
  TW_TRY(move_array(self, &mesh->element_number, sizeof *mesh->element_number));
  TW_TRY(move_array(self, &mesh->neighbour, sizeof *mesh->neighbour));
  TW_TRY(move_array(self, &mesh->region_label, sizeof *mesh->region_label));
  TW_TRY(move_array(self, &mesh->face_label, sizeof *mesh->face_label));
  if (mesh->node)
    TW_TRY(move_array(self, &mesh->node,
                      tw_coefficient_count(mesh->dimension, mesh->geometric_order) * sizeof *mesh->node));
  mesh->boundary_face_count = 0;
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int face = 0; face <= mesh->dimension; face++)
      mesh->boundary_face_count += mesh->neighbour[element][face] == TW_NO_NEIGHBOUR;
  return TW_OK;
}

/* The corners hold keys, and the vertices are still those of the elements that were here. */
static tw_status fetch_vertices(tw_pool *pool, tw_mesh *mesh) {
  tw_numbered_node *vertices;
  TW_NEW(pool, vertices, mesh->vertex_count);
  for (int64_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
    vertices[vertex].number = mesh->key[vertex];
    memcpy(vertices[vertex].position, mesh->position[vertex], sizeof *mesh->position);
  }
  tw_pool_release(&mesh->pool, mesh->key);
  tw_pool_release(&mesh->pool, mesh->position);
  tw_directory directory = {.pool = pool, .file = mesh->name, .noun = "vertex", .size = sizeof *vertices};
  TW_TRY(tw_directory_fill(&directory, vertices, mesh->vertex_count));
  TW_TRY(tw_number_vertices(pool, mesh, mesh->element_count / 4, &vertices));
  TW_TRY(tw_directory_look_up(&directory, vertices, mesh->vertex_count));
  TW_NEW(&mesh->pool, mesh->key, mesh->vertex_count);
  TW_NEW(&mesh->pool, mesh->position, mesh->vertex_count);
  for (int64_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
    mesh->key[vertex] = vertices[vertex].number;
    memcpy(mesh->position[vertex], vertices[vertex].position, sizeof *mesh->position);
  }
  return TW_OK;
}

tw_status tw_migrate(tw_pool *pool, tw_mesh *mesh, const int *rank) {
  migration self = {.mesh = mesh};
  TW_TRY(order_arrivals(pool, &self, rank));
  TW_TRY(renumber(&self));
  TW_TRY(move_elements(&self));
  return fetch_vertices(pool, mesh);
}
