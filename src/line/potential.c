#include "line/potential.h"

#include "relax/multigrid.h"

#include <string.h>

enum { SMOOTHINGS = 2, MOST_ITERATIONS = 1000, ARRAYS = 16 /* of the section's size, tables included */ };

/* The energy's error is the square of the potential's. Iterations end when a step gains this little of it. */
static const double energy_tolerance = 1e-9;

typedef struct {
  const tw_section *section;
  bool vacuum;
  tw_backend *backend;
  tw_slab slab;
  tw_multigrid multigrid; /* its finest f is the residual */
  double *solution, *direction, *row_sums;
} solver;

static tw_status build_operator(const solver *job, tw_operator *finest) {
  const tw_section *section = job->section;
  const int64_t columns = section->columns, cells = section->rows * columns;
  TW_TRY(tw_operator_create(&job->backend->pool, section->rows, columns, finest));
  double *numbers = finest->table.numbers;
#pragma omp parallel for num_threads(job->backend->threads)
  for (int64_t cell = 0; cell < cells; cell++) {
    if (section->kinds[cell] != TW_DIELECTRIC) continue;
    const double east = tw_section_coupling(section, cell, 1, job->vacuum);
    const double south = tw_section_coupling(section, cell, columns, job->vacuum);
    numbers[TW_CENTRE * cells + cell] = east + south + tw_section_coupling(section, cell, -1, job->vacuum) +
                                        tw_section_coupling(section, cell, -columns, job->vacuum);
    if (section->kinds[cell + 1] == TW_DIELECTRIC) numbers[TW_EAST * cells + cell] = east;
    if (section->kinds[cell + columns] == TW_DIELECTRIC) numbers[TW_SOUTH * cells + cell] = south;
  }
  tw_operator_finish(finest, job->backend->threads);
  return TW_OK;
}

static tw_status open_solver(solver *job) {
  const tw_section *section = job->section;
  job->slab = (tw_slab){.backend = job->backend,
                        .rows = section->rows,
                        .columns = section->columns,
                        .real_bytes = sizeof(double),
                        .whole = true};
  TW_TRY(tw_slab_open(&job->slab));
  TW_TRY(tw_backend_require(job->backend, 0, ARRAYS * (double)tw_slab_array_bytes(&job->slab), "the cross-section"));
  tw_operator finest;
  TW_TRY(build_operator(job, &finest));
  TW_TRY(tw_multigrid_open(&job->slab, &finest, SMOOTHINGS, &job->multigrid));
  void *memory;
  TW_TRY(tw_backend_allocate(job->backend, TW_KERNEL_MEMORY, 5 * tw_slab_array_bytes(&job->slab), &memory));
  const int64_t size = section->rows * job->slab.pitch;
  tw_level *level = &job->multigrid.levels[0];
  job->solution = memory;
  job->direction = job->solution + size;
  level->u = job->solution + 2 * size;
  level->f = job->solution + 3 * size;
  level->spare = job->solution + 4 * size;
  TW_NEW(&job->backend->pool, job->row_sums, section->rows);
  return TW_OK;
}

/* Starts from no potential in the dielectrics, and gives the energy of that. */
static double start(solver *job, const tw_line_mode *mode) {
  const tw_section *section = job->section;
  const int64_t columns = section->columns, steps[] = {-1, 1, -columns, columns};
  double *residual = job->multigrid.levels[0].f, energy = 0;
  memset(residual, 0, tw_slab_array_bytes(&job->slab));
  memset(job->solution, 0, tw_slab_array_bytes(&job->slab));
  for (int64_t cell = 0; cell < section->rows * columns; cell++) {
    const tw_pixel_kind kind = section->kinds[cell];
    for (int i = 0; (kind == TW_LIVE || kind == TW_SECOND) && i < 4; i++) {
      const int64_t next = cell + steps[i];
      if (section->kinds[next] != TW_DIELECTRIC) continue;
      const double flux = mode->volts[kind] * tw_section_coupling(section, next, -steps[i], job->vacuum);
      residual[next / columns * job->slab.pitch + next % columns] += flux;
      energy += flux * mode->volts[kind];
    }
  }
  return energy;
}

/* Summed by rows, so that the number of threads does not show. */
static double dot(const solver *job, const double *a, const double *b) {
  const int64_t pitch = job->slab.pitch;
#pragma omp parallel for num_threads(job->backend->threads)
  for (int64_t row = 0; row < job->slab.rows; row++) {
    double sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(8)
    for (int64_t i = row * pitch; i < (row + 1) * pitch; i++) sum += a[i] * b[i];
    job->row_sums[row] = sum;
  }
  double sum = 0;
  for (int64_t row = 0; row < job->slab.rows; row++) sum += job->row_sums[row];
  return sum;
}

/* y = a x + b y */
static void combine(const solver *job, double a, const double *x, double b, double *y) {
#pragma omp parallel for simd num_threads(job->backend->threads)
  for (int64_t i = 0; i < job->slab.rows * job->slab.pitch; i++) y[i] = a * x[i] + b * y[i];
}

static tw_status minimize_energy(solver *job, tw_line_mode *mode) {
  tw_level *level = &job->multigrid.levels[0];
  double *energy = job->vacuum ? &mode->vacuum_energy : &mode->energy, earlier_norm = 0;
  *energy = start(job, mode);
  for (int iteration = 1; iteration <= MOST_ITERATIONS; iteration++) {
    if (iteration > mode->iterations) mode->iterations = iteration;
    TW_TRY(tw_multigrid_cycle(&job->multigrid, 0));
    const double norm = dot(job, level->f, level->u);
    if (norm == 0) return TW_OK;
    combine(job, 1, level->u, iteration > 1 ? norm / earlier_norm : 0, job->direction);
    TW_TRY(tw_level_step(&job->multigrid, level, TW_PRODUCT, level->spare, job->direction));
    const double length = norm / dot(job, job->direction, level->spare), gain = length * norm;
    combine(job, length, job->direction, 1, job->solution);
    *energy -= gain;
    if (gain <= energy_tolerance * *energy) return TW_OK;
    combine(job, -length, level->spare, 1, level->f);
    earlier_norm = norm;
  }
  return TW_FAIL(job->backend->pool.context, TW_DIVERGED,
                 "the potential has not settled after %d iterations; lower the contrast of the permittivities",
                 MOST_ITERATIONS);
}

static void keep_potential(const solver *job, const tw_line_mode *mode) {
  const tw_section *section = job->section;
  for (int64_t row = 1; row < section->rows - 1; row++)
    for (int64_t column = 1; column < section->columns - 1; column++) {
      const tw_pixel_kind kind = section->kinds[row * section->columns + column];
      mode->potential[row * section->columns + column] =
          kind == TW_DIELECTRIC ? job->solution[row * job->slab.pitch + column] : mode->volts[kind];
    }
}

static tw_status solve_modes(solver *job, tw_line_mode *modes, int count) {
  TW_TRY(open_solver(job));
  for (tw_line_mode *mode = modes; mode < modes + count; mode++) {
    TW_TRY(minimize_energy(job, mode));
    if (mode->potential && !job->vacuum) keep_potential(job, mode);
  }
  return TW_OK;
}

static tw_status solve_medium(tw_context *context, const tw_section *section, bool vacuum, int threads,
                              tw_line_mode *modes, int count) {
  solver job = {.section = section, .vacuum = vacuum};
  TW_TRY(tw_backend_open(context, &(tw_options){.backend = TW_BACKEND_CPU, .threads = threads}, false, &job.backend));
  const tw_status status = solve_modes(&job, modes, count);
  tw_multigrid_close(&job.multigrid);
  tw_backend_close(job.backend);
  return status;
}

tw_status tw_line_find_modes(tw_context *context, const tw_section *section, int threads, tw_line_mode *modes,
                             int count) {
  TW_TRY(solve_medium(context, section, false, threads, modes, count));
  if (section->uniform_epsilon == 0) return solve_medium(context, section, true, threads, modes, count);
  for (int i = 0; i < count; i++) modes[i].vacuum_energy = modes[i].energy / section->uniform_epsilon;
  return TW_OK;
}
