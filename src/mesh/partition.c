#include "mesh/partition.h"

#include "base/comm.h"

static tw_status partition(tw_pool *pool, tw_mesh *mesh, const float *cost) {
  int *rank;
  TW_NEW(pool, rank, mesh->element_count);
  tw_pool graph = {.context = pool->context};
#ifdef TW_MPI
  const tw_status status = tw_scotch_ranks(&graph, mesh, cost, rank);
#else
  (void)cost;
  const tw_status status = TW_FAIL(pool->context, TW_BAD_INPUT, "this tetwave was built without PT-Scotch");
#endif
  tw_pool_free(&graph);
  return status == TW_OK ? tw_migrate(pool, mesh, rank) : status;
}

tw_status tw_mesh_partition(tw_context *context, tw_mesh *mesh, const float *cost) {
  if (tw_rank_count(context) == 1) return TW_OK;
  tw_pool pool = {.context = context};
  const tw_status status = partition(&pool, mesh, cost);
  tw_pool_free(&pool);
  return tw_agree(context, status);
}
