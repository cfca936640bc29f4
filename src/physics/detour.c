/* Broad resonances, at the frequencies where the permittivity meets the obstacle, lift it over. They would raise it in
 * the band too, so the constant and the old poles give way. All these terms' weights come from least squares in the
 * band. An obstacle is no linear bound, but its tangents are; each round takes those that face the last round's curve.
 */
#include "physics/detour.h"

#include "physics/poles.h"
#include "physics/squares.h"

enum { CONSTANT, OLD_POLES, CONDUCTION, NEW_POLES, MOST_PAIRS = 6, MOST_TERMS = NEW_POLES + 2 * MOST_PAIRS };
enum { SAMPLES = 16, NEAR = 64, BESIDE = 32, GRID = NEAR + 2 * BESIDE, PASSIVE = 200, ROUNDS = 12 };
_Static_assert(MOST_TERMS + 1 <= TW_SQUARES_COLUMNS &&
                   2 * SAMPLES + MOST_TERMS + 1 + GRID + ROUNDS + PASSIVE + 2 <= TW_SQUARES_ROWS,
               "the problem must fit");

static const double scan_step = 1.001;
/* How far a detour's bounds reach to each side of it, as a factor in frequency. */
static const double reach = 4;
/* The share of the constant, and of the old poles, that may go. Waves get twice as fast, so the step is halved. */
static const double most_given_up = 0.75;

typedef struct {
  tw_obstacles obstacles;
  tw_frequency_range band, blocked;
  const tw_medium *medium;
  int count;                        /* of the terms */
  tw_variable pole[2 * MOST_PAIRS]; /* each is about as large as the input */
  double weight[MOST_TERMS];
  double tightest[ROUNDS]; /* where each round has come closest to the obstacle; these join the grid */
} detour;

static double between(double low, double high, double share) { return low * pow(high / low, share); }

/* The permittivity after some change, in a plane where the obstacle is the unit circle. */
static double complex in_radii(const detour *d, double frequency, double complex change) {
  const tw_obstacle o = d->obstacles.at(d->obstacles.data, frequency);
  const double complex epsilon = tw_permittivity(d->medium, frequency) + change;
  return CMPLX((2 * creal(epsilon) - o.left - o.right) / (o.right - o.left), cimag(epsilon) / o.height);
}

/* The highest run of blocked frequencies below `start`. Runs within reach of each other count as one. */
static bool find_blocked(detour *d, double start) {
  const double lowest = 1e-5 * d->medium->current.rate;
  d->blocked = (tw_frequency_range){0};
  double frequency = start;
  while ((frequency /= scan_step) > fmax(lowest, d->blocked.least / reach))
    if (cabs(in_radii(d, frequency, 0)) < 1)
      d->blocked = (tw_frequency_range){frequency, fmax(frequency, d->blocked.most)};
  return d->blocked.most > 0;
}

/* They overlap, and reach a little beyond the blocked frequencies. */
static void place_poles(detour *d) {
  const double low = d->blocked.least * 0.9, high = d->blocked.most * 1.3, span = log(high / low);
  const int pairs = (int)fmin(ceil(2 + span / 0.5), MOST_PAIRS);
  d->count = NEW_POLES + 2 * pairs;
  for (int i = 0; i < 2 * pairs; i += 2) {
    const double frequency = between(low, high, i / (2 * pairs - 2.0));
    d->pole[i] = (tw_variable){.in = frequency, .decay = 1.5 * span / (pairs - 1) * frequency, .turn = frequency};
    d->pole[i + 1] = (tw_variable){0};
  }
}

/* What each term adds to the permittivity. */
static void list_terms(const detour *d, double frequency, double complex term[MOST_TERMS]) {
  const double complex of_current = I * d->blocked.most / frequency;
  term[CONSTANT] = d->medium->least_epsilon;
  term[OLD_POLES] = tw_permittivity(d->medium, frequency) - term[CONSTANT];
  term[CONDUCTION] = of_current;
  for (int i = NEW_POLES; i < d->count; i += 2) {
    tw_respond_pair(&d->pole[i - NEW_POLES], frequency, &term[i]);
    term[i] *= of_current;
    term[i + 1] *= of_current;
  }
}

static double complex change_at(const detour *d, double frequency) {
  double complex term[MOST_TERMS], sum = 0;
  list_terms(d, frequency, term);
  for (int i = 0; i < d->count; i++) sum += d->weight[i] * term[i];
  return sum;
}

static double scale_at(const detour *d, double frequency) {
  return 1 / fmax(cabs(tw_permittivity(d->medium, frequency)), 1);
}

static double band_sample(const detour *d, int k) { return between(d->band.least, d->band.most, k / (SAMPLES - 1.0)); }

/* Adds a row: the terms' components along `normal`, and in one more column, whose weight stands for 1, the offset. */
static void add_row(const detour *d, const double complex term[MOST_TERMS], double complex normal, double offset,
                    bool bounded, tw_squares *problem) {
  const int row = problem->fitted + problem->bounded;
  for (int i = 0; i < d->count; i++) problem->column[i][row] = creal(conj(normal) * term[i]);
  problem->column[d->count][row] = offset;
  ++*(bounded ? &problem->bounded : &problem->fitted);
}

static void add_weight_row(const detour *d, int index, double factor, double offset, bool bounded,
                           tw_squares *problem) {
  double complex term[MOST_TERMS] = {0};
  term[index] = 1;
  add_row(d, term, factor, offset, bounded, problem);
}

static double find_tightest(const detour *d) {
  double frequency = d->blocked.least / reach, tightest = frequency, least = INFINITY;
  while ((frequency *= scan_step) < d->blocked.most * reach) {
    const double clearance = cabs(in_radii(d, frequency, change_at(d, frequency)));
    if (clearance < least) tightest = frequency;
    least = fmin(least, clearance);
  }
  return tightest;
}

static double grid_frequency(const detour *d, int k) {
  if (k >= GRID) return d->tightest[k - GRID];
  const double low = d->blocked.least, high = d->blocked.most;
  if (k < BESIDE) return between(low, low / reach, pow((k + 1.0) / BESIDE, 2));
  if (k < 2 * BESIDE) return between(high, high * reach, pow((k + 1.0 - BESIDE) / BESIDE, 2));
  return between(low, high, (k - 2 * BESIDE) / (NEAR - 1.0));
}

/* At first, the tangents face a curve that passes well above. */
static void keep_clear(const detour *d, double frequency, bool first, tw_squares *problem) {
  const tw_obstacle o = d->obstacles.at(d->obstacles.data, frequency);
  const double complex old = in_radii(d, frequency, 0);
  const double complex last = first ? old + 2 * I : in_radii(d, frequency, change_at(d, frequency));
  const double complex toward = last / cabs(last);
  double complex term[MOST_TERMS];
  list_terms(d, frequency, term);
  add_row(d, term, CMPLX(2 * creal(toward) / (o.right - o.left), cimag(toward) / o.height),
          creal(conj(toward) * old) - 1, true, problem);
}

static tw_frequency_range range_of_loss(const detour *d) {
  return (tw_frequency_range){fmin(d->band.least, d->blocked.least) / 30, fmax(d->band.most, d->blocked.most) * 30};
}

/* The first rows hold the weights themselves, which keeps them from growing large and cancelling. */
static void weigh(detour *d, int round) {
  const double restraint = 1e-4;
  tw_squares problem = {.count = d->count + 1};
  double complex term[MOST_TERMS];
  for (int i = 0; i < d->count; i++) add_weight_row(d, i, restraint, 0, false, &problem);
  add_weight_row(d, 0, 0, 1, false, &problem);
  for (int k = 0; k < SAMPLES; k++) {
    list_terms(d, band_sample(d, k), term);
    add_row(d, term, scale_at(d, band_sample(d, k)), 0, false, &problem);
    add_row(d, term, I * scale_at(d, band_sample(d, k)), 0, false, &problem);
  }
  for (int i = CONSTANT; i <= OLD_POLES; i++) add_weight_row(d, i, 1, most_given_up, true, &problem);
  for (int k = 0; k < GRID + round; k++) keep_clear(d, grid_frequency(d, k), round == 0, &problem);
  const tw_frequency_range range = range_of_loss(d);
  for (int k = 0; k < PASSIVE; k++) {
    list_terms(d, between(range.least, range.most, k / (PASSIVE - 1.0)), term);
    term[OLD_POLES] = 0;
    add_row(d, term, I, 0, true, &problem);
  }
  double target[TW_SQUARES_ROWS] = {0}, sum[TW_SQUARES_ROWS];
  target[d->count] = 1;
  tw_solve_squares(&problem, target, sum);
  for (int i = 0; i < d->count; i++) d->weight[i] = sum[i] / restraint / sum[d->count];
}

/* A little more conduction fills in where the new terms' loss dips below zero between the bounds, or beyond them. */
static void certify(detour *d) {
  const tw_frequency_range range = range_of_loss(d);
  detour added = *d;
  added.weight[OLD_POLES] = 0;
  double depth = 0, frequency = range.least / 100;
  double loss[3] = {NAN, NAN, NAN};
  while ((frequency *= scan_step) < range.most * 100) {
    loss[0] = loss[1], loss[1] = loss[2];
    loss[2] = cimag(change_at(&added, frequency)) * frequency / d->blocked.most;
    depth = fmax(depth, fabs(loss[0] - 2 * loss[1] + loss[2]) / 4 - loss[1]); /* a parabola dips half that far */
  }
  d->weight[CONDUCTION] += depth;
}

static tw_status apply(tw_pool *pool, const detour *d, tw_medium *medium) {
  const double kept = 1 + d->weight[OLD_POLES], top = d->blocked.most;
  const tw_filter old = medium->current;
  tw_filter *current = &medium->current;
  *current = (tw_filter){.direct = kept * old.direct + d->weight[CONDUCTION] * top};
  TW_NEW(pool, current->variable, old.count + d->count - NEW_POLES);
  for (const tw_variable *x = old.variable; x < old.variable + old.count; x++)
    current->variable[current->count++] = (tw_variable){sqrt(kept) * x->in, sqrt(kept) * x->out, x->decay, x->turn};
  for (int i = NEW_POLES; i < d->count; i += 2) {
    const tw_variable *x = &d->pole[i - NEW_POLES];
    const double in = sqrt(x->in * top * hypot(d->weight[i], d->weight[i + 1]));
    if (in == 0) continue;
    current->variable[current->count++] = (tw_variable){in, d->weight[i] * top * x->in / in, x->decay, x->turn};
    current->variable[current->count++] = (tw_variable){.out = d->weight[i + 1] * top * x->in / in};
  }
  tw_add_epsilon(medium, d->weight[CONSTANT] * medium->least_epsilon);
  return tw_find_rate(pool, medium->least_epsilon, current);
}

tw_status tw_take_detour(tw_pool *pool, tw_obstacles obstacles, tw_frequency_range band, tw_medium *medium,
                         double *change) {
  detour d = {.obstacles = obstacles, .band = band, .medium = medium};
  *change = 0;
  double start = 2 * medium->current.rate;
  while (medium->current.count && find_blocked(&d, start)) {
    place_poles(&d);
    for (int round = 0; round < ROUNDS; round++) {
      weigh(&d, round);
      d.tightest[round] = find_tightest(&d);
    }
    certify(&d);
    double most = 0;
    for (int k = 0; k < SAMPLES; k++)
      most = fmax(most, cabs(change_at(&d, band_sample(&d, k))) * scale_at(&d, band_sample(&d, k)));
    *change += most;
    TW_TRY(apply(pool, &d, medium));
    start = d.blocked.least / reach;
  }
  return TW_OK;
}
