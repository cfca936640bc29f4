/* Poles join one at a time. Many seeds are tried briefly for each, and the best are then refined together with the
 * rest, by Levenberg and Marquardt's method within bounds. Frequencies are in units of the band's top.
 *
 * Poles of positive weight are passive by their form, but their tails cannot follow an absorption edge. Skewed lines
 * can. Any gain that they give is penalised on a grid of guards, and what is left is cancelled by a conductivity. */
#include "case/measured/fit.h"

#include "base/vector.h"

#include <lapacke.h>
#include <math.h>

enum { SAMPLES = TW_EPSILON_SAMPLES, FIXED_GUARDS = 160, GUARDS = FIXED_GUARDS + 64, ROWS = 2 * SAMPLES + GUARDS };
/* A pole adds (weight - i skew f) / (centre^2 - f^2 - i width f), or weight / (width - i f) if it is Debye's. */
enum { WEIGHT, SKEW, CENTRE, WIDTH, PER_POLE, MOST = 1 + PER_POLE * TW_MOST_FITTED_POLES };

/* Faster poles would shorten the step. Within `margin` of the band, no line may be narrow enough to hide between the
 * samples. */
static const double fastest = 3, margin = 1.2;
static const double trust_in_guesses = 0.6;

typedef struct {
  double frequency[SAMPLES];
  double complex epsilon[SAMPLES];
  double scale[SAMPLES][2]; /* of the real and imaginary parts */
  double emphasis[SAMPLES];
  double guard[GUARDS], penalty;
  int moved_guards;        /* those after the fixed ones go, in turn, to where gain was found */
  double narrowest_skewed; /* relative to its centre, so that the guards see it */
  double heaviest_skewed;  /* large weights that cancel would cost digits and shorten the step */
} task;

typedef struct {
  double value, least, most;
} parameter;

typedef struct {
  int poles;
  tw_pole_kind kind[TW_MOST_FITTED_POLES];
  parameter parameter[MOST]; /* the constant, and then each pole's */
  double conduction;         /* adds i conduction / f */
  double squares, error;
} model;

/* What errors are relative to. */
static double size_of(double complex epsilon) { return fmax(cabs(epsilon), 1); }
static double loss_of(double complex epsilon) { return fmax(cimag(epsilon), 1e-3 * size_of(epsilon)); }

static int parameter_count(const model *m) { return 1 + PER_POLE * m->poles; }

/* Epsilon, and its slope along each parameter unless `slope` is NULL. */
static double complex respond(const model *m, double f, double complex slope[MOST]) {
  double complex sum = CMPLX(m->parameter[0].value, m->conduction / f);
  if (slope) slope[0] = 1;
  for (int i = 0, at = 1; i < m->poles; i++, at += PER_POLE) {
    const parameter *p = &m->parameter[at];
    const double centre = p[CENTRE].value, width = p[WIDTH].value;
    const bool relaxes = m->kind[i] == TW_DEBYE;
    const double x = relaxes ? width : centre * centre - f * f, y = relaxes ? f : width * f;
    const double complex inverse = CMPLX(x, y) * (1 / (x * x + y * y)), rate = CMPLX(0, -f);
    const double complex term = (p[WEIGHT].value + p[SKEW].value * rate) * inverse;
    sum += term;
    if (!slope) continue;
    slope[at + WEIGHT] = inverse;
    slope[at + SKEW] = rate * inverse;
    slope[at + CENTRE] = -2 * centre * term * inverse;
    slope[at + WIDTH] = -(relaxes ? 1 : rate) * term * inverse;
  }
  return sum;
}

static double complex scaled(const task *t, int sample, double complex value) {
  const double *scale = t->scale[sample];
  return CMPLX(scale[0] * creal(value), scale[1] * cimag(value));
}

static double squared_error(const task *t, const model *m, int sample) {
  const double complex miss = scaled(t, sample, respond(m, t->frequency[sample], NULL) - t->epsilon[sample]);
  return creal(miss) * creal(miss) + cimag(miss) * cimag(miss);
}

static bool has_skew(const model *m) {
  for (int at = 1; at < parameter_count(m); at += PER_POLE)
    if (m->parameter[at + SKEW].most > 0) return true;
  return false;
}

static double gain(const model *m, double f) { return -f * cimag(respond(m, f, NULL)); }

static void measure(const task *t, model *m) {
  double worst = m->squares = 0;
  for (int s = 0; s < SAMPLES; s++) {
    const double square = squared_error(t, m, s);
    m->squares += t->emphasis[s] * square;
    if (square > worst) worst = square;
  }
  for (int g = has_skew(m) ? 0 : GUARDS; g < GUARDS; g++) {
    const double excess = t->penalty * gain(m, t->guard[g]);
    if (excess > 0) m->squares += excess * excess;
  }
  m->error = sqrt(worst);
}

/* A column of slopes for each parameter, and then one of misses. Returns the number of rows. */
static int fill_columns(const task *t, const model *m, double column[MOST + 1][ROWS]) {
  const int count = parameter_count(m);
  double complex slope[MOST + 1];
  for (int s = 0; s < SAMPLES; s++) {
    slope[count] = t->epsilon[s] - respond(m, t->frequency[s], slope);
    const double emphasis = sqrt(t->emphasis[s]);
    for (int i = 0; i <= count; i++) {
      const double complex entry = emphasis * scaled(t, s, slope[i]);
      column[i][s] = creal(entry), column[i][SAMPLES + s] = cimag(entry);
    }
  }
  int rows = 2 * SAMPLES;
  for (int g = has_skew(m) ? 0 : GUARDS; g < GUARDS; g++) {
    slope[count] = -respond(m, t->guard[g], slope);
    if (cimag(slope[count]) <= 0) continue;
    for (int i = 0; i <= count; i++) column[i][rows] = t->penalty * t->guard[g] * cimag(slope[i]);
    rows++;
  }
  return rows;
}

/* The normal equations. A parameter that presses against its bound, or has no effect, is held. */
static void linearise(const task *t, const model *m, double normal[MOST][MOST], double descent[MOST]) {
  double column[MOST + 1][ROWS];
  const int count = parameter_count(m), rows = fill_columns(t, m, column);
  bool held[MOST];
  for (int i = 0; i < count; i++) {
    const parameter *p = &m->parameter[i];
    const double push = tw_dot_product(rows, column[i], column[count]);
    held[i] = push == 0 || p->value == (push > 0 ? p->most : p->least);
    descent[i] = held[i] ? 0 : push;
    for (int j = 0; j <= i; j++)
      normal[i][j] = held[i] || held[j] ? i == j : tw_dot_product(rows, column[i], column[j]);
  }
}

static bool try_step(const task *t, model *m, double normal[MOST][MOST], const double descent[MOST], double caution) {
  const int count = parameter_count(m);
  double matrix[MOST][MOST], step[MOST];
  for (int i = 0; i < count; i++) {
    step[i] = descent[i];
    for (int j = 0; j <= i; j++) matrix[i][j] = normal[i][j] * (1 + (i == j) * caution);
  }
  if (LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'U', count, 1, matrix[0], MOST, step, MOST) != 0) return false;
  model moved = *m;
  for (int i = 0; i < count; i++) {
    parameter *p = &moved.parameter[i];
    p->value = fmin(fmax(p->value + step[i], p->least), p->most);
  }
  measure(t, &moved);
  if (!(moved.squares < m->squares)) return false;
  *m = moved;
  return true;
}

static void refine(const task *t, model *m, int rounds) {
  measure(t, m);
  double caution = 1e-3;
  for (int round = 0, idle = 0; round < rounds && idle < 3; round++) {
    double normal[MOST][MOST], descent[MOST];
    const double before = m->squares;
    linearise(t, m, normal, descent);
    while (!try_step(t, m, normal, descent, caution))
      if ((caution *= 5) > 1e5) return;
    caution = fmax(caution / 5, 1e-10);
    idle = m->squares > 0.999 * before ? idle + 1 : 0;
  }
}

/* The frequency of the greatest gain between two logarithms, on a grid. */
static double peak(const model *m, double low, double high) {
  enum { POINTS = 20 };
  double at = exp(low), most = -INFINITY;
  for (int zoom = 0; zoom < 4; zoom++) {
    const double stride = (high - low) / POINTS;
    for (int i = 0; i <= POINTS; i++) {
      const double f = exp(low + i * stride), value = gain(m, f);
      if (value > most) most = value, at = f;
    }
    low = log(at) - stride, high = log(at) + stride;
  }
  return at;
}

/* Looks at every frequency, in strides far finer than any skewed line, and again more closely around each peak. */
static model made_passive(task *t, model m) {
  if (!has_skew(&m)) return m;
  const double stride = t->narrowest_skewed / 10, first = log(t->frequency[0] / 1e4), last = log(1e4);
  double most = fmax(fmax(gain(&m, exp(first - 10)), gain(&m, exp(last + 10))), 0), seen[3] = {0, INFINITY, INFINITY};
  for (int i = 0; first + i * stride < last; i++) {
    const double here = first + i * stride;
    seen[0] = seen[1], seen[1] = seen[2], seen[2] = gain(&m, exp(here));
    most = fmax(most, seen[2]);
    if (seen[1] <= seen[0] || seen[1] < seen[2]) continue;
    const double f = peak(&m, here - 2 * stride, here), height = gain(&m, f);
    if (height > 0) t->guard[FIXED_GUARDS + t->moved_guards++ % (GUARDS - FIXED_GUARDS)] = f;
    most = fmax(most, height);
  }
  m.conduction = 1.01 * most;
  measure(t, &m);
  return m;
}

/* Lawson's method: stressing the worst samples leads from the least squares towards the least greatest error. Returns
 * the best passive model on the way. */
static model level(task *t, model *m) {
  model best = made_passive(t, *m);
  for (int round = 0; round < 20 && m->error > 0; round++) {
    double sum = 0;
    for (int s = 0; s < SAMPLES; s++)
      sum += t->emphasis[s] = t->emphasis[s] * sqrt(squared_error(t, m, s)) / m->error + 0.01;
    for (int s = 0; s < SAMPLES; s++) t->emphasis[s] *= SAMPLES / sum;
    refine(t, m, 5);
    const model passive = m->error < best.error ? made_passive(t, *m) : *m;
    if (passive.error < best.error) best = passive;
  }
  return best;
}

static model with_pole(model m, tw_pole_kind kind, parameter centre, parameter width) {
  parameter *added = &m.parameter[parameter_count(&m)];
  added[WEIGHT] = (parameter){0, 0, INFINITY}, added[SKEW] = (parameter){0}, added[CENTRE] = centre,
  added[WIDTH] = width;
  m.kind[m.poles++] = kind;
  return m;
}

enum { LINES = 8, PLAIN_SEEDS = 6 + 2 * LINES, SEEDS = PLAIN_SEEDS + 2 * LINES };

static model with_skewed_line(const task *t, const model *m, double centre, double width) {
  const double narrowest = centre * t->narrowest_skewed;
  model more = with_pole(*m, TW_LORENTZ, (parameter){centre, centre / 2, fmin(2 * centre, fastest)},
                         (parameter){fmin(fmax(width, narrowest), fastest), narrowest, fastest});
  parameter *added = &more.parameter[parameter_count(m)];
  added[WEIGHT] = added[SKEW] = (parameter){0, -t->heaviest_skewed, t->heaviest_skewed};
  return more;
}

static model seeded(const task *t, const model *m, int seed) {
  const double low = t->frequency[0], spacing = -log(low) / (SAMPLES - 1);
  const parameter none = {0}, slight = {low / 50, 0, fastest};
  if (seed == 0) return with_pole(*m, TW_DRUDE, none, slight);
  if (seed == 1) return with_pole(*m, TW_LORENTZ, (parameter){2, margin, fastest}, slight);
  if (seed == 2) return with_pole(*m, TW_LORENTZ, (parameter){low / 2, low / 10, low / margin}, slight);
  if (seed < 6) return with_pole(*m, TW_DEBYE, none, (parameter){pow(low / 4, (seed - 3) / 2.0), low / 1e3, fastest});
  const int line = (seed - 6) / 2 % LINES;
  const double centre = pow(low, line / (LINES - 1.0)), width = centre * spacing * SAMPLES / (seed % 2 ? 3 : 12);
  if (seed >= PLAIN_SEEDS) return with_skewed_line(t, m, centre, width);
  return with_pole(*m, TW_LORENTZ, (parameter){centre, low / margin, margin},
                   (parameter){fmin(width, 2), fmin(centre * spacing, 1), fastest});
}

static int variable_count(const model *m) {
  int count = m->poles;
  for (int i = 0; i < m->poles; i++) count += m->kind[i] == TW_LORENTZ;
  return count;
}

/* What a new pole gains for each variable. Skew counts as half of one, and errors below 1e-4 as none. */
static double merit(const model *before, const model *m) {
  const double least = 1e-8 * SAMPLES;
  const double price = variable_count(m) - variable_count(before) + 0.5 * (has_skew(m) - has_skew(before));
  return log((before->squares + least) / (m->squares + least)) / price;
}

static model extended(const task *t, const model *m) {
  enum { FINALISTS = 4 };
  model trial[SEEDS], best = {.squares = INFINITY};
  for (int seed = 0; seed < SEEDS; seed++) {
    trial[seed] = seeded(t, m, seed);
    refine(t, &trial[seed], 8);
  }
  for (int finalist = 0; finalist < FINALISTS; finalist++) {
    model *next = trial;
    for (int seed = 1; seed < SEEDS; seed++)
      if (merit(m, &trial[seed]) > merit(m, next)) next = &trial[seed];
    refine(t, next, 100);
    if (finalist == 0 || merit(m, next) > merit(m, &best)) best = *next;
    next->squares = INFINITY;
  }
  return best;
}

static model without_idle_poles(const model *m) {
  model kept = *m;
  kept.poles = 0;
  for (int i = 0, at = 1; i < m->poles; i++, at += PER_POLE) {
    if (m->parameter[at + WEIGHT].value == 0 && m->parameter[at + SKEW].value == 0) continue;
    for (int p = 0; p < PER_POLE; p++) kept.parameter[parameter_count(&kept) + p] = m->parameter[at + p];
    kept.kind[kept.poles++] = m->kind[i];
  }
  return kept;
}

/* Noise in the data can keep the tolerance out of reach. The first model that comes near the best then serves. */
static model search(task *t, double tolerance) {
  enum { ROUNDS = TW_MOST_FITTED_POLES + 4 };
  model m = {.parameter = {{1, 1, INFINITY}}}, found[ROUNDS];
  refine(t, &m, 10);
  found[0] = level(t, &m);
  double least = found[0].error;
  if (tolerance == 0) tolerance = fmin(fmax(least / 20, 1e-3), 1e-2);
  int count = 1, first = 0;
  for (; count < ROUNDS && least > tolerance && m.poles < TW_MOST_FITTED_POLES; count++) {
    m = extended(t, &m);
    m = without_idle_poles(&m);
    found[count] = level(t, &m);
    least = fmin(least, found[count].error);
  }
  const double near = least > TW_POOR_FIT ? 1.15 * least : fmin(1.3 * least, TW_POOR_FIT);
  while (first < count - 1 && found[first].error > (least > tolerance ? near : tolerance)) first++;
  return without_idle_poles(&found[first]);
}

static tw_case_pole case_pole(tw_pole_kind kind, const parameter *p, double top) {
  const double weight = p[WEIGHT].value, centre = p[CENTRE].value, width = p[WIDTH].value;
  if (kind == TW_DEBYE) return (tw_case_pole){.strength = weight / width, .time = 1 / (2 * M_PI * width * top)};
  if (kind == TW_DRUDE) return (tw_case_pole){.frequency = sqrt(weight) * top, .damping = width * top};
  return (tw_case_pole){.strength = weight / (centre * centre),
                        .skew = p[SKEW].value / centre,
                        .frequency = centre * top,
                        .damping = width * top};
}

/* 2 pi eps0. */
static double conductivity_per_hertz(const tw_units *units) {
  return 2 * M_PI / (units->impedance * units->light_speed);
}

static task pose(const tw_epsilon_samples *samples) {
  task t = {.heaviest_skewed = 10};
  for (int s = 0; s < SAMPLES; s++) {
    const double f = t.frequency[s] = samples->frequency[s] / samples->frequency[SAMPLES - 1];
    const double size = size_of(t.epsilon[s] = samples->epsilon[s]);
    const double trust = samples->is_guess[s] ? trust_in_guesses : 1;
    t.scale[s][0] = trust / size;
    t.scale[s][1] = trust / fmin(size, 10 * loss_of(t.epsilon[s]) + size / 20); /* a small loss matters too */
    t.emphasis[s] = 1;
    t.penalty = fmax(t.penalty, t.scale[s][1] / f);
    t.heaviest_skewed = fmax(t.heaviest_skewed, size * f * f);
  }
  /* The guards are evenly spaced near the band, and ever wider beyond. */
  const double middle = log(t.frequency[0]) / 2, reach = 1 - middle;
  for (int g = 0; g < GUARDS; g++) {
    const double x = fmin(2 * g / (FIXED_GUARDS - 1.0) - 1, 1);
    t.guard[g] = exp(middle + reach * x + 4 * pow(x, 9));
  }
  t.narrowest_skewed = 4 * reach / FIXED_GUARDS;
  return t;
}

tw_status tw_fit_epsilon(tw_pool *pool, const tw_units *units, const tw_epsilon_samples *samples,
                         tw_case_material *material) {
  const double top = samples->frequency[SAMPLES - 1];
  task t = pose(samples);
  const model m = search(&t, samples->tolerance);
  material->conductivity = m.conduction * top * conductivity_per_hertz(units);
  for (int c = 0; c < 3; c++) material->epsilon[c][c] = m.parameter[0].value;
  for (int kind = 0; kind < TW_POLE_KINDS; kind++) TW_NEW(pool, material->poles[kind], m.poles);
  for (int i = 0; i < m.poles; i++)
    material->poles[m.kind[i]][material->pole_count[m.kind[i]]++] =
        case_pole(m.kind[i], &m.parameter[1 + PER_POLE * i], top);
  return TW_OK;
}

static double complex susceptibility(tw_pole_kind kind, const tw_case_pole *pole, double f) {
  if (kind == TW_DEBYE) return pole->strength / CMPLX(1, -2 * M_PI * f * pole->time);
  const double square = pole->frequency * pole->frequency;
  const double complex motion = CMPLX(f * f, pole->damping * f);
  return kind == TW_DRUDE ? -square / motion
                          : CMPLX(pole->strength * square, -pole->skew * pole->frequency * f) / (square - motion);
}

void tw_note_fit_error(const tw_units *units, tw_case_material *material, double frequency, double complex epsilon) {
  double complex miss =
      CMPLX(material->epsilon[0][0], material->conductivity / (conductivity_per_hertz(units) * frequency)) - epsilon;
  for (int kind = 0; kind < TW_POLE_KINDS; kind++)
    for (int i = 0; i < material->pole_count[kind]; i++)
      miss += susceptibility(kind, &material->poles[kind][i], frequency);
  tw_case_table *table = &material->table;
  table->error = fmax(table->error, cabs(miss) / size_of(epsilon));
  table->loss_error = fmax(table->loss_error, fabs(cimag(miss)) / loss_of(epsilon));
}
