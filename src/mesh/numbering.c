#include "base/comm.h"
#include "mesh/assemble.h"

tw_status tw_number_elements(tw_mesh *mesh) {
  tw_context *context = mesh->pool.context;
  const int ranks = tw_rank_count(context);
  TW_NEW(&mesh->pool, mesh->first_of_rank, ranks + 1);
  mesh->first_of_rank[tw_rank(context) + 1] = mesh->element_count;
  TW_TRY(tw_sum(context, mesh->first_of_rank, ranks + 1));
  for (int rank = 0; rank < ranks; rank++) mesh->first_of_rank[rank + 1] += mesh->first_of_rank[rank];
  mesh->first_element = mesh->first_of_rank[tw_rank(context)];
  mesh->total.elements = mesh->first_of_rank[ranks];
  return TW_OK;
}

int tw_element_rank(const tw_mesh *mesh, int64_t element) {
  int low = 0, high = tw_rank_count(mesh->pool.context);
  while (high - low > 1) {
    const int middle = low + (high - low) / 2;
    *(mesh->first_of_rank[middle] <= element ? &low : &high) = middle;
  }
  return low;
}
