#include "mesh/numbering.h"

#include "base/comm.h"

#include <stdlib.h>

tw_status tw_number_elements(tw_mesh *mesh) {
  tw_context *context = mesh->pool.context;
  const int ranks = tw_rank_count(context);
  tw_pool_release(&mesh->pool, mesh->first_of_rank);
  TW_NEW(&mesh->pool, mesh->first_of_rank, ranks + 1);
  mesh->first_of_rank[tw_rank(context) + 1] = mesh->element_count;
  TW_TRY(tw_sum(context, mesh->first_of_rank, ranks + 1));
  for (int rank = 0; rank < ranks; rank++) mesh->first_of_rank[rank + 1] += mesh->first_of_rank[rank];
  mesh->first_element = mesh->first_of_rank[tw_rank(context)];
  mesh->total.elements = mesh->first_of_rank[ranks];
  return TW_OK;
}

int64_t tw_element_of_origin(const tw_mesh *mesh, int64_t origin) {
  const int64_t *found =
      bsearch(&origin, mesh->origin, (size_t)mesh->element_count, sizeof origin, tw_compare_integers);
  return found ? found - mesh->origin : -1;
}

int tw_element_rank(const tw_mesh *mesh, int64_t element) {
  int low = 0, high = tw_rank_count(mesh->pool.context);
  while (high - low > 1) {
    const int middle = low + (high - low) / 2;
    *(mesh->first_of_rank[middle] <= element ? &low : &high) = middle;
  }
  return low;
}

tw_status tw_number_vertices(tw_pool *pool, tw_mesh *mesh, int64_t expected, tw_numbered_node **vertices) {
  tw_map vertex_of_number = {.pool = pool};
  int64_t capacity = expected + 1;
  TW_TRY(tw_map_expect(&vertex_of_number, expected));
  TW_NEW(pool, *vertices, capacity);
  mesh->vertex_count = 0;
  for (int64_t element = 0; element < mesh->element_count; element++)
    for (int i = 0; i <= mesh->dimension; i++) {
      const int64_t number = mesh->corner[element][i];
      int64_t vertex = tw_map_get(&vertex_of_number, number);
      if (vertex < 0) {
        vertex = mesh->vertex_count++;
        TW_RESERVE(pool, *vertices, capacity, mesh->vertex_count);
        TW_TRY(tw_map_set(&vertex_of_number, number, vertex));
        (*vertices)[vertex] = (tw_numbered_node){.number = number};
      }
      mesh->corner[element][i] = vertex;
    }
  tw_map_clear(&vertex_of_number);
  return TW_OK;
}
