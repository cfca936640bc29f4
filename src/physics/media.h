/* What fills the elements. */
#ifndef TW_PHYSICS_MEDIA_H
#define TW_PHYSICS_MEDIA_H

#include "case/case.h"
#include "mesh/mesh.h"
#include "physics/filter.h"

/* All is relative to vacuum, and in the light units of filter.h. Only `impedance` knows of dual problems. */
typedef struct {
  const tw_case_material *material; /* as the case gives it; for vacuum, one with no place or group */
  double epsilon[3][3], mu[3][3];   /* at infinite frequency; in 2D, they do not couple z with x or y */
  bool isotropic, dual;
  double least_epsilon, least_mu; /* eigenvalues, of the components that take part in the problem */
  double speed, impedance;        /* from those; in a dual problem, the impedance is that of the dual medium */
  /* From E to the current of conduction and of the poles: epsilon dE/dt = curl H - current. The variables are scaled so
   * that each stores the energy x^2 / 2. */
  tw_filter current;
  /* The part of epsilon's diagonal that stands for a response too fast to follow. It is not the material's own. */
  double added_epsilon;

  /* Waves cannot enter a good conductor. Its elements are left out, and its faces are walls with this impedance. */
  bool conductor;
  tw_filter surface;
  double skin_depth, loss_error; /* the greatest in the band; the second is an estimate, and relative */
} tw_medium;

static inline bool tw_is_instantaneous(const tw_medium *medium) {
  return medium->current.direct == 0 && medium->current.count == 0;
}

static inline double tw_greatest_entry(const double tensor[3][3]) {
  return fmax(fmax(tensor[0][0], tensor[1][1]), tensor[2][2]);
}

/* For exp(-i frequency t), so loss makes the imaginary part positive. Of a tensor, along its least axis. */
static inline double complex tw_permittivity(const tw_medium *medium, double frequency) {
  return medium->least_epsilon + I * tw_filter_response(&medium->current, frequency) / frequency;
}

/* What a material's Lorentz and Debye poles add to its static epsilon. */
static inline double tw_bound_strength(const tw_case_material *material) {
  double sum = 0;
  for (int kind = TW_LORENTZ; kind <= TW_DEBYE; kind++)
    for (int i = 0; i < material->pole_count[kind]; i++) sum += fmax(material->poles[kind][i].strength, 0);
  return sum;
}

/* Changes the constant part, along every axis, and what follows from it. */
void tw_add_epsilon(tw_medium *medium, double amount);

/* Gives E the value that it has, with the same D, once the response of added_epsilon has settled. */
void tw_settle_field(const tw_medium *medium, double field[3]);

/* With Hz out of the plane, the solver works on the dual problem: Z0 H for E, -E / Z0 for H, and mu for epsilon. */
static inline bool tw_is_dual(const tw_case *problem, const tw_mesh *mesh) {
  return mesh->dimension == 2 && problem->polarization == TW_HZ;
}

/* The medium of each region label. The pool owns *media. Collective. */
tw_status tw_bind_media(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, tw_medium **media);

#endif
