#include "physics/plasmons.h"

#include <string.h>

/* The relaxation's strength over the sum of the permittivities at an interface, and its rate over the plasmons'
 * frequency. Half this strength was measured to be enough. */
static const double full_strength = 4, relative_rate = 0.5;

/* The highest frequency at which the permittivity is negative and has little loss, or 0. */
static double plasma_edge(const tw_medium *medium) {
  enum { STEPS = 4000 };
  for (int step = 0; step < STEPS && medium->current.count; step++) {
    const double frequency = medium->current.rate * exp(-0.003 * step);
    const double complex epsilon =
        medium->least_epsilon + I * tw_filter_response(&medium->current, frequency) / frequency;
    if (creal(epsilon) < 0) return cimag(epsilon) < full_strength * medium->least_epsilon ? frequency : 0;
  }
  return 0;
}

static tw_status add_relaxation(tw_pool *pool, double strength, double rate, tw_medium *medium) {
  tw_filter *current = &medium->current;
  tw_variable *variable;
  TW_NEW(pool, variable, current->count + 1);
  memcpy(variable, current->variable, current->count * sizeof *variable);
  variable[current->count++] = (tw_variable){sqrt(strength) * rate, -sqrt(strength) * rate, rate, 0};
  current->variable = variable;
  current->direct += strength * rate;
  current->rate += rate * (1 + strength / medium->least_epsilon);
  return TW_OK;
}

/* The greatest permittivity of the other media in the layer, or 0 if it holds no other. */
static double epsilon_beside(const tw_pml *pml, int label_count, const tw_medium *media, const tw_medium *own) {
  double most = 0;
  for (int label = 0; label < label_count; label++)
    if (pml->holds[label] && !media[label].conductor && media[label].current.rate != own->current.rate)
      most = fmax(most, media[label].least_epsilon);
  return most;
}

/* The waves' gain is in proportion to sigma, so a metal whose plasmons are far faster needs little. */
tw_status tw_damp_plasmons(tw_pool *pool, const tw_pml *pml, int label_count, tw_medium *media) {
  double sigma = 0;
  for (int side = 0; side < 6; side++) sigma = fmax(sigma, pml->sigma[1][side % 2][side / 2]);
  for (int label = 0; label < label_count; label++) {
    tw_medium *own = &media[label];
    const double edge = pml->holds[label] && !own->conductor ? plasma_edge(own) : 0;
    const double beside = edge ? epsilon_beside(pml, label_count, media, own) : 0;
    if (!beside) continue;
    const double sum = own->least_epsilon + beside, frequency = edge * sqrt(own->least_epsilon / sum);
    TW_TRY(add_relaxation(pool, full_strength * sum * fmin(1, 2 * sigma / frequency), relative_rate * frequency, own));
    tw_note(pool->context, "a metal that runs into the PML gets more loss there, which keeps the run stable; plasmons "
                           "along it are partly reflected");
  }
  return TW_OK;
}
