#include "physics/spots.h"

#include "base/comm.h"
#include "mesh/curved.h"

#include <string.h>

enum { CANDIDATES = 2048 };

/* Multiples of an irrational number fill [0, 1) evenly, however few are taken. */
static double scatter(int64_t index, double irrational) { return fmod((double)(index + 1) * irrational, 1); }

/* Returns false unless the candidate lies in one of this rank's elements that waves fill. */
static bool place_candidate(const tw_mesh *mesh, const tw_physics *physics, int64_t index, double point[3]) {
  const int64_t origin = (int64_t)(scatter(index, (sqrt(5) - 1) / 2) * (double)mesh->total.elements);
  const int64_t element = tw_element_of_origin(mesh, origin);
  if (element < 0) return false;
  if (tw_in_pml(&physics->pml, mesh, element) || physics->media[mesh->region_label[element]].conductor) return false;
  static const double primes[4] = {2, 3, 7, 11};
  double barycentric[4] = {0}, sum = 0;
  for (int corner = 0; corner <= mesh->dimension; corner++)
    sum += barycentric[corner] = 0.5 + scatter(index, sqrt(primes[corner]));
  for (int corner = 0; corner <= mesh->dimension; corner++) barycentric[corner] /= sum;
  tw_true_point(mesh, element, barycentric, point);
  return true;
}

tw_status tw_find_spots(tw_pool *pool, const tw_mesh *mesh, const tw_physics *physics, tw_spot_series series,
                        int64_t *count, double (**points)[3]) {
  enum { IS_PLACED = 3 };
  double(*candidates)[4];
  TW_NEW(pool, *points, *count);
  TW_NEW(pool, candidates, CANDIDATES);
  for (int i = 0, own = 0; i < CANDIDATES && own < *count; i++) {
    const bool is_placed = place_candidate(mesh, physics, (int64_t)series * CANDIDATES + i, candidates[i]);
    candidates[i][IS_PLACED] = is_placed;
    own += is_placed;
  }
  TW_TRY(tw_sum_reals(pool->context, (double *)candidates, (int64_t)4 * CANDIDATES));
  int64_t found = 0;
  for (int i = 0; i < CANDIDATES && found < *count; i++)
    if (candidates[i][IS_PLACED] > 0) memcpy((*points)[found++], candidates[i], sizeof **points);
  *count = found;
  tw_pool_release(pool, candidates);
  return TW_OK;
}
