/* Slow surface waves have the frequency at which the ratio of the two permittivities takes some value. A stretch turns
 * those values off the real axis, and a wave grows if the metal's permittivity passes below its value. So the metal
 * takes a detour around them all. */
#include "physics/plasmons.h"

#include "base/comm.h"
#include "mesh/geometry.h"
#include "mesh/side.h"
#include "physics/detour.h"
#include "physics/shell.h"

/* The greatest of each, over a region label's elements in the layer. */
typedef struct {
  double beside;        /* the permittivity of the other media that they touch there */
  double normal[3];     /* the components of the unit normals where they do */
  double sigma, second; /* an element's two greatest rates */
  double exposure;      /* about how much of a wave gets to the element and back */
} zone;

typedef struct {
  const zone *zone;
  const tw_medium *medium;
  double shift;
  int dimension;
  /* In the band. Its permittivity is then far below zero only just above a resonance, where waves grow slowly. */
  bool is_dielectric;
} site;

static bool is_flat(const zone *z) { return z->normal[0] + z->normal[1] + z->normal[2] < 1.001; }

/* The waves of films and gaps have the ratios -tanh(x / stretch), for x > 0. The first terms hold that spiral, with a
 * third to spare, and triangles add nothing to it. Unstructured tetrahedra have waves of their own, whose reach is from
 * experiment. On a surface they spread as the stretch distorts the elements, and furthest along a wire. Where two axes
 * are stretched they fill the metal too, once four times the stretch's angle passes half a turn. */
static tw_obstacle growing_values(const void *data, double frequency) {
  const site *at = data;
  const double complex stretch = 1 + at->zone->sigma / CMPLX(at->shift, -frequency);
  const double angle = carg(stretch), distortion = fmin(cabs(stretch), 5);
  double length = 1.3 + 0.4 * tan(angle), height = 0.55 * tan(angle);
  if (at->dimension == 3) {
    const bool in_corner = at->zone->second > 0;
    double spread = (in_corner ? 1.2 : 0.6) * tan(angle) * distortion;
    if (in_corner && !at->is_dielectric) spread += 60 * sin(fmin(fmax(4 * angle - M_PI, 0), M_PI / 2));
    length += spread;
    height += 0.3 * spread;
    if (!is_flat(at->zone) && !at->is_dielectric) {
      length = fmax(length, 8 + 16 * distortion);
      height = fmax(height, 8 * distortion * sin(angle));
    }
  }
  const double least = at->medium->least_epsilon, anisotropy = tw_greatest_entry(at->medium->epsilon) - least;
  const double beside = fmax(at->zone->beside, 1);
  return (tw_obstacle){-length * beside - anisotropy, 0.1 * least, height * beside};
}

static void add_element(const tw_pml *pml, const tw_mesh *mesh, int64_t element, zone *own) {
  const double into_corner = 0.1;
  double sigma[3], nepers = 0;
  tw_pml_rates(pml, mesh, element, sigma);
  for (int axis = 0; axis < 3; axis++) {
    own->sigma = fmax(own->sigma, sigma[axis]);
    own->second = fmax(own->second, fmin(sigma[axis], sigma[(axis + 1) % 3]));
  }
  for (int side = 0; side < 6; side++)
    if (tw_is_in_back_half(pml, mesh, element, side % 2, side / 2))
      nepers += pml->sigma[0][side % 2][side / 2] * tw_layer_thickness(pml, side % 2, side / 2);
  own->exposure = fmax(own->exposure, exp(-nepers) * (tw_is_in_corner(pml, mesh, element) ? into_corner : 1));
}

static void add_interface(const tw_mesh *mesh, int64_t element, int face, const tw_medium *other, double frequency,
                          zone *own) {
  tw_frame frame;
  tw_element_frame(mesh, element, &frame);
  const double *normal = frame.gradient[face], length = sqrt(tw_dot(normal, normal));
  for (int c = 0; c < 3; c++) own->normal[c] = fmax(own->normal[c], fabs(normal[c]) / length);
  own->beside = fmax(own->beside, fmax(tw_greatest_entry(other->epsilon), creal(tw_permittivity(other, frequency))));
}

static tw_status survey_zones(tw_pool *pool, const tw_pml *pml, const tw_mesh *mesh, const tw_medium *media,
                              double frequency, zone **zones) {
  int32_t(*beyond)[4];
  TW_NEW(pool, beyond, mesh->element_count);
  TW_NEW(pool, *zones, mesh->regions.label_count);
  TW_TRY(tw_find_labels_beyond(pool, mesh, beyond));
  for (int64_t element = 0; element < mesh->element_count; element++) {
    const int32_t label = mesh->region_label[element];
    if (!pml->holds[label] || media[label].conductor || !media[label].current.count) continue;
    add_element(pml, mesh, element, &(*zones)[label]);
    for (int face = 0; face <= mesh->dimension; face++) {
      if (mesh->neighbour[element][face] == TW_NO_NEIGHBOUR || !pml->holds[beyond[element][face]]) continue;
      const tw_medium *other = &media[beyond[element][face]];
      if (!other->conductor && other->current.rate != media[label].current.rate)
        add_interface(mesh, element, face, other, frequency, &(*zones)[label]);
    }
  }
  tw_pool_release(pool, beyond);
  return tw_max_reals(pool->context, &(*zones)->beside,
                      (int64_t)(sizeof(zone) / sizeof(double)) * mesh->regions.label_count);
}

bool tw_may_have_plasmons(const tw_case *problem, const tw_mesh *mesh) {
  bool resonates = false;
  for (const tw_case_material *m = problem->materials; m < problem->materials + problem->material_count; m++)
    resonates |= m->pole_count[TW_DRUDE] || m->pole_count[TW_LORENTZ];
  return resonates && problem->pml.region && (mesh->dimension == 3 || problem->polarization == TW_HZ);
}

tw_status tw_damp_plasmons(tw_pool *pool, const tw_case *problem, const tw_pml *pml, const tw_mesh *mesh,
                           tw_medium *media, double *reflection) {
  *reflection = 0;
  if (!tw_may_have_plasmons(problem, mesh)) return TW_OK;
  tw_frequency_range band;
  zone *zones;
  TW_TRY(tw_find_frequency_range(pool->context, problem, mesh, &band));
  TW_TRY(survey_zones(pool, pml, mesh, media, band.most, &zones));
  for (int label = 0; label < mesh->regions.label_count; label++) {
    const bool has_corner = mesh->dimension == 3 && zones[label].second > 0;
    if ((zones[label].beside == 0 && !has_corner) || zones[label].sigma == 0) continue;
    const tw_medium *own = &media[label];
    const double least = fmin(creal(tw_permittivity(own, band.least)), creal(tw_permittivity(own, band.most)));
    const site at = {&zones[label], own, pml->shift, mesh->dimension, least > 1};
    double change;
    TW_TRY(tw_take_detour(pool, (tw_obstacles){growing_values, &at}, band, &media[label], &change));
    *reflection = fmax(*reflection, fmin(change / 2, 1) * zones[label].exposure);
  }
  return TW_OK;
}
