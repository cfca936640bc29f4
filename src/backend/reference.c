#include "backend/reference.h"

#include "backend/reference_matter.h"
#include "basis/modes.h"

#include <math.h>
#include <string.h>

typedef double real;
#define INLINE static inline
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name */
#define EACH_WORD(word, count) for (int word = 0; word < (count); word++)
static void barrier(void) {}
#include "kernel/word_passes.h"

typedef tw_dense_fields fields;

/* Both tangential components on each face. */
typedef struct {
  double of[4][2][TW_MAX_ON_FACE];
} traces;

typedef struct {
  tw_dense_element dense;
  const tw_operators *on;
  const tw_launch *launch;
  const uint32_t *slots;
  int size, level; /* the size is its state's */
  bool split;
  double coupling[4], normal_cross[4][2][2];
} element;

static int slot_words(const tw_operators *on) { return (on->dimension - 1) * on->on_face; }

static element read_element(const tw_launch *launch, int64_t index) {
  const tw_reference_tables *tables = launch->tables;
  const int mark = launch->levels ? launch->levels[index] : 0, dimension = tables->operators.dimension;
  element e = {.dense = {tables, launch, (const double *)launch->geometry + index * launch->rows.geometry},
               .on = &tables->operators,
               .launch = launch,
               .size = launch->rows.state,
               .level = mark & TW_LEVEL_MASK,
               .split = mark & TW_SPLIT};
  e.slots = launch->slots[(launch->tick >> e.level) % TW_PHASES] + index * (dimension + 1);
  for (int face = 0; face <= dimension; face++) {
    const double *row = e.dense.geometry + TW_FACE_ROW(dimension, face, 0);
    const double stretch = row[TW_STRETCH], shear = dimension == 3 ? row[TW_SHEAR] : 0;
    e.coupling[face] = row[TW_COUPLING];
    e.normal_cross[face][0][0] = stretch * shear;
    e.normal_cross[face][0][1] = -stretch;
    e.normal_cross[face][1][0] = stretch * shear * shear + 1 / stretch;
    e.normal_cross[face][1][1] = -stretch * shear;
  }
  return e;
}

/* Word i of a face's slot, or of the one for the first half of the step. */
static double *mail(const element *e, int face, bool early, int i) {
  const size_t slot = e->slots[face + (early && e->split ? e->launch->early : 0)];
  return (double *)e->launch->mailboxes + slot * slot_words(e->on) + i;
}

static double *word_of(const element *e, traces *waves, int face, int i) {
  return &waves->of[face][3 - e->on->dimension + i / e->on->on_face][i % e->on->on_face];
}

static void send(const element *e, traces mean, traces early) {
  for (int face = 0; face <= e->on->dimension; face++)
    for (int i = 0; i < slot_words(e->on); i++) {
      double *first = mail(e, face, true, i), *second = mail(e, face, false, i);
      *first = *word_of(e, &early, face, i);
      *second = first == second ? *word_of(e, &mean, face, i) : 2 * *word_of(e, &mean, face, i) - *first;
    }
}

static traces arriving_jumps(const element *e) {
  traces jump = {0};
  for (int face = 0; face <= e->on->dimension; face++)
    for (int i = 0; i < slot_words(e->on); i++)
      *word_of(e, &jump, face, i) =
          fmax(e->coupling[face], 0) * (*mail(e, face, true, i) + *mail(e, face, false, i)) / 2;
  return jump;
}

static void add_product(const double *matrix, int inner, int count, double scale, const double *in, double *sum) {
  double product[TW_MAX_COEFFICIENTS];
  tw_apply_table(matrix, inner, count, 1, in, product);
  for (int p = 0; p < count; p++) sum[p] += scale * product[p];
}

static fields covariant(const element *e, const double *state, const double *deviating) {
  double resolved[6 * TW_MAX_COEFFICIENTS];
  tw_dense_resolve(&e->dense, state, deviating, resolved);
  return tw_dense_covariant(&e->dense, resolved);
}

static fields curls_of(const tw_operators *on, const fields *u) {
  fields curls = {0};
  for (int c = 0; c < 6; c++) {
    const int next = (c + 1) % 3, last = (c + 2) % 3, first = c / 3 * 3;
    add_product(on->derivative[next], on->count, on->count, 1, u->of[first + last], curls.of[c]);
    add_product(on->derivative[last], on->count, on->count, -1, u->of[first + next], curls.of[c]);
  }
  return curls;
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

static traces trace_of(const tw_operators *on, const double (*vector)[TW_MAX_COEFFICIENTS]) {
  traces along = {0};
  for (int face = 0; face <= on->dimension; face++)
    for (int tangent = 0; tangent < 2; tangent++)
      for (int c = 0; c < 3; c++)
        for (int g = 0; g < on->on_face; g++)
          along.of[face][tangent][g] += on->tangent[face][tangent][c] * vector[c][on->trace[face][g]];
  return along;
}

/* Adds the element's own part to the jumps, and `weight` times its leaving waves to `waves`. Either may be NULL. */
static void trace(const element *e, const fields *u, traces *jump, double weight, traces *waves) {
  const traces electric = trace_of(e->on, u->of), magnetic = trace_of(e->on, u->of + 3);
  for (int face = 0; face <= e->on->dimension; face++)
    for (int i = 0; i < 2 * e->on->on_face; i++) {
      const int tangent = i % 2, g = i / 2;
      const double coupling = fabs(e->coupling[face]), n_cross_h = crossed(e, face, tangent, &magnetic, g);
      if (jump) jump->of[face][tangent][g] -= coupling * electric.of[face][tangent][g] + (1 - coupling) * n_cross_h;
      if (waves) waves->of[face][tangent][g] += weight * (electric.of[face][tangent][g] - n_cross_h);
    }
}

/* next = base + dt times the rates at `now`, with its curls and the signals of a stage, or none if that is -1. */
static void move_on(const element *e, const double *now, const fields *curls, int stage, const double *base, double dt,
                    double *next) {
  const tw_launch *launch = e->launch;
  const int first = e->level * launch->signal_stride + stage * launch->traits.currents;
  double rates[e->size];
  tw_dense_rates(&e->dense, now, curls, launch->signals && stage >= 0 ? (const double *)launch->signals + first : NULL,
                 rates);
  for (int i = 0; i < e->size; i++) next[i] = base[i] + dt * rates[i];
}

static void close_step(const element *e, const double *state, double *closed) {
  const traces jump = arriving_jumps(e);
  fields curls = {0};
  add_lifted(e, &jump, &curls);
  double nothing[e->size];
  memset(nothing, 0, sizeof nothing);
  move_on(e, nothing, &curls, -1, state, ldexp(e->launch->open_dt, e->level), closed);
}

static void expand(const element *e, const double *closed, bool stepping, double *now) {
  const double dt = ldexp(e->launch->dt, stepping ? e->level : 0);
  traces early = {0}, mean = {0}, jump = {0};
  double second[e->size], deviating[e->size];
  memcpy(now, closed, sizeof *now * e->size);
  for (int stage = 0; stage < TW_EXPANSION_STAGES; stage++) {
    if (stage == 1) memcpy(second, now, sizeof second);
    const bool extrapolates = tw_extrapolates(&e->launch->traits, stage);
    for (int i = 0; extrapolates && i < e->size; i++)
      deviating[i] = closed[i] + tw_reach(e->on->order, stepping, stage) * (second[i] - closed[i]);
    const fields u = covariant(e, now, extrapolates ? deviating : now);
    fields curls = curls_of(e->on, &u);
    trace(e, &u, NULL, tw_early_weight(e->on->order, stage), &early);
    if (stepping && stage == TW_EXPANSION_STAGES - 1) {
      trace(e, &u, &jump, 1, &mean);
      send(e, mean, early);
      add_lifted(e, &jump, &curls);
    }
    move_on(e, now, &curls, stage, closed, dt * tw_expansion_factor(e->on->order, stepping, stage), now);
  }
}

static void take_stage(const element *e, double *state, double *residual) {
  traces jump = arriving_jumps(e), leaving = {0};
  fields u = covariant(e, state, state), curls = curls_of(e->on, &u);
  trace(e, &u, &jump, 0, NULL);
  add_lifted(e, &jump, &curls);
  for (int i = 0; i < e->size; i++) residual[i] *= e->launch->carry;
  move_on(e, state, &curls, 0, residual, e->launch->dt, residual);
  for (int i = 0; i < e->size; i++) state[i] += e->launch->gain * residual[i];
  u = covariant(e, state, state);
  trace(e, &u, NULL, 1, &leaving);
  send(e, leaving, leaving);
}

static void run_element(tw_pass_kind kind, const tw_launch *launch, int64_t item) {
  const int64_t index = tw_block_of_item(launch, item);
  const element e = read_element(launch, index);
  double *state = (double *)launch->state + index * e.size, closed[e.size], later[e.size];
  if (kind == TW_STAGE_PASS)
    take_stage(&e, state, (double *)launch->residual + index * launch->rows.residual);
  else
    close_step(&e, state, closed);
  if (kind == TW_ADER_PASS || kind == TW_LOCAL_PASS) expand(&e, closed, true, state);
  if (kind <= TW_STAGE_PASS && !isfinite(state[0] + state[2])) tw_report_failure(launch, index);
  if (kind == TW_ENERGY_PASS) ((double *)launch->out)[item] = tw_dense_energy(&e.dense, closed);
  if (kind != TW_FIELDS_PASS) return;
  double *out = (double *)launch->out + item * launch->rows.out;
  expand(&e, closed, false, later);
  tw_dense_resolve(&e.dense, later, later, out);
  if (launch->traits.general) memcpy(out + launch->rows.out - e.size, closed, sizeof closed);
}

static void run(tw_pass_kind kind, const tw_launch *launch, int64_t begin, int64_t end) {
  double scratch[4 * TW_MAX_ON_FACE];
  for (int64_t item = begin; item < end; item++) {
    if (kind < TW_FACE_PASS)
      run_element(kind, launch, item);
    else
      run_word_pass(kind, launch, item, slot_words(launch->tables), scratch);
  }
}

tw_status tw_reference_kernels(tw_pool *pool, int dimension, int order, tw_kernels *kernels, const void **tables) {
  tw_reference_tables *made;
  TW_NEW(pool, made, 1);
  const tw_operators *on = &made->operators;
  TW_TRY(tw_operators_init(pool, dimension, order, &made->operators));
  TW_TRY(tw_collapsed_points(pool, dimension, order, TW_METRIC_POINTS(dimension, order), &made->points));
  TW_TRY(tw_projection_table(pool, dimension, order, &made->points, &made->projection));
  *tables = made;
  *kernels =
      (tw_kernels){"reference", dimension, order, false, {1, sizeof(double), slot_words(on), on->on_face}, .run = run};
  return TW_OK;
}
