#include "backend/reference.h"

#include "basis/bernstein.h"
#include "basis/operators.h"

#include <math.h>

typedef double real;
#define INLINE static inline
#include "kernel/face_pass.h"

/* All six components, in 2D too. */
typedef struct {
  double of[6][TW_MAX_COEFFICIENTS];
} fields;

/* Both tangential components on each face. */
typedef struct {
  double of[4][2][TW_MAX_ON_FACE];
} traces;

typedef struct {
  const tw_operators *on;
  const tw_launch *launch;
  int64_t index;
  double lower[3][3], diagonal[3], coupling[4], normal_cross[4][2][2];
} element;

static int slot_words(const tw_operators *on) { return (on->dimension - 1) * on->on_face; }

static element read_element(const tw_launch *launch, int64_t index) {
  const tw_operators *on = launch->tables;
  const double *rows = (const double *)launch->geometry + index * TW_GEOMETRY_ROWS(on->dimension);
  const bool solid = on->dimension == 3;
  element e = {.on = on,
               .launch = launch,
               .index = index,
               .lower = {{1}, {rows[TW_L10], 1}, {solid ? rows[TW_L20] : 0, solid ? rows[TW_L21] : 0, 1}},
               .diagonal = {rows[TW_D0], rows[TW_D1], rows[TW_D2]}};
  for (int face = 0; face <= on->dimension; face++) {
    const double *row = rows + TW_FACE_ROW(on->dimension, face, 0);
    const double stretch = row[TW_STRETCH], shear = solid ? row[TW_SHEAR] : 0;
    e.coupling[face] = row[TW_COUPLING];
    e.normal_cross[face][0][0] = stretch * shear;
    e.normal_cross[face][0][1] = -stretch;
    e.normal_cross[face][1][0] = stretch * shear * shear + 1 / stretch;
    e.normal_cross[face][1][1] = -stretch * shear;
  }
  return e;
}

typedef enum { LOAD, STORE } direction;

static void move_fields(const tw_operators *on, direction way, void *array, int64_t index, fields *u) {
  const int stored = TW_STORED_FIELDS(on->dimension), first = TW_FIRST_STORED_FIELD(on->dimension);
  double *values = (double *)array + index * on->count * stored;
  if (way == LOAD) *u = (fields){0};
  for (int i = 0; i < on->count * stored; i++) {
    double *value = &u->of[first + i % stored][i / stored];
    if (way == LOAD)
      *value = values[i];
    else
      values[i] = *value;
  }
}

static void move_waves(const element *e, direction way, traces *waves) {
  const tw_operators *on = e->on;
  if (way == LOAD) *waves = (traces){0};
  for (int face = 0; face <= on->dimension; face++) {
    const size_t slot = e->launch->slots[e->index * (on->dimension + 1) + face];
    double *words = (double *)e->launch->mailboxes + slot * slot_words(on);
    for (int i = 0; i < slot_words(on); i++) {
      double *value = &waves->of[face][3 - on->dimension + i / on->on_face][i % on->on_face];
      if (way == LOAD)
        *value = words[i];
      else
        words[i] = *value;
    }
  }
}

/* u = keep u + scale v */
static void combine(const tw_operators *on, fields *u, double keep, double scale, const fields *v) {
  for (int c = 0; c < 6; c++)
    for (int p = 0; p < on->count; p++) u->of[c][p] = keep * u->of[c][p] + scale * v->of[c][p];
}

static void add_product(const double *matrix, int inner, int count, double scale, const double *in, double *sum) {
  double product[TW_MAX_COEFFICIENTS];
  tw_apply_table(matrix, inner, count, 1, in, product);
  for (int p = 0; p < count; p++) sum[p] += scale * product[p];
}

static fields covariant(const element *e, const fields *stored) {
  fields u = {0};
  for (int c = 0; c < 6; c++)
    for (int j = 0; j < 3; j++)
      for (int p = 0; p < e->on->count; p++) u.of[c][p] += e->lower[c % 3][j] * stored->of[c / 3 * 3 + j][p];
  return u;
}

static void add_curls(const element *e, const fields *stored, fields *curls) {
  const tw_operators *on = e->on;
  const fields u = covariant(e, stored);
  for (int c = 0; c < 6; c++) {
    const int next = (c + 1) % 3, last = (c + 2) % 3, first = c / 3 * 3;
    add_product(on->derivative[next], on->count, on->count, 1, u.of[first + last], curls->of[c]);
    add_product(on->derivative[last], on->count, on->count, -1, u.of[first + next], curls->of[c]);
  }
}

static double crossed(const element *e, int face, int tangent, const traces *u, int g) {
  const double *row = e->normal_cross[face][tangent];
  return row[0] * u->of[face][0][g] + row[1] * u->of[face][1][g];
}

static void add_lifted(const element *e, const traces *jump, fields *curls) {
  const tw_operators *on = e->on;
  for (int face = 0; face <= on->dimension; face++)
    for (int tangent = 0; tangent < 2; tangent++) {
      double turned[TW_MAX_ON_FACE];
      for (int g = 0; g < on->on_face; g++) turned[g] = crossed(e, face, tangent, jump, g);
      for (int c = 0; c < 3; c++) {
        const double along = ((face + tangent) % 2 ? -1 : 1) * on->tangent[face][1 - tangent][c];
        if (along == 0) continue;
        add_product(on->lift[face], on->on_face, on->count, along, jump->of[face][tangent], curls->of[c]);
        add_product(on->lift[face], on->on_face, on->count, -along, turned, curls->of[3 + c]);
      }
    }
}

/* The rates from the curls of u and from the jumps. Either may be NULL. */
static fields rates(const element *e, const fields *u, const traces *jump) {
  fields curls = {0}, rate = {0};
  if (u) add_curls(e, u, &curls);
  if (jump) add_lifted(e, jump, &curls);
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++) {
      const double metric = e->diagonal[i] * e->lower[j][i];
      for (int p = 0; p < e->on->count; p++) {
        rate.of[i][p] += metric * curls.of[3 + j][p];
        rate.of[3 + i][p] -= metric * curls.of[j][p];
      }
    }
  return rate;
}

static traces trace_of(const tw_operators *on, const double (*vector)[TW_MAX_COEFFICIENTS]) {
  traces along = {0};
  for (int face = 0; face <= on->dimension; face++)
    for (int tangent = 0; tangent < 2; tangent++)
      for (int c = 0; c < 3; c++)
        for (int g = 0; g < on->on_face; g++)
          along.of[face][tangent][g] += on->tangent[face][tangent][c] * vector[c][on->trace[face][g]];
  return along;
}

/* Adds the element's own part to the jumps, and gives the leaving waves. */
static traces add_own_jumps(const element *e, const fields *stored, traces *jump) {
  const fields u = covariant(e, stored);
  traces electric = trace_of(e->on, u.of), magnetic = trace_of(e->on, u.of + 3);
  for (int face = 0; face <= e->on->dimension; face++)
    for (int tangent = 0; tangent < 2; tangent++)
      for (int g = 0; g < e->on->on_face; g++) {
        const double coupling = fabs(e->coupling[face]), n_cross_h = crossed(e, face, tangent, &magnetic, g);
        jump->of[face][tangent][g] -= coupling * electric.of[face][tangent][g] + (1 - coupling) * n_cross_h;
        electric.of[face][tangent][g] -= n_cross_h;
      }
  return electric;
}

static traces arriving_jumps(const element *e) {
  traces jump;
  move_waves(e, LOAD, &jump);
  for (int face = 0; face <= e->on->dimension; face++)
    for (int tangent = 0; tangent < 2; tangent++)
      for (int g = 0; g < e->on->on_face; g++) jump.of[face][tangent][g] *= fmax(e->coupling[face], 0);
  return jump;
}

static void close_step(const element *e, fields *u) {
  const traces jump = arriving_jumps(e);
  const fields rate = rates(e, NULL, &jump);
  combine(e->on, u, 1, e->launch->open_dt, &rate);
}

/* u + the sum over k of weight[k] (dt L)^(k + 1) u */
static fields expanded(const element *e, const fields *u, const double weight[4]) {
  fields sum = *u, term = *u;
  for (int k = 0; k < 4; k++) {
    term = rates(e, &term, NULL);
    combine(e->on, &sum, 1, weight[k] * pow(e->launch->dt, k + 1), &term);
  }
  return sum;
}

static void ader_step(const element *e, fields *u) {
  const fields mean = expanded(e, u, (double[4]){1.0 / 2, 1.0 / 6, (e->on->order < 4 ? 1.0 : -4.0) / 24});
  traces jump = {0}, leaving = add_own_jumps(e, &mean, &jump);
  move_waves(e, STORE, &leaving);
  const fields rate = rates(e, &mean, &jump);
  combine(e->on, u, 1, e->launch->dt, &rate);
}

static void take_stage(const element *e, fields *u) {
  traces jump = arriving_jumps(e);
  add_own_jumps(e, u, &jump);
  fields residual, rate = rates(e, u, &jump);
  move_fields(e->on, LOAD, e->launch->residual, e->index, &residual);
  combine(e->on, &residual, e->launch->carry, e->launch->dt, &rate);
  move_fields(e->on, STORE, e->launch->residual, e->index, &residual);
  combine(e->on, u, 1, e->launch->gain, &residual);
  traces leaving = add_own_jumps(e, u, &jump);
  move_waves(e, STORE, &leaving);
}

static double mean_energy(const element *e, fields u) {
  const int count = e->on->count;
  double sum = 0, weighted[TW_MAX_COEFFICIENTS];
  for (int c = 0; c < 6; c++) {
    tw_apply_table(e->on->mass, count, count, 1, u.of[c], weighted);
    for (int p = 0; p < count; p++) sum += weighted[p] * u.of[c][p] / e->diagonal[c % 3];
  }
  return sum;
}

static void store_state(const element *e, fields *u) {
  const tw_launch *launch = e->launch;
  move_fields(e->on, STORE, launch->state, e->index, u);
  if (!isfinite(u->of[2][0] + u->of[3][0])) tw_report_failure(launch, e->index);
}

static void run_element(tw_pass_kind kind, const tw_launch *launch, int64_t item) {
  const element e = read_element(launch, tw_block_of_item(launch, item));
  fields u;
  move_fields(e.on, LOAD, launch->state, e.index, &u);
  if (kind == TW_STAGE_PASS)
    take_stage(&e, &u);
  else
    close_step(&e, &u);
  if (kind == TW_ADER_PASS) ader_step(&e, &u);
  if (kind == TW_ADER_PASS || kind == TW_STAGE_PASS) store_state(&e, &u);
  if (kind == TW_ENERGY_PASS) ((double *)launch->out)[item] = mean_energy(&e, u);
  if (kind != TW_FIELDS_PASS) return;
  u = expanded(&e, &u, (double[]){1, 1.0 / 2, 1.0 / 6, 1.0 / 24});
  move_fields(e.on, STORE, launch->out, item, &u);
}

static void run(tw_pass_kind kind, const tw_launch *launch, int64_t begin, int64_t end) {
  const int words = slot_words(launch->tables);
  for (int64_t item = begin; item < end; item++) {
    if (kind == TW_FACE_PASS)
      mix_words(launch, item, words, 0, 1);
    else
      run_element(kind, launch, item);
  }
}

tw_status tw_reference_kernels(tw_pool *pool, int dimension, int order, tw_kernels *kernels, const void **tables) {
  tw_operators *operators;
  TW_NEW(pool, operators, 1);
  TW_TRY(tw_operators_init(pool, dimension, order, operators));
  *tables = operators;
  *kernels = (tw_kernels){"reference", dimension, order, {1, sizeof(double), slot_words(operators)}, .run = run};
  return TW_OK;
}
