/* In one dimension, the upwind flux gives a wave of wavenumber k on elements of length h and order N the Q of
 * ((2N + 1)! / N!)^2 / (k h)^(2N + 1). Simplices follow that law with a length of their own. */
#include "output/resolution.h"

#include "base/comm.h"
#include "mesh/geometry.h"

#include <stdio.h>

/* That length over the mean edge. docs/resonances.md says how it was found. */
static double length_share(int dimension, int order) {
  return dimension == 2 ? 0.69 * pow(order, 0.14) : 0.52 * pow(order, 0.26);
}

/* A region is too coarse if a wave loses this share of its height in a period. */
static const double most_loss = 0.01;

/* Sums over the elements. Lengths are in units of the mesh's extent, so that their powers stay in range. */
struct tw_region_sizes {
  double count, log_length, volume, volume_by_power;
};

static double extent(const tw_scene *scene) { return scene->survey.max[0] - scene->survey.min[0]; }
static int power(const tw_scene *scene) { return 2 * scene->problem->order + 1; }

tw_status tw_measure_resolution(tw_pool *pool, const tw_scene *scene, tw_resolution *resolution) {
  const tw_mesh *mesh = scene->mesh;
  const tw_medium *media = tw_solver_physics(scene->solver)->media;
  *resolution = (tw_resolution){.scene = scene};
  TW_NEW(pool, resolution->of_label, mesh->regions.label_count);
  for (int64_t element = 0; element < mesh->element_count; element++) {
    if (media[mesh->region_label[element]].conductor) continue;
    struct tw_region_sizes *sizes = &resolution->of_label[mesh->region_label[element]];
    const double length = tw_element_mean_edge(mesh, element) / extent(scene),
                 volume = tw_element_volume(mesh, element);
    sizes->count++;
    sizes->log_length += log(length);
    sizes->volume += volume;
    sizes->volume_by_power += volume * pow(length, power(scene));
  }
  const int64_t sums = sizeof *resolution->of_label / sizeof(double);
  return tw_sum_reals(scene->context, (double *)resolution->of_label, sums * mesh->regions.label_count);
}

/* Of the component that takes part in the problem and has the greatest. */
static double greatest_diagonal(const double tensor[3][3], int first, int last) {
  double greatest = 0;
  for (int c = first; c <= last; c++) greatest = fmax(greatest, tensor[c][c]);
  return greatest;
}

static double complex wavenumber(const tw_scene *scene, const tw_medium *medium, double frequency) {
  const bool flat = scene->mesh->dimension == 2, e_along_z = flat && scene->problem->polarization == TW_EZ;
  const bool h_along_z = flat && !e_along_z;
  const double omega = tw_light_frequency(&scene->problem->units, frequency);
  const double complex epsilon = greatest_diagonal(medium->epsilon, e_along_z ? 2 : 0, h_along_z ? 1 : 2) +
                                 I * tw_filter_response(&medium->current, omega) / omega;
  return omega * csqrt(epsilon * greatest_diagonal(medium->mu, h_along_z ? 2 : 0, e_along_z ? 1 : 2));
}

typedef struct {
  double frequency, damping;
  double edge;  /* of the elements that count */
  double scale; /* the wavelength, or the skin depth */
  bool is_skin;
} region_wave;

/* Waves fill a region, so its large elements count most. A skin lies where a graded mesh has most of its elements. */
static region_wave wave_in(const tw_resolution *resolution, int label, double frequency) {
  const tw_scene *scene = resolution->scene;
  const struct tw_region_sizes *sizes = &resolution->of_label[label];
  const double complex k = wavenumber(scene, &tw_solver_physics(scene->solver)->media[label], frequency);
  const bool is_skin = fabs(cimag(k)) > creal(k) / 2;
  const double edge = extent(scene) * (is_skin ? exp(sizes->log_length / sizes->count)
                                               : pow(sizes->volume_by_power / sizes->volume, 1.0 / power(scene)));
  const int order = scene->problem->order;
  const double factorials = tgamma(order + 1) / tgamma(2 * order + 2);
  const double damping =
      factorials * factorials * pow(cabs(k) * length_share(scene->mesh->dimension, order) * edge, power(scene)) / 2;
  return (region_wave){frequency, damping, edge, is_skin ? 1 / fabs(cimag(k)) : 2 * M_PI / creal(k), is_skin};
}

double tw_mesh_damping(const tw_resolution *resolution, double frequency) {
  const bool *in_pml = tw_solver_physics(resolution->scene->solver)->pml.holds;
  double worst = 0;
  for (int label = 0; label < resolution->scene->mesh->regions.label_count; label++)
    if (resolution->of_label[label].count > 0 && !(in_pml && in_pml[label]))
      worst = fmax(worst, wave_in(resolution, label, frequency).damping);
  return worst;
}

/* A pole may make any part of the band the worst. */
static region_wave worst_wave(const tw_resolution *resolution, int label) {
  enum { PARTS = 200 };
  const tw_case_band *band = &resolution->scene->problem->band;
  region_wave worst = {0};
  for (int i = 0; i <= PARTS; i++) {
    const region_wave wave = wave_in(resolution, label, band->least + (band->most - band->least) * i / PARTS);
    if (wave.damping > worst.damping) worst = wave;
  }
  return worst;
}

static void warn_if_coarse(const tw_resolution *resolution, int label) {
  const tw_scene *scene = resolution->scene;
  const tw_units *units = &scene->problem->units;
  const tw_groups *regions = &scene->mesh->regions;
  const region_wave wave = worst_wave(resolution, label);
  const double excess = 2 * M_PI * wave.damping / most_loss;
  if (!(excess > 1)) return;
  char region[160] = "the mesh outside its regions";
  if (label)
    snprintf(region, sizeof region, "the region \"%.128s\"",
             regions->group[regions->member[regions->label_start[label]]].name);
  const char *space = units->si ? " " : "";
  tw_warn(scene->context,
          "%s: %s is too coarse for the band: at the frequency %.4g%s its %s is %.3g%s%s, and its edges are about "
          "%.3g long. At order %d they should be below %.2g; refine it, or raise the order",
          scene->problem->band.place, label || regions->group_count ? region : "the mesh", wave.frequency,
          units->si ? " Hz" : "", wave.is_skin ? "skin depth" : "wavelength", wave.scale, space, units->length_name,
          wave.edge, scene->problem->order, 0.95 * wave.edge / pow(excess, 1.0 / power(scene)));
}

tw_status tw_warn_of_coarse_regions(const tw_scene *scene) {
  if (!scene->problem->band.place) return TW_OK;
  tw_pool pool = {.context = scene->context};
  tw_resolution resolution;
  const tw_status status = tw_measure_resolution(&pool, scene, &resolution);
  for (int label = 0; status == TW_OK && label < scene->mesh->regions.label_count; label++)
    if (resolution.of_label[label].count > 0) warn_if_coarse(&resolution, label);
  tw_pool_free(&pool);
  return status;
}
