#include "physics/conductor.h"

#include "base/comm.h"
#include "mesh/geometry.h"
#include "mesh/side.h"
#include "physics/fit.h"

/* Sums over a region label. Its surface is where it meets other labels. */
typedef struct {
  double volume, surface, surface_heights; /* the last weighs each face with its element's height over it */
} body;

typedef struct {
  double of_surface, of_elements; /* estimates of the relative error in the loss, either way */
  double skin_depth;              /* the greatest */
} comparison;

tw_status tw_fit_surface(tw_pool *pool, const tw_medium *medium, tw_frequency_range range, tw_place place,
                         tw_filter *surface) {
  tw_fit_samples samples = {.least = range.least, .most = range.most, .tolerance = 1e-3};
  for (int k = 0; k < TW_FIT_SAMPLES; k++)
    samples.value[k] =
        sqrt(medium->least_mu) / csqrt(tw_permittivity(medium, tw_fit_frequency(range.least, range.most, k)));
  double error;
  TW_TRY(tw_fit_passive(pool, &samples, surface, &error));
  if (!isfinite(surface->direct))
    return TW_FAIL(pool->context, TW_BAD_INPUT, "%s: the surface impedance is out of range; check the exponents",
                   place);
  if (error > 10 * samples.tolerance)
    tw_warn(pool->context, "%s: the surface impedance is fitted only to %.2g%%; a narrower band helps", place,
            100 * error);
  return TW_OK;
}

static tw_status measure_bodies(tw_pool *pool, const tw_mesh *mesh, body **bodies) {
  int32_t(*beyond)[4];
  TW_NEW(pool, beyond, mesh->element_count);
  TW_NEW(pool, *bodies, mesh->regions.label_count);
  TW_TRY(tw_find_labels_beyond(pool, mesh, beyond));
  for (int64_t element = 0; element < mesh->element_count; element++) {
    const int32_t label = mesh->region_label[element];
    const double volume = tw_element_volume(mesh, element);
    body *sums = &(*bodies)[label];
    sums->volume += volume;
    for (int face = 0; face <= mesh->dimension; face++) {
      if (mesh->neighbour[element][face] == TW_NO_NEIGHBOUR || beyond[element][face] == label) continue;
      tw_frame frame;
      tw_element_frame(mesh, element, &frame);
      sums->surface += mesh->dimension * volume * sqrt(tw_dot(frame.gradient[face], frame.gradient[face]));
      sums->surface_heights += mesh->dimension * volume;
    }
  }
  tw_pool_release(pool, beyond);
  return tw_sum_reals(pool->context, &(*bodies)->volume, 3 * (int64_t)mesh->regions.label_count);
}

/* The least epsilon mu in the mesh, as the measure of what surrounds a metal. */
static double thinnest_medium(const tw_mesh *mesh, const body *bodies, const tw_medium *media, double frequency) {
  double least = INFINITY;
  for (int label = 0; label < mesh->regions.label_count; label++)
    if (bodies[label].volume > 0)
      least = fmin(least, cabs(tw_permittivity(&media[label], frequency)) * media[label].least_mu);
  return least;
}

static double excess(const double tensor[3][3], double least) {
  return fmax(fmax(tensor[0][0], tensor[1][1]), tensor[2][2]) - least;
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
    const double error =
        2 * exp(-thickness / depth) + depth / (2 * thickness) +
        (outside[k] / medium->least_mu + excess(medium->epsilon, medium->least_epsilon)) / (2 * cabs(epsilon)) +
        excess(medium->mu, medium->least_mu) / medium->least_mu;
    result.of_surface = fmax(result.of_surface, error);
    result.of_elements =
        fmax(result.of_elements, 2 * exp(-M_SQRT2 * (order + 1) * (order + 1) / (cabs(wave) * height)));
    result.skin_depth = fmax(result.skin_depth, depth);
  }
  return result;
}

static void tell(tw_context *context, const tw_case *problem, const tw_case_material *material, comparison choice) {
  tw_note(context,
          "%s: waves enter \"%s\" by at most %.3g%s%s, so it is taken as a surface impedance, with no field inside",
          material->place, material->group, choice.skin_depth, problem->units.si ? " " : "",
          problem->units.length_name);
  if (choice.of_surface > 0.02)
    tw_warn(context,
            "%s: \"%s\" is neither many skin depths thick nor meshed finely enough for its skin, so its loss may be "
            "off by %.0f%%; make the elements at its surface as thin as %.3g",
            material->place, material->group, 100 * choice.of_surface, choice.skin_depth);
}

tw_status tw_choose_conductors(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, tw_frequency_range range,
                               tw_medium *media) {
  body *bodies;
  TW_TRY(measure_bodies(pool, mesh, &bodies));
  double outside[TW_FIT_SAMPLES];
  for (int k = 0; k < TW_FIT_SAMPLES; k++)
    outside[k] = thinnest_medium(mesh, bodies, media, tw_fit_frequency(range.least, range.most, k));
  for (int label = 0; label < mesh->regions.label_count; label++) {
    tw_medium *medium = &media[label];
    if (tw_is_instantaneous(medium) || bodies[label].surface == 0) continue;
    const comparison choice = compare(medium, &bodies[label], problem->order, range, outside);
    medium->conductor = choice.of_surface < fmin(choice.of_elements, 0.2);
    if (!medium->conductor) continue;
    TW_TRY(tw_fit_surface(pool, medium, range, medium->material->place, &medium->surface));
    tell(pool->context, problem, medium->material, choice);
  }
  return TW_OK;
}
