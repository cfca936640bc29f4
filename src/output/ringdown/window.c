/* A window is fitted twice, from different stretches of its samples and with different lags. How far a line moves
 * between the fits is its error, and the lines that noise makes move far. */
#include "output/ringdown/window.h"

#include "output/ringdown/pencil.h"

#include <math.h>
#include <stdlib.h>

static const double least_q = 2;
static const double q_tolerance = 3e-4;
/* In multiples of the noise: the weakest line that is listed, and the strongest part that a fit may leave over. */
static const double least_strength = 30, most_left_over = 300;
/* A line that is a smaller share of the signal may have a larger error, in proportion. Only for the very weakest may
 * that be above `most_error` of the frequency. */
static const double full_strength = 0.03, very_weak = 1e-4, most_error = 2e-5;

typedef struct {
  double complex frequency;
  double error, strength;    /* the strength is its root mean square in the samples */
  double complex *amplitude; /* of each channel, at the time `peak` */
  double peak;
  int head; /* the surest line of its mode */
} line;

typedef struct {
  const tw_window *window;
  double centre, spacing, duration; /* of the samples */
  tw_samples samples;
  int count;
  line *lines;                  /* by rising error */
  double complex *sum, *moment; /* of each channel */
} window_fit;

static tw_status shift_and_thin(tw_pool *pool, window_fit *fit) {
  const tw_record *record = fit->window->record;
  const tw_thinning *thinning = &fit->window->thinning;
  const int64_t channels = record->channels;
  double complex *turn;
  TW_NEW(pool, turn, fit->window->length);
  TW_NEW(pool, fit->samples.values, fit->samples.count * channels);
  for (int64_t row = 0; row < fit->window->length; row++)
    turn[row] = cexp(2 * M_PI * I * fit->centre * tw_record_spacing(record) * (double)row);
  for (int64_t n = 0; n < fit->samples.count; n++)
    for (int64_t tap = 0, row = n * thinning->factor; tap < thinning->taps; tap++, row++) {
      const double complex weight = thinning->weight[tap] * turn[row];
      for (int64_t c = 0; c < channels; c++)
        fit->samples.values[n * channels + c] += weight * record->values[row * channels + c];
    }
  return tw_multiply_samples(pool, &fit->samples);
}

static double square(double complex value) { return creal(value) * creal(value) + cimag(value) * cimag(value); }

static double length_of(const double complex *vector, int64_t count) {
  double sum = 0;
  for (int64_t i = 0; i < count; i++) sum += square(vector[i]);
  return sqrt(sum);
}

/* Of a wave that is 1 at its loudest. */
static double root_mean_square(const window_fit *fit, double complex frequency) {
  const double fall = 4 * M_PI * fabs(cimag(frequency)) * fit->spacing, count = fit->samples.count;
  return fall > 0 ? sqrt(expm1(-fall * count) / expm1(-fall) / count) : 1;
}

static int compare_errors(const void *a, const void *b) {
  const double first = ((const line *)a)->error, second = ((const line *)b)->error;
  return (first > second) - (first < second);
}

static tw_status find_lines(tw_pool *pool, window_fit *fit, double *left_over) {
  const tw_samples *samples = &fit->samples;
  const int count = samples->count;
  const double noise = fit->window->goal->noise * fit->window->size;
  tw_waves waves, others;
  double complex *amplitudes;
  TW_TRY(tw_find_waves(pool, samples, 0, count, count / 4, noise, &waves));
  TW_TRY(tw_find_waves(pool, samples, 1, count * 7 / 8, count * 2 / 7, noise, &others));
  TW_TRY(tw_find_amplitudes(pool, samples, &waves, &amplitudes));
  TW_NEW(pool, fit->lines, waves.count);
  for (int i = 0; i < waves.count; i++) {
    double moved = 1;
    for (int j = 0; j < others.count; j++) moved = fmin(moved, cabs(waves.frequency[i] - others.frequency[j]));
    line *found = &fit->lines[fit->count++];
    *found = (line){.frequency = fit->centre + waves.frequency[i] / fit->spacing,
                    .amplitude = amplitudes + i * samples->channels,
                    .peak = fit->spacing * tw_loudest_sample(samples, waves.frequency[i])};
    found->strength = length_of(found->amplitude, samples->active) * root_mean_square(fit, found->frequency);
    /* The two fits share most of their noise, and may agree by chance. */
    found->error = 2 * moved / fit->spacing + noise / (2 * M_PI * fit->duration * fmax(found->strength, noise));
  }
  qsort(fit->lines, (size_t)fit->count, sizeof *fit->lines, compare_errors);
  *left_over = waves.left_over;
  return TW_OK;
}

static tw_sharpness sharpness_at(const window_fit *fit, double complex frequency) {
  const tw_fit_goal *goal = fit->window->goal;
  const double in_band = fmin(fmax(creal(frequency), goal->least), goal->most);
  const tw_sharpness shares = goal->sharpness(goal->user, in_band);
  const double damping = fmin(shares.damping * in_band, -cimag(frequency));
  return (tw_sharpness){fmax(shares.blur * in_band, damping / 2),
                        fmax(shares.tolerance * in_band, -q_tolerance * cimag(frequency)), damping};
}

/* A mesh may damp one line of a degenerate mode far more than another. */
static bool is_split_by_mesh(const window_fit *fit, double complex a, double complex b) {
  const double damping = fmax(sharpness_at(fit, a).damping, sharpness_at(fit, b).damping);
  return fabs(creal(a - b)) < damping / 2 && fabs(cimag(a - b)) < damping;
}

/* A line joins the nearest surer one from which the goal or its own error does not set it apart. */
static void group_lines(window_fit *fit) {
  for (int i = 0; i < fit->count; i++) {
    line *joining = &fit->lines[i];
    const double width = 1 / (2 * M_PI * fit->duration) + fabs(cimag(joining->frequency)) / 10;
    const double reach = sharpness_at(fit, joining->frequency).blur + fmin(2 * joining->error, width);
    double nearest = INFINITY;
    joining->head = i;
    for (int j = 0; j < i; j++) {
      const double distance = cabs(joining->frequency - fit->lines[j].frequency);
      if (fit->lines[j].head != j || distance >= nearest) continue;
      if (distance >= reach && !is_split_by_mesh(fit, joining->frequency, fit->lines[j].frequency)) continue;
      nearest = distance;
      joining->head = j;
    }
  }
}

/* Sums a mode's lines at a time, and their distances from its head as the moment. */
static void add_lines(window_fit *fit, int head, double time) {
  for (int64_t c = 0; c < fit->samples.channels; c++) fit->sum[c] = fit->moment[c] = 0;
  for (const line *member = fit->lines + head; member < fit->lines + fit->count; member++) {
    if (member->head != head) continue;
    const double complex phase = cexp(-2 * M_PI * I * (member->frequency - fit->centre) * (time - member->peak));
    for (int64_t c = 0; c < fit->samples.channels; c++) {
      fit->sum[c] += phase * member->amplitude[c];
      fit->moment[c] += phase * member->amplitude[c] * (member->frequency - fit->lines[head].frequency);
    }
  }
}

/* Lines that are barely told apart are each unsure, but the rate at which their sum turns is not. Their beat passes for
 * a decay only as far as their patterns overlap, which is little if many channels take part. */
static tw_mode blend_lines(window_fit *fit, int head) {
  const line *surest = &fit->lines[head];
  const int64_t channels = fit->samples.active;
  add_lines(fit, head, fmin(fit->duration / 2, 1 / (4 * M_PI * fabs(cimag(surest->frequency)))));
  const double length = length_of(fit->sum, channels);
  double complex shift = 0;
  double fourth_powers = 0;
  for (int64_t c = 0; c < channels; c++) {
    shift += fit->moment[c] * conj(fit->sum[c]) / (length * length);
    fourth_powers += square(fit->sum[c] / length) * square(fit->sum[c] / length);
  }
  for (int64_t c = 0; c < channels; c++) fit->moment[c] -= shift * fit->sum[c];
  const double spread = length_of(fit->moment, channels) / length, beat = spread * sqrt(fourth_powers);
  const double complex blend = surest->frequency + shift;
  if (surest->error <= beat || cabs(shift) == 0)
    return (tw_mode){creal(blend), -cimag(surest->frequency), surest->error, .spread = spread};
  /* What is left is the error that the head has with no neighbour, which the lines' own errors hide. */
  return (tw_mode){creal(blend), -cimag(blend), fmax(beat, surest->error / 10), .spread = spread};
}

static double shown_amplitude(const window_fit *fit, const tw_mode *mode) {
  const tw_window *window = fit->window;
  const tw_record *record = window->record;
  const double complex frequency = CMPLX(mode->frequency, -mode->decay);
  const double gain = cabs(tw_thinning_gain(&record->thinning, frequency * record->interval) *
                           tw_thinning_gain(&window->thinning, (frequency - fit->centre) * tw_record_spacing(record)));
  double greatest = 0;
  for (int64_t i = 0; i < window->goal->shown_vectors; i++) greatest = fmax(greatest, length_of(fit->sum + 3 * i, 3));
  return 2 * greatest / gain;
}

static tw_status judge_mode(tw_pool *pool, window_fit *fit, int head, double left_over, tw_modes *modes) {
  const tw_window *window = fit->window;
  const double complex frequency = fit->lines[head].frequency;
  const double weakest = least_strength * window->goal->noise;
  if (creal(frequency) < window->least || creal(frequency) > window->most ||
      creal(frequency) < 2 * least_q * fabs(cimag(frequency)) || fit->lines[head].strength < weakest * window->size)
    return TW_OK;
  tw_mode mode = blend_lines(fit, head);
  add_lines(fit, head, fit->lines[head].peak);
  const double mean = root_mean_square(fit, frequency), strength = length_of(fit->sum, fit->samples.active) * mean;
  const double shown = length_of(fit->sum, 3 * window->goal->shown_vectors) * mean;
  const double fall = 2 * M_PI * mode.decay * fit->duration, share = strength / window->size;
  const bool is_ringing = fall < 8; /* or else a longer record would tell no more of it */

  const tw_sharpness sharpness = sharpness_at(fit, frequency);
  const double shortfall = fmax(mode.error / sharpness.tolerance, mode.spread / (2 * sharpness.blur));
  const double least_weight = share > very_weak ? sharpness.tolerance / (most_error * mode.frequency) : 0;
  const double weight = fmin(1, fmax(share / full_strength, least_weight));
  if (is_ringing) modes->verdict.shortfall = fmax(modes->verdict.shortfall, shortfall * weight);

  const double width = 1 / (2 * M_PI * fit->duration) + fabs(mode.decay);
  const bool is_sure = mode.error < 0.05 * width && fall > -0.1 && strength > least_strength * left_over;
  if (!is_sure && is_ringing) modes->verdict.doubt = fmax(modes->verdict.doubt, share);
  if (!is_sure || shown < weakest * window->shown_size) return TW_OK;
  mode.gauged = length_of(fit->sum + fit->samples.active, window->goal->passive) * mean / strength;
  add_lines(fit, head, 0);
  mode.amplitude = shown_amplitude(fit, &mode);
  TW_RESERVE(pool, modes->mode, modes->capacity, modes->count + 1);
  modes->mode[modes->count++] = mode;
  return TW_OK;
}

tw_status tw_fit_window(tw_pool *pool, const tw_window *window, tw_modes *modes) {
  const int count = (int)tw_thinned_count(&window->thinning, window->length);
  const double spacing = tw_record_spacing(window->record) * (double)window->thinning.factor;
  window_fit fit = {.window = window,
                    .centre = (window->least + window->most) / 2,
                    .spacing = spacing,
                    .duration = spacing * (count - 1),
                    .samples = {.count = count,
                                .channels = window->record->channels,
                                .active = window->record->channels - window->goal->passive}};
  double left_over;
  TW_NEW(pool, fit.sum, fit.samples.channels);
  TW_NEW(pool, fit.moment, fit.samples.channels);
  TW_TRY(shift_and_thin(pool, &fit));
  TW_TRY(find_lines(pool, &fit, &left_over));
  group_lines(&fit);
  *modes = (tw_modes){.verdict.crowded = left_over > most_left_over * window->goal->noise * window->size};
  for (int i = 0; i < fit.count; i++)
    if (fit.lines[i].head == i) TW_TRY(judge_mode(pool, &fit, i, left_over, modes));
  return TW_OK;
}
