#include "output/spectral/scattering.h"

#include "output/spectral/touchstone.h"

#include <lapacke.h>
#include <string.h>

tw_status tw_scattering_create(tw_pool *pool, const tw_case *problem, tw_scattering **scattering) {
  const int64_t count = (int64_t)problem->band.count * problem->port_count * problem->port_count;
  TW_NEW(pool, *scattering, 1);
  TW_NEW(pool, (*scattering)->incoming, count);
  TW_NEW(pool, (*scattering)->outgoing, count);
  return TW_OK;
}

char *tw_touchstone_name(tw_pool *pool, const tw_case *problem, const char *name) {
  return tw_pool_printf(pool, "%s.s%dp", name, problem->port_count);
}

/* S = outgoing inverse(incoming) holds whatever the ports' walls reflect. It is stored as [frequency][from][to]. */
static tw_status solve(tw_pool *pool, const tw_scene *scene, double complex **s) {
  const tw_case *problem = scene->problem;
  const int ports = problem->port_count;
  const int64_t size = (int64_t)ports * ports, count = problem->band.count * size;
  double complex *incoming;
  lapack_int *pivots;
  TW_NEW(pool, *s, count);
  TW_NEW(pool, incoming, count);
  TW_NEW(pool, pivots, ports);
  memcpy(*s, scene->scattering->outgoing, sizeof **s * (size_t)count);
  memcpy(incoming, scene->scattering->incoming, sizeof **s * (size_t)count);
  for (int f = 0; f < problem->band.count; f++)
    if (LAPACKE_zgesv(LAPACK_ROW_MAJOR, ports, ports, incoming + f * size, ports, pivots, *s + f * size, ports) != 0)
      return TW_FAIL(pool->context, TW_BAD_INPUT, "%s: the run ended before a wave had entered the ports; run longer",
                     problem->time.place);
  return TW_OK;
}

static void write_table(const tw_case *problem, const double complex *s, tw_file *file) {
  const int ports = problem->port_count;
  tw_file_printf(file, "frequency");
  for (int i = 0; i < 2 * ports * ports; i++)
    tw_file_printf(file, ",s%d%s%d_%s", i / 2 % ports + 1, ports > 9 ? "_" : "", i / 2 / ports + 1,
                   i % 2 ? "im" : "re");
  for (int f = 0; f < problem->band.count; f++) {
    tw_file_printf(file, "\n%.15g", problem->band.frequency[f]);
    for (int i = 0; i < ports * ports; i++, s++) tw_file_printf(file, ",%.15g,%.15g", creal(*s), cimag(*s));
  }
  tw_file_printf(file, "\n");
}

static tw_status write_both(tw_pool *pool, const tw_scene *scene, const char *name, tw_file *table,
                            const char *folder) {
  double complex *s;
  TW_TRY(solve(pool, scene, &s));
  write_table(scene->problem, s, table);
  const char *file_name = tw_touchstone_name(pool, scene->problem, name);
  if (!file_name) return TW_NO_MEMORY;
  tw_file file;
  TW_TRY(tw_file_open(pool->context, folder, file_name, &file));
  tw_write_touchstone(scene, s, &file);
  return tw_file_commit(&file);
}

tw_status tw_write_scattering(const tw_scene *scene, const char *name, tw_file *table, const char *folder) {
  tw_pool pool = {.context = scene->context};
  const tw_status status = write_both(&pool, scene, name, table, folder);
  tw_pool_free(&pool);
  return status;
}
