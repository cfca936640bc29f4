/* Each term of the permittivity draws the current of a resistor, a coil and a capacitor in series. Conduction is the
 * resistor alone; a Drude pole lacks the capacitor, and a Debye pole the coil. */
#include "physics/poles.h"

#include <lapacke.h>

typedef struct {
  double resistance, inductance, elastance; /* the last is 1 / capacitance */
} branch;

typedef struct {
  int count;
  branch *branch;
  double epsilon; /* the capacitor across them all */
  const tw_units *units;
} circuit;

static branch pole_branch(const tw_units *units, tw_pole_kind kind, const tw_case_pole *pole) {
  if (kind == TW_DEBYE) return (branch){tw_light_time(units, pole->time) / pole->strength, 0, 1 / pole->strength};
  const double frequency = tw_light_frequency(units, pole->frequency);
  const double inductance = 1 / (frequency * frequency * (kind == TW_LORENTZ ? pole->strength : 1));
  return (branch){tw_light_frequency(units, pole->damping) * inductance, inductance,
                  kind == TW_LORENTZ ? 1 / pole->strength : 0};
}

static tw_status list_branches(tw_pool *pool, const tw_units *units, const tw_case_material *material, circuit *c) {
  const int *count = material->pole_count;
  TW_NEW(pool, c->branch, 1 + count[TW_DRUDE] + count[TW_LORENTZ] + count[TW_DEBYE]);
  if (material->conductivity > 0)
    c->branch[c->count++].resistance = 1 / tw_light_conductivity(units, material->conductivity);
  for (int kind = 0; kind < TW_POLE_KINDS; kind++)
    for (int i = 0; i < count[kind]; i++)
      if (kind == TW_DRUDE || (material->poles[kind][i].strength > 0 && !tw_is_skewed(&material->poles[kind][i])))
        c->branch[c->count++] = pole_branch(units, kind, &material->poles[kind][i]);
  return TW_OK;
}

static double complex susceptibility(branch b, double frequency) {
  return 1.0 / CMPLX(b.elastance - b.inductance * frequency * frequency, -b.resistance * frequency);
}

/* About the fastest rate of one branch across a capacitor. */
static double branch_rate(branch b, double epsilon) {
  const double elastance = b.elastance + 1 / epsilon;
  return b.inductance > 0 ? b.resistance / b.inductance + sqrt(elastance / b.inductance) : elastance / b.resistance;
}

/* A capacitor across a slower branch, which together draw the branch's current up to terms of third order in frequency.
 * They slow down as `amount` grows from zero. */
static branch slowed(branch b, double amount, double *capacitance) {
  const double ratio = 1 + amount * b.elastance;
  *capacitance = amount / ratio;
  return (branch){b.resistance * ratio * ratio, (b.inductance + amount * b.resistance * b.resistance) * ratio * ratio,
                  b.elastance * ratio};
}

static bool draws_the_same(const circuit *c, branch exact, branch slow, double capacitance, tw_frequency_range range) {
  bool same = true;
  for (int end = 0; end < 2; end++) {
    const double frequency = end ? range.most : range.least;
    double complex total = c->epsilon;
    for (int i = 0; i < c->count; i++) total += susceptibility(c->branch[i], frequency);
    const double complex term = susceptibility(exact, frequency);
    const double complex change = capacitance + susceptibility(slow, frequency) - term;
    same &= cabs(change) <= 1e-5 * fmax(cabs(total), 1) && fabs(cimag(change)) <= 1e-3 * cimag(term);
  }
  return same;
}

static void replace_if_slower(circuit *c, branch *b, branch slow, double capacitance) {
  if (!(branch_rate(slow, c->epsilon + capacitance) < branch_rate(*b, c->epsilon) / 2)) return;
  *b = slow;
  c->epsilon += capacitance;
}

/* A heavily damped pole is conduction or relaxation, with a little less epsilon. */
static void remove_coil(circuit *c, branch *b, tw_frequency_range range) {
  double capacitance;
  branch plain = slowed(*b, -b->inductance / (b->resistance * b->resistance), &capacitance);
  plain.inductance = 0;
  if (capacitance < 0 && capacitance > -c->epsilon / 2 && draws_the_same(c, *b, plain, capacitance, range))
    replace_if_slower(c, b, plain, capacitance);
}

/* Goes as far as the tolerance allows, but not below the given rate. */
static void slow_down(circuit *c, branch *b, tw_frequency_range range, double rate) {
  double low = -40, high = 200, capacitance; /* logarithms of the amount */
  while (high - low > 1e-3) {
    const double middle = (low + high) / 2;
    const branch slow = slowed(*b, exp(middle), &capacitance);
    const bool fits =
        branch_rate(slow, c->epsilon + capacitance) >= rate && draws_the_same(c, *b, slow, capacitance, range);
    *(fits ? &low : &high) = middle;
  }
  const branch slow = slowed(*b, exp(low), &capacitance);
  replace_if_slower(c, b, slow, capacitance);
}

static void add_branch(branch b, tw_filter *current) {
  tw_variable *x = current->variable + current->count;
  if (b.inductance > 0) {
    const double coupling = 1 / sqrt(b.inductance);
    *x = (tw_variable){coupling, coupling, b.resistance / b.inductance, sqrt(b.elastance) * coupling};
    current->count += b.elastance > 0 ? 2 : 1;
    return;
  }
  current->direct += 1 / b.resistance;
  if (b.elastance == 0) return;
  const double coupling = sqrt(b.elastance) / b.resistance;
  *x = (tw_variable){coupling, -coupling, b.elastance / b.resistance, 0};
  current->count++;
}

/* Its variables are scaled like those of a plain pole of its size, so their squares only estimate its energy. */
static void add_skewed_pole(const tw_units *units, const tw_case_pole *pole, tw_filter *current) {
  const double turn = tw_light_frequency(units, pole->frequency), decay = tw_light_frequency(units, pole->damping);
  const double direct = pole->skew * turn, in = turn * sqrt(hypot(pole->strength, pole->skew));
  current->direct += direct;
  current->variable[current->count++] =
      (tw_variable){in, (pole->strength * turn * turn - direct * decay) / in, decay, turn};
  current->variable[current->count++] = (tw_variable){.out = direct * turn / in};
}

tw_status tw_find_rate(tw_pool *pool, double epsilon, tw_filter *current) {
  const int64_t size = current->count + 1, last = current->count;
  double *matrix;
  TW_NEW(pool, matrix, size * (size + 2));
  tw_filter_matrix(current, (int)size, matrix);
  for (int i = 0; i < last; i++) {
    matrix[i * size + last] = current->variable[i].in / sqrt(epsilon);
    matrix[last * size + i] = -current->variable[i].out / sqrt(epsilon);
  }
  matrix[last * size + last] = -current->direct / epsilon;
  double sum = 0, *values = matrix + size * size;
  for (int64_t i = 0; i < size * size; i++) sum += matrix[i] * matrix[i];
  const bool found = isfinite(sum) && LAPACKE_dgesvd(LAPACK_COL_MAJOR, 'N', 'N', (int)size, (int)size, matrix,
                                                     (int)size, values, NULL, 1, NULL, 1, values + size) == 0;
  current->rate = found ? values[0] : sqrt(sum);
  tw_pool_release(pool, matrix);
  return TW_OK;
}

static tw_status make_filter(tw_pool *pool, const tw_case_material *material, const circuit *c, tw_filter *current) {
  *current = (tw_filter){0};
  const int lines = material->pole_count[TW_LORENTZ];
  if (c->count + lines == 0) return TW_OK;
  TW_NEW(pool, current->variable, 2 * (int64_t)(c->count + lines));
  for (int i = 0; i < c->count; i++) add_branch(c->branch[i], current);
  for (int i = 0; i < lines; i++)
    if (tw_is_skewed(&material->poles[TW_LORENTZ][i]))
      add_skewed_pole(c->units, &material->poles[TW_LORENTZ][i], current);
  TW_TRY(tw_find_rate(pool, c->epsilon, current));
  if (isfinite(current->rate)) return TW_OK;
  return TW_FAIL(pool->context, TW_BAD_INPUT,
                 "%s: the conductivity or a pole of this material overflows; check the exponents and units",
                 material->place);
}

tw_status tw_exact_current(tw_pool *pool, const tw_units *units, const tw_case_material *material, double epsilon,
                           tw_filter *current) {
  circuit c = {.epsilon = epsilon, .units = units};
  TW_TRY(list_branches(pool, units, material, &c));
  return make_filter(pool, material, &c, current);
}

tw_status tw_slowed_current(tw_pool *pool, const tw_units *units, const tw_case_material *material, double epsilon,
                            tw_frequency_range range, tw_filter *current, double *added) {
  circuit c = {.epsilon = epsilon, .units = units};
  TW_TRY(list_branches(pool, units, material, &c));
  const double harmless = 20 * range.most; /* waves need steps that short anyway */
  for (branch *b = c.branch; b < c.branch + c.count; b++) {
    if (branch_rate(*b, c.epsilon) > 2 * harmless && b->resistance > 0) remove_coil(&c, b, range);
    if (branch_rate(*b, c.epsilon) > 2 * harmless) slow_down(&c, b, range, harmless);
  }
  *added = c.epsilon - epsilon;
  return make_filter(pool, material, &c, current);
}
