/* The fit of resonances, on signals whose modes are known. */
#include "base/joined.h"
#include "output/ringdown/modes.h"

#include <stdlib.h>

enum { MOST_WAVES = 400, MOST_CHANNELS = 96 };

typedef struct {
  double frequency, q, amplitude; /* a Q of 0 stands for no loss */
} wave;

/* The band is from 1 to 2. */
typedef struct {
  const wave *waves;
  int count, channels;
  double duration, noise, interval;
} signal;

static tw_sharpness sharpness(const void *user, double frequency) {
  (void)user, (void)frequency;
  return (tw_sharpness){.blur = 1e-5, .tolerance = 3e-8, 0};
}

/* Each wave has its amplitude in the first channel, the only one of the shown vector, and a random one in the rest. */
static tw_modes fit(tw_pool *pool, signal given) {
  unsigned short seed[3] = {7};
  double complex(*pattern)[MOST_CHANNELS] = allocate(pool, given.count, sizeof *pattern);
  for (int i = 0; i < given.count; i++)
    for (int c = 0; c < given.channels; c++)
      pattern[i][c] = given.waves[i].amplitude * (c >= 3 ? 2 * erand48(seed) : c == 0) * cexp(7 * I * erand48(seed));
  const double interval = given.interval > 0 ? given.interval : 0.1;
  tw_record record;
  assert_ok(pool->context, tw_record_create(pool, given.channels, interval, 2, &record));
  for (int n = 0; n * interval < given.duration; n++) {
    double sample[MOST_CHANNELS];
    for (int c = 0; c < given.channels; c++) sample[c] = given.noise * (2 * erand48(seed) - 1);
    for (int i = 0; i < given.count; i++) {
      const wave *w = &given.waves[i];
      const double complex now = cexp(-M_PI * w->frequency * n * interval * (2 * I + (w->q > 0 ? 1 / w->q : 0)));
      for (int c = 0; c < given.channels; c++) sample[c] += creal(pattern[i][c] * now);
    }
    assert_ok(pool->context, tw_record_add(&record, sample));
  }
  const tw_fit_goal goal = {1, 2, 3e-7, 1, 0, sharpness, NULL};
  tw_modes modes;
  assert_ok(pool->context, tw_fit_modes(pool, &record, &goal, &modes));
  return modes;
}

/* The modes are the first waves, within the tolerance and within a few times their own error. */
static void assert_modes(const tw_modes *modes, const wave *waves, int count, double tolerance) {
  assert_int_equal(modes->count, count);
  for (int i = 0; i < modes->count; i++) {
    const tw_mode *mode = &modes->mode[i];
    const double decay = waves[i].q > 0 ? waves[i].frequency / (2 * waves[i].q) : 0;
    const double off = hypot(mode->frequency - waves[i].frequency, mode->decay - decay);
    assert_at_most(off, tolerance);
    assert_at_most(off, 5 * mode->error);
    assert_near(mode->amplitude / waves[i].amplitude, 1, 0.02);
  }
}

static void a_few_periods_give_every_q_from_3_to_a_million(void **state) {
  const wave waves[] = {{1.05, 1e6, 1}, {1.2, 3, 1}, {1.4, 0, 2}, {1.7, 40, 0.5}, {1.95, 1e3, 0.1}};
  const tw_modes modes = fit(*state, (signal){waves, 5, 96, 12, 0, 0});
  assert_modes(&modes, waves, 5, 1e-9);
  assert_at_most(modes.verdict.shortfall, 1);
}

static void one_channel_is_enough_for_a_longer_record(void **state) {
  const wave waves[] = {{1.1, 500, 1}, {1.13, 80, 1}, {1.8, 0, 0.01}};
  const tw_modes modes = fit(*state, (signal){waves, 3, 3, 60, 1e-7, 0});
  assert_modes(&modes, waves, 3, 1e-6);
}

static void a_long_record_keeps_the_modes_that_die_early(void **state) {
  const wave waves[] = {{1.1, 6, 1}, {1.3, 1e7, 1e-2}, {1.5, 100, 1}, {1.9, 2000, 1}};
  const tw_modes modes = fit(*state, (signal){waves, 4, 12, 700, 1e-7, 0});
  assert_modes(&modes, waves, 4, 1e-6);
}

static void a_weak_mode_shows_beside_strong_ones_outside_the_band(void **state) {
  const wave waves[] = {{1.01, 1e4, 1e-3}, {1.5, 300, 2e-4}, {0.99, 0, 1}, {2.002, 1e3, 1}, {0, 0, 1}, {3.7, 0, 1}};
  for (int duration = 40; duration < 400; duration *= 2) {
    const tw_modes modes = fit(*state, (signal){waves, 6, 48, duration, 3e-7, 0});
    assert_modes(&modes, waves, 2, 2e-5);
  }
}

static void thinning_lets_no_high_frequency_into_the_band(void **state) {
  wave waves[41] = {{1.4, 900, 0.1}};
  for (int i = 1; i < 41; i++) waves[i] = (wave){2.1 + 0.53 * i, 0, 1};
  const tw_modes modes = fit(*state, (signal){waves, 41, 24, 30, 1e-7, 0.0123});
  assert_modes(&modes, waves, 1, 1e-6);
}

static void a_close_pair_is_resolved_and_a_split_mode_is_one(void **state) {
  const wave waves[] = {{1.2, 5e3, 1}, {1.2004, 2e3, 1}, {1.7, 1600, 1}, {1.700004, 1600, 1}, {1.700007, 1600, 1}};
  int duration = 8;
  tw_modes modes = fit(*state, (signal){waves, 5, 96, duration, 3e-7, 0});
  for (; modes.verdict.shortfall > 1 && duration < 1000; duration += duration / 4)
    modes = fit(*state, (signal){waves, 5, 96, duration, 3e-7, 0});
  assert_at_most(duration, 200); /* Fourier's transform would need 2500 */
  assert_near((double)modes.count--, 3, 0);
  assert_modes(&modes, waves, 2, 1e-6);
  assert_near(modes.mode[2].frequency, 1.7000035, 3.5e-6);
  assert_near(1.7 / (2 * modes.mode[2].decay), 1600, 1.6);
}

static void a_dense_spectrum_converges_only_when_it_is_whole(void **state) {
  wave waves[MOST_WAVES / 2];
  unsigned short seed[3] = {3};
  for (int i = 0; i < MOST_WAVES / 2; i++)
    waves[i] = (wave){1 + (i + 0.1 + 0.8 * erand48(seed)) / 150, 3e3 * (1 + i % 7), 0.05 + erand48(seed)};
  const tw_modes early = fit(*state, (signal){waves, MOST_WAVES / 2, 48, 60, 1e-6, 0});
  assert_true(early.verdict.doubt > 0.01 && early.verdict.shortfall > 1);
  assert_int_equal(early.count, 0);
  const tw_modes late = fit(*state, (signal){waves, MOST_WAVES / 2, 48, 450, 1e-6, 0});
  assert_at_most(late.verdict.shortfall, 1);
  assert_modes(&late, waves, 150, 1e-7);
}

static void noise_gives_no_line(void **state) {
  const wave waves[] = {{1.5, 1e3, 1}};
  for (int duration = 10; duration < 300; duration += duration / 2)
    for (int power = 2; power < 8; power += 2) {
      const double noise = pow(10, -power);
      const tw_modes modes = fit(*state, (signal){waves, 1, 6, duration, noise, 0});
      assert_modes(&modes, waves, 1, noise);
      assert_int_equal(fit(*state, (signal){waves, 0, 6, duration, noise, 0}).count, 0);
    }
}

static void silence_has_no_modes_and_a_short_record_does_not_converge(void **state) {
  const tw_modes silence = fit(*state, (signal){NULL, 0, 6, 10, 0, 0});
  assert_true(silence.count == 0 && silence.verdict.shortfall == 0);
  const tw_modes brief = fit(*state, (signal){&(wave){1.5, 0, 1}, 1, 6, 1, 0, 0});
  assert_true(brief.count == 0 && brief.verdict.crowded && brief.verdict.shortfall > 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_few_periods_give_every_q_from_3_to_a_million),
      cmocka_unit_test(one_channel_is_enough_for_a_longer_record),
      cmocka_unit_test(a_long_record_keeps_the_modes_that_die_early),
      cmocka_unit_test(a_weak_mode_shows_beside_strong_ones_outside_the_band),
      cmocka_unit_test(thinning_lets_no_high_frequency_into_the_band),
      cmocka_unit_test(a_close_pair_is_resolved_and_a_split_mode_is_one),
      cmocka_unit_test(a_dense_spectrum_converges_only_when_it_is_whole),
      cmocka_unit_test(noise_gives_no_line),
      cmocka_unit_test(silence_has_no_modes_and_a_short_record_does_not_converge),
  };
  return cmocka_run_group_tests(tests, join_ranks, leave_ranks);
}
