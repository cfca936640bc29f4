/* A mesh in memory and the fields at its nodes, on any number of ranks. tests/python covers the refusals. */
#include "base/joined.h"

enum { CELLS = 6, ROW = CELLS + 1, ELEMENTS = 2 * CELLS * CELLS };

/* The unit square, with the region "left" and the face group "top". */
typedef struct {
  double vertices[ROW * ROW][2];
  int64_t triangles[ELEMENTS][3], left[ELEMENTS / 2], top[CELLS][2];
  tw_group_array region, face_group;
} square;

static tw_mesh_arrays make_square(square *s) {
  for (int64_t i = 0; i < ROW; i++)
    for (int64_t j = 0; j < ROW; j++) {
      const int64_t vertex = i * ROW + j;
      memcpy(s->vertices[vertex], (double[]){(double)i / CELLS, (double)j / CELLS}, sizeof *s->vertices);
      if (i == CELLS) continue;
      const int64_t pair[2][3] = {{vertex, vertex + ROW, vertex + ROW + 1}, {vertex, vertex + 1, vertex + ROW + 1}};
      if (j < CELLS)
        memcpy(s->triangles + 2 * (i * CELLS + j), pair, sizeof pair);
      else
        memcpy(s->top[i], pair[0], sizeof *s->top);
    }
  for (int i = 0; i < ELEMENTS / 2; i++) s->left[i] = i;
  s->region = (tw_group_array){"left", 1, ELEMENTS / 2, s->left};
  s->face_group = (tw_group_array){"top", 1, CELLS, s->top[0]};
  return (tw_mesh_arrays){2, 3, (int64_t)ROW * ROW, ELEMENTS,      s->vertices[0], s->triangles[0],
                          1, 1, &s->region,         &s->face_group};
}

/* The left half has the vacuum's wave speed but twice its epsilon, and the top is a magnetic wall. */
static const char text[] = "mesh: square\norder: 5\nprecision: double\ntime: {end: 1}\nboundaries: {top: pmc}\n"
                           "materials: {left: {epsilon: 2, mu: 0.5}}\ninitial: {ez: x}";

/* A mode whose slope is zero where the media meet. */
static double mode(const double point[3]) { return sin(M_PI * point[0]) * sin(M_PI / 2 * point[1]); }

static void a_mode_that_is_set_rings_at_its_frequency(void **state) {
  tw_pool *pool = *state;
  tw_context *context = pool->context;
  square storage;
  const tw_mesh_arrays arrays = make_square(&storage);
  tw_case *problem;
  tw_simulation *simulation;
  assert_ok(context, tw_case_parse(context, text, "case", NULL, 0, &problem));
  assert_ok(context, tw_simulation_create_on(context, problem, &arrays, &(tw_options){.threads = 1}, &simulation));
  assert_ok(context, tw_simulation_advance(simulation, 3));

  int64_t elements;
  int nodes;
  tw_simulation_shape(simulation, &elements, &nodes);
  double(*points)[3] = allocate(pool, elements * nodes, sizeof *points);
  double(*fields)[6] = allocate(pool, elements * nodes, sizeof *fields);
  assert_ok(context, tw_simulation_nodes(simulation, (double *)points));
  fields[0][2] = tw_rank(context) == tw_rank_count(context) - 1 ? NAN : 0;
  assert_fails(context, tw_simulation_set_fields(simulation, (double *)fields), TW_BAD_INPUT, "ez is nan");
  for (int64_t i = 0; i < elements * nodes; i++) fields[i][2] = mode(points[i]);
  assert_ok(context, tw_simulation_set_fields(simulation, (double *)fields));

  const double start = tw_simulation_time(simulation);
  double energy;
  assert_ok(context, tw_simulation_advance(simulation, 50));
  assert_ok(context, tw_simulation_energy(simulation, &energy));
  assert_near(energy, 3.0 / 16, 1e-6);
  assert_ok(context, tw_simulation_get_fields(simulation, (double *)fields));
  const double swing = cos(M_PI * sqrt(1.25) * (tw_simulation_time(simulation) - start));
  for (int64_t i = 0; i < elements * nodes; i++) assert_near(fields[i][2], swing * mode(points[i]), 1e-5);
  tw_simulation_free(simulation);
  tw_case_free(problem);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_mode_that_is_set_rings_at_its_frequency)};
  return cmocka_run_group_tests(tests, join_ranks, leave_ranks);
}
