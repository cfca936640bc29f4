#include "physics/plasmons.h"

#include "base/comm.h"
#include "mesh/side.h"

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

/* For each label in the layer, the greatest permittivity of the other media that it touches there, or 0. */
static tw_status find_epsilon_beside(tw_pool *pool, const tw_pml *pml, const tw_mesh *mesh, const tw_medium *media,
                                     double **most) {
  int32_t(*beyond)[4];
  TW_NEW(pool, beyond, mesh->element_count);
  TW_NEW(pool, *most, mesh->regions.label_count);
  TW_TRY(tw_find_labels_beyond(pool, mesh, beyond));
  for (int64_t element = 0; element < mesh->element_count; element++) {
    const int32_t own = mesh->region_label[element];
    for (int face = 0; pml->holds[own] && face <= mesh->dimension; face++) {
      if (mesh->neighbour[element][face] == TW_NO_NEIGHBOUR) continue;
      const tw_medium *other = &media[beyond[element][face]];
      if (pml->holds[beyond[element][face]] && !other->conductor && other->current.rate != media[own].current.rate)
        (*most)[own] = fmax((*most)[own], other->least_epsilon);
    }
  }
  tw_pool_release(pool, beyond);
  return tw_max_reals(pool->context, *most, mesh->regions.label_count);
}

/* A resonance above the band only stands for a dielectric's dispersion. Damping it would spoil the match. */
static bool is_dielectric(const tw_case *problem, const tw_medium *medium, double edge) {
  const double top = tw_light_frequency(&problem->units, problem->band.most);
  return problem->band.place && edge > top && creal(tw_permittivity(medium, top)) > 1;
}

/* The waves' gain is in proportion to sigma, so a metal whose plasmons are far faster needs little. */
tw_status tw_damp_plasmons(tw_pool *pool, const tw_case *problem, const tw_pml *pml, const tw_mesh *mesh,
                           tw_medium *media) {
  double sigma = 0, *epsilon_beside;
  TW_TRY(find_epsilon_beside(pool, pml, mesh, media, &epsilon_beside));
  for (int side = 0; side < 6; side++) sigma = fmax(sigma, pml->sigma[1][side % 2][side / 2]);
  for (int label = 0; label < mesh->regions.label_count; label++) {
    tw_medium *own = &media[label];
    const double edge = pml->holds[label] && !own->conductor ? plasma_edge(own) : 0;
    const double beside = edge ? epsilon_beside[label] : 0;
    if (!beside || is_dielectric(problem, own, edge)) continue;
    const double sum = own->least_epsilon + beside, frequency = edge * sqrt(own->least_epsilon / sum);
    TW_TRY(add_relaxation(pool, full_strength * sum * fmin(1, 2 * sigma / frequency), relative_rate * frequency, own));
    tw_note(pool->context, "a metal that runs into the PML gets more loss there, which keeps the run stable; plasmons "
                           "along it are partly reflected");
  }
  return TW_OK;
}
