#include "physics/conductor.h"

#include "base/comm.h"
#include "mesh/geometry.h"
#include "mesh/side.h"
#include "physics/fit.h"

/* Sums over all that has one material of the case. Its surface is where it meets others. */
typedef struct {
  double volume, surface, surface_heights; /* the last weighs each face with its element's height over it */
  double normals[3][3];                    /* the products of the unit normal's components, over the surface */
} body;

typedef struct {
  double of_surface, of_elements; /* estimates of the relative error in the loss, either way */
  double skin_depth;              /* the greatest */
} comparison;

tw_status tw_fit_surface(tw_pool *pool, const tw_medium *medium, tw_frequency_range range, tw_filter *surface,
                         double *error) {
  tw_fit_samples samples = {.least = range.least, .most = range.most, .tolerance = 1e-3};
  for (int k = 0; k < TW_FIT_SAMPLES; k++)
    samples.value[k] =
        sqrt(medium->least_mu) / csqrt(tw_permittivity(medium, tw_fit_frequency(range.least, range.most, k)));
  return tw_fit_passive(pool, &samples, surface, error);
}

/* Vacuum comes last. */
static int body_of(const tw_case *problem, const tw_medium *medium) {
  return medium->material->place ? (int)(medium->material - problem->materials) : problem->material_count;
}

static tw_status measure_bodies(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, const tw_medium *media,
                                body **bodies) {
  int32_t(*beyond)[4];
  TW_NEW(pool, beyond, mesh->element_count);
  TW_NEW(pool, *bodies, problem->material_count + 1);
  TW_TRY(tw_find_labels_beyond(pool, mesh, beyond));
  for (int64_t element = 0; element < mesh->element_count; element++) {
    const tw_medium *medium = &media[mesh->region_label[element]];
    const double volume = tw_element_volume(mesh, element);
    body *sums = &(*bodies)[body_of(problem, medium)];
    sums->volume += volume;
    for (int face = 0; face <= mesh->dimension; face++) {
      if (mesh->neighbour[element][face] == TW_NO_NEIGHBOUR ||
          media[beyond[element][face]].material == medium->material)
        continue;
      tw_frame frame;
      tw_element_frame(mesh, element, &frame);
      const double *normal = frame.gradient[face], length = sqrt(tw_dot(normal, normal));
      sums->surface += mesh->dimension * volume * length;
      for (int i = 0; i < 9; i++)
        sums->normals[i / 3][i % 3] += mesh->dimension * volume * normal[i / 3] * normal[i % 3] / length;
      sums->surface_heights += mesh->dimension * volume;
    }
  }
  tw_pool_release(pool, beyond);
  return tw_sum_reals(pool->context, &(*bodies)->volume,
                      (int64_t)(sizeof(body) / sizeof(double)) * (problem->material_count + 1));
}

/* The least epsilon mu in the mesh, as the measure of what surrounds a metal. */
static double thinnest_medium(const tw_case *problem, const tw_mesh *mesh, const body *bodies, const tw_medium *media,
                              double frequency) {
  double least = INFINITY;
  for (int label = 0; label < mesh->regions.label_count; label++)
    if (bodies[body_of(problem, &media[label])].volume > 0)
      least = fmin(least, cabs(tw_permittivity(&media[label], frequency)) * media[label].least_mu);
  return least;
}

/* Whether all the faces of its surface are parallel. */
static bool is_flat(const body *sums) {
  double squares = 0;
  for (int i = 0; i < 3; i++) squares += tw_dot(sums->normals[i], sums->normals[i]);
  return sqrt(squares) > (1 - 1e-9) * sums->surface;
}

/* A surface impedance misses the waves that come through, the surface's curvature (taken as that of a wire as thick as
 * the body), waves that enter at a slant, and anisotropy. Polynomials miss a skin that is thin beside their element. */
static comparison compare(const tw_medium *medium, const body *sums, int order, tw_frequency_range range,
                          const double *outside) {
  const double thickness = 2 * sums->volume / sums->surface, height = sums->surface_heights / sums->surface;
  comparison result = {0};
  for (int k = 0; k < TW_FIT_SAMPLES; k++) {
    const double frequency = tw_fit_frequency(range.least, range.most, k);
    const double complex epsilon = tw_permittivity(medium, frequency);
    const double complex wave = frequency * csqrt(epsilon * medium->least_mu);
    const double depth = 1 / fabs(cimag(wave));
    const double error = 2 * exp(-thickness / depth) + (is_flat(sums) ? 0 : depth / (2 * thickness)) +
                         (outside[k] / medium->least_mu + tw_greatest_entry(medium->epsilon) - medium->least_epsilon) /
                             (2 * cabs(epsilon)) +
                         tw_greatest_entry(medium->mu) / medium->least_mu - 1;
    result.of_surface = fmax(result.of_surface, error);
    result.of_elements =
        fmax(result.of_elements, 2 * exp(-M_SQRT2 * (order + 1) * (order + 1) / (cabs(wave) * height)));
    result.skin_depth = fmax(result.skin_depth, depth);
  }
  return result;
}

tw_status tw_choose_conductors(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, tw_frequency_range range,
                               tw_medium *media) {
  body *bodies;
  TW_TRY(measure_bodies(pool, problem, mesh, media, &bodies));
  double outside[TW_FIT_SAMPLES];
  for (int k = 0; k < TW_FIT_SAMPLES; k++)
    outside[k] = thinnest_medium(problem, mesh, bodies, media, tw_fit_frequency(range.least, range.most, k));
  for (int label = 0; label < mesh->regions.label_count; label++) {
    tw_medium *medium = &media[label];
    const body *own = &bodies[body_of(problem, medium)];
    if (tw_is_instantaneous(medium) || own->surface == 0) continue;
    const comparison choice = compare(medium, own, problem->order, range, outside);
    medium->conductor = choice.of_surface < fmin(choice.of_elements, 0.2);
    if (!medium->conductor) continue;
    TW_TRY(tw_fit_surface(pool, medium, range, &medium->surface, &medium->loss_error));
    medium->loss_error += choice.of_surface;
    medium->skin_depth = choice.skin_depth;
  }
  return TW_OK;
}

void tw_tell_of_conductors(tw_context *context, const tw_case *problem, const tw_mesh *mesh, const tw_medium *media) {
  const char *space = problem->units.si ? " " : "", *unit = problem->units.length_name;
  const tw_medium *end = media + mesh->regions.label_count;
  for (const tw_case_material *material = problem->materials; material < problem->materials + problem->material_count;
       material++) {
    const tw_medium *medium = media;
    while (medium < end && medium->material != material) medium++;
    if (medium == end || !medium->conductor) continue;
    tw_note(context,
            "%s: waves enter \"%s\" by at most %.3g%s%s, so it is taken as a surface impedance, with no field inside",
            material->place, material->group, medium->skin_depth, space, unit);
    if (medium->loss_error > 0.02)
      tw_warn(context,
              "%s: \"%s\" is not many skin depths thick, so its loss may be off by %.0f%%; "
              "to resolve the skin, make the elements at its surface %.3g%s%s thin",
              material->place, material->group, 100 * medium->loss_error, medium->skin_depth, space, unit);
  }
}
