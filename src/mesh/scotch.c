/* Partitioning the graph of elements and faces with PT-Scotch. */
#include "mesh/partition.h"

#include "base/comm_link.h"
#include "base/memory.h"

#include <math.h>
#include <mpi.h>
#include <stdio.h>

#include <ptscotch.h>

/* Costs become whole loads with this mean. Scotch's own memory is checked first, as it may hang when that runs out. */
enum { MEAN_LOAD = 256, SCOTCH_BYTES_PER_ELEMENT = 500 };
static const double imbalance = 0.01;

typedef struct {
  SCOTCH_Num count, *first_edge, *edge, *load, *part;
} element_graph;

/* Across periodic sides an element can meet itself, or another twice; Scotch allows neither. */
static tw_status list_edges(tw_pool *pool, const tw_mesh *mesh, element_graph *graph) {
  TW_NEW(pool, graph->first_edge, graph->count + 1);
  TW_NEW(pool, graph->edge, (mesh->dimension + 1) * mesh->element_count);
  SCOTCH_Num count = 0;
  for (int64_t element = 0; element < mesh->element_count; graph->first_edge[++element] = count)
    for (int face = 0; face <= mesh->dimension; face++) {
      const int64_t side = mesh->neighbour[element][face];
      bool is_new = side != TW_NO_NEIGHBOUR && side / 4 != mesh->first_element + element;
      for (SCOTCH_Num i = graph->first_edge[element]; i < count; i++) is_new &= graph->edge[i] != side / 4;
      if (is_new) graph->edge[count++] = (SCOTCH_Num)(side / 4);
    }
  return TW_OK;
}

/* Every rank lists loads, since one without elements may have no costs, and Scotch wants them from all or none. */
static tw_status list_loads(tw_pool *pool, const tw_mesh *mesh, const float *cost, element_graph *graph) {
  double total = 0;
  for (int64_t element = 0; element < mesh->element_count; element++) {
    const double own = cost ? cost[element] : 1;
    if (!(own > 0 && isfinite(own)))
      return TW_FAIL(pool->context, TW_BAD_INPUT, "%s: an element has the cost %g, which must be positive and finite",
                     mesh->name, own);
    total += own;
  }
  TW_TRY(tw_sum_reals(pool->context, &total, 1));
  const double scale = fmin(MEAN_LOAD * (double)mesh->total.elements, 0.25 * (double)SCOTCH_NUMMAX) / total;
  TW_NEW(pool, graph->load, graph->count);
  for (int64_t element = 0; element < mesh->element_count; element++)
    graph->load[element] = (SCOTCH_Num)fmax(1, round(scale * (cost ? cost[element] : 1)));
  return TW_OK;
}

/* One thread and a random sequence of its own make the result repeatable. */
static bool settle(SCOTCH_Context *settings) {
  if (SCOTCH_contextOptionSetNum(settings, SCOTCH_OPTIONNUMDETERMINISTIC, 1) || SCOTCH_contextRandomClone(settings))
    return false;
  SCOTCH_contextRandomSeed(settings, 1);
  return !SCOTCH_contextThreadSpawn(settings, 1, NULL);
}

static bool find_parts(const tw_context *context, const element_graph *graph) {
  MPI_Comm comm = *(const MPI_Comm *)tw_mpi_communicator(context);
  const SCOTCH_Num parts = tw_rank_count(context), edges = graph->first_edge[graph->count];
  SCOTCH_Context settings;
  SCOTCH_Dgraph plain, bound;
  SCOTCH_Strat strategy;
  SCOTCH_contextInit(&settings);
  SCOTCH_dgraphInit(&plain, comm);
  SCOTCH_dgraphInit(&bound, comm);
  SCOTCH_stratInit(&strategy);
  const bool found = settle(&settings) &&
                     !SCOTCH_dgraphBuild(&plain, 0, graph->count, graph->count, graph->first_edge, NULL, graph->load,
                                         NULL, edges, edges, graph->edge, NULL, NULL) &&
                     !SCOTCH_contextBindDgraph(&settings, &plain, &bound) &&
                     !SCOTCH_stratDgraphMapBuild(&strategy, SCOTCH_STRATDEFAULT, parts, parts, imbalance) &&
                     !SCOTCH_dgraphPart(&bound, parts, &strategy, graph->part);
  SCOTCH_stratExit(&strategy);
  SCOTCH_dgraphExit(&bound);
  SCOTCH_dgraphExit(&plain);
  SCOTCH_contextExit(&settings);
  return found;
}

tw_status tw_scotch_ranks(tw_pool *pool, const tw_mesh *mesh, const float *cost, int *rank) {
  tw_context *context = pool->context;
  if (mesh->total.elements > SCOTCH_NUMMAX / 4)
    return TW_FAIL(context, TW_BAD_INPUT,
                   "%s: the mesh is too large for this PT-Scotch; build tetwave with one that has 64-bit numbers",
                   mesh->name);
  element_graph graph = {.count = (SCOTCH_Num)mesh->element_count};
  TW_TRY(list_edges(pool, mesh, &graph));
  TW_TRY(list_loads(pool, mesh, cost, &graph));
  TW_NEW(pool, graph.part, graph.count);
  const double on_node = (double)mesh->total.elements * tw_node_rank_count(context) / tw_rank_count(context);
  TW_TRY(tw_agree(context, tw_memory_require(context, SCOTCH_BYTES_PER_ELEMENT * on_node, "partitioning the mesh")));
  if (!find_parts(context, &graph))
    return TW_FAIL(context, TW_NO_MEMORY, "%s: PT-Scotch could not partition the mesh; give the ranks more memory",
                   mesh->name);
  for (int64_t element = 0; element < mesh->element_count; element++) rank[element] = (int)graph.part[element];
  return TW_OK;
}
