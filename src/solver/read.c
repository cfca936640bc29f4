/* Fetching elements' fields, in batches of the blocks that hold them. */
#include "basis/bernstein.h"
#include "solver/fields.h"

enum { BATCH_BYTES = 8 << 20, LEAST_FOR_THREADS = 64 };

typedef struct {
  const int64_t *elements;
  int64_t count;
  double delay;
  bool cartesian;
  double *out;
} request;

static tw_status make_room(tw_solver *solver) {
  if (solver->read_blocks) return TW_OK;
  const size_t block_bytes = tw_block_state_bytes(solver);
  const int64_t most = BATCH_BYTES / block_bytes, blocks = solver->blocks < most ? solver->blocks : most;
  TW_TRY(tw_mirror_allocate(solver->backend, blocks * sizeof(uint32_t), &solver->read_list));
  TW_TRY(tw_mirror_allocate(solver->backend, blocks * block_bytes, &solver->read_fields));
  TW_NEW(&solver->pool, solver->read_places, blocks * solver->engine.kernels.layout.lanes);
  solver->read_blocks = blocks;
  return TW_OK;
}

/* Lists the blocks of as many elements as fit, and where each element will be found. Returns how many those are. */
static int64_t list_blocks(tw_solver *solver, const request *rest, int64_t *blocks) {
  const int64_t lanes = solver->engine.kernels.layout.lanes;
  uint32_t *list = solver->read_list.host;
  int64_t count = 0;
  for (*blocks = 0; count < rest->count && count < solver->read_blocks * lanes; count++) {
    const int64_t place = solver->place_of[rest->elements[count]];
    if (!*blocks || list[*blocks - 1] != place / lanes) {
      if (*blocks == solver->read_blocks) break;
      list[(*blocks)++] = (uint32_t)(place / lanes);
    }
    solver->read_places[count] = (*blocks - 1) * lanes + place % lanes;
  }
  return count;
}

static tw_status fetch_blocks(tw_solver *solver, int64_t blocks, double delay) {
  TW_TRY(tw_mirror_upload(solver->backend, &solver->read_list, blocks * sizeof(uint32_t)));
  tw_launch launch = tw_launch_over(solver, 0, blocks);
  launch.list = solver->read_list.kernel;
  launch.out = solver->read_fields.kernel;
  launch.dt = tw_scaled_time(solver, delay);
  TW_TRY(tw_engine_launch(&solver->engine, TW_FIELDS_PASS, launch));
  return tw_mirror_download(solver->backend, &solver->read_fields, blocks * tw_block_state_bytes(solver));
}

static tw_status read_elements(tw_solver *solver, request rest) {
  const int64_t values = (rest.cartesian ? TW_FIELD_COUNT : solver->plan.stored_fields) * solver->plan.coefficients;
  while (rest.count > 0) {
    TW_TRY(make_room(solver));
    int64_t blocks;
    const int64_t count = list_blocks(solver, &rest, &blocks);
    TW_TRY(fetch_blocks(solver, blocks, rest.delay));
#pragma omp parallel for num_threads(solver->plan.threads) if (count >= LEAST_FOR_THREADS)
    for (int64_t i = 0; i < count; i++) {
      double stored[TW_FIELD_COUNT * TW_MAX_COEFFICIENTS], *out = rest.out + i * values;
      tw_get_stored(solver, solver->read_fields.host, solver->read_places[i], rest.cartesian ? stored : out);
      if (rest.cartesian) tw_to_cartesian(solver, rest.elements[i], stored, out);
    }
    rest.elements += count;
    rest.count -= count;
    rest.out += count * values;
  }
  return TW_OK;
}

tw_status tw_solver_read(tw_solver *solver, const int64_t *elements, int64_t count, double delay,
                         double *coefficients) {
  return read_elements(solver, (request){elements, count, delay, true, coefficients});
}

tw_status tw_solver_save(tw_solver *solver, const int64_t *elements, int64_t count, double *state) {
  return read_elements(solver, (request){elements, count, 0, false, state});
}

/* With one time level, every time can be read ahead. */
tw_status tw_solver_expect(tw_solver *solver, const int64_t *elements, int64_t count, double delay) {
  (void)solver, (void)elements, (void)count, (void)delay;
  return TW_OK;
}
