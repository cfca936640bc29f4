#include "output/spectral/radiation.h"

#include "base/comm.h"
#include "mesh/extent.h"
#include "mesh/geometry.h"

tw_status tw_radiator_create(tw_output *output, tw_radiator *radiator) {
  tw_enclosure *enclosure = &radiator->enclosure;
  TW_TRY(tw_enclosure_create(output, enclosure));
  const tw_surface *surface = &enclosure->surface;
  tw_extent box = tw_empty_extent();
  for (int64_t i = 0; i < surface->count; i++) tw_extend(&box, surface->points[i].position);
  TW_TRY(tw_unite_bounds(output->scene->context, box.min, box.max));
  for (int c = 0; c < 3; c++) radiator->span[c] = box.max[c] - box.min[c];
  for (int i = 0; i < enclosure->mirrors.count; i++) {
    const tw_mirror_wall *mirror = &enclosure->mirrors.mirror[i];
    radiator->span[mirror->axis] = 2 * fabs((mirror->outward > 0 ? box.min : box.max)[mirror->axis] - mirror->at);
  }
  const tw_case_numbers frequencies = tw_output_frequencies(output);
  double most = 0;
  for (int f = 0; f < frequencies.count; f++) most = fmax(most, frequencies.value[f]);
  return tw_currents_create(output->pool, surface, box,
                            tw_light_frequency(&output->scene->problem->units, most) / enclosure->speed,
                            &radiator->currents);
}

void tw_radiator_take(tw_radiator *radiator) {
  tw_surface_subtract_incident(&radiator->enclosure.surface);
  tw_currents_take(radiator->currents, radiator->enclosure.impedance);
}

/* ---- The field ---- */

/* The unit vectors along r and theta. */
typedef struct {
  double out[3], down[3];
} bearing;

static bearing bearing_of(double theta, double phi) {
  const double st = sin(theta), ct = cos(theta), sp = sin(phi), cp = cos(phi);
  return (bearing){{st * cp, st * sp, ct}, {ct * cp, ct * sp, -st}};
}

static double wave_number(const tw_enclosure *enclosure) { return enclosure->surface.frequency / enclosure->speed; }

/* What the currents' image sends one way, they send the mirrored way. */
static void add_mirrored(const tw_mirror_wall *mirror, double q, double complex sums[TW_IMAGES][TW_CURRENT_PARTS]) {
  const double complex shift = cexp(-2 * I * q * mirror->at);
  for (int image = 0; image < TW_IMAGES; image++)
    for (int p = 0; tw_image_sign(image, mirror->axis) > 0 && p < TW_CURRENT_PARTS; p++) {
      const double sign = (p % 3 == mirror->axis) == (p < 3) ? -mirror->image : mirror->image;
      double complex *other = &sums[image | 1 << mirror->axis][p];
      sums[image][p] += sign * shift * *other;
      *other = sign * conj(shift) * sums[image][p];
    }
}

/* This rank's part of the field, for the first `images` images of a bearing. */
static void find_field(const tw_radiator *radiator, const bearing *way, int images, double complex (*far)[2]) {
  const tw_enclosure *enclosure = &radiator->enclosure;
  const tw_scene *scene = enclosure->surface.scene;
  const double k = wave_number(enclosure), length = scene->problem->units.length;
  const double q[3] = {k * way->out[0], k * way->out[1], k * way->out[2]};
  const double complex green =
      scene->mesh->dimension == 2 ? cexp(I * M_PI / 4) * sqrt(length / (8 * M_PI * k)) : length / (4 * M_PI);
  double complex sums[TW_IMAGES][TW_CURRENT_PARTS];
  tw_currents_transform(radiator->currents, q, sums);
  for (int i = 0; i < enclosure->mirrors.count; i++)
    add_mirrored(&enclosure->mirrors.mirror[i], q[enclosure->mirrors.mirror[i].axis], sums);
  for (int image = 0; image < images; image++) {
    double out[3], down[3], round[3];
    for (int c = 0; c < 3; c++) {
      out[c] = tw_image_sign(image, c) * way->out[c];
      down[c] = tw_image_sign(image, c) * way->down[c];
    }
    tw_cross(out, down, round);
    const double complex *electric = sums[image], *magnetic = electric + 3;
    far[image][0] = I * k * green * (tw_along(electric, down) + tw_along(magnetic, round));
    far[image][1] = I * k * green * (tw_along(electric, round) - tw_along(magnetic, down));
  }
}

static bool is_behind_ground(const tw_mirror_walls *mirrors, const double direction[3]) {
  const double horizon = 1e-12;
  for (const tw_mirror_wall *mirror = mirrors->mirror; mirror < mirrors->mirror + mirrors->count; mirror++)
    if (!mirror->symmetry && mirror->outward * direction[mirror->axis] > horizon) return true;
  return false;
}

tw_status tw_radiate(const tw_radiator *radiator, tw_case_numbers theta, tw_case_numbers phi,
                     double complex (*far)[2]) {
  const tw_scene *scene = radiator->enclosure.surface.scene;
  const int64_t directions = (int64_t)theta.count * phi.count;
#pragma omp parallel for num_threads(scene->plan->threads) schedule(static)
  for (int64_t d = 0; d < directions; d++) {
    const bearing way = bearing_of(theta.value[d / phi.count] * (M_PI / 180), phi.value[d % phi.count] * (M_PI / 180));
    far[d][0] = far[d][1] = 0;
    if (!is_behind_ground(&radiator->enclosure.mirrors, way.out)) find_field(radiator, &way, 1, &far[d]);
  }
  return tw_sum_reals(scene->context, (double *)far, 4 * directions);
}

double tw_isotropic_square(int dimension, const double complex far[2]) {
  return 2 * (dimension - 1) * M_PI * creal(far[0] * conj(far[0]) + far[1] * conj(far[1]));
}

/* ---- The power ---- */

/* A node of a rule over an octant of the directions, whose weights sum to 1. */
typedef struct {
  bearing way;
  double weight;
} node;

/* Currents within a width make harmonics up to the degree k times half that, and a few more. A rule for their squares
 * needs about a node in each quarter turn for every two degrees. */
static int nodes_per_quarter(double k, double width) {
  const double size = k * width / 2;
  return (int)(size + 2 * cbrt(size) + 3) / 2 + 1;
}

/* The angle of a node of Gauss's rule in cos(theta), by Newton's method, and twice its share of the sphere. */
static double find_cone(int index, int count, double *weight) {
  double x = cos(M_PI * (index + 0.75) / (count + 0.5)), slope = 0;
  for (int iteration = 0; iteration < 5; iteration++) {
    double before = 0, legendre = 1;
    for (int n = 0; n < count; n++) {
      const double next = ((2 * n + 1) * x * legendre - n * before) / (n + 1);
      before = legendre;
      legendre = next;
    }
    slope = count * (before - x * legendre) / (1 - x * x);
    x -= legendre / slope;
  }
  *weight = 2 / ((1 - x * x) * slope * slope);
  return acos(x);
}

static tw_status make_rule(tw_pool *pool, const tw_radiator *radiator, node **nodes, int64_t *count) {
  const double k = wave_number(&radiator->enclosure), across = hypot(radiator->span[0], radiator->span[1]);
  const bool plane = radiator->enclosure.surface.scene->mesh->dimension == 2;
  const int cones = plane ? 1 : nodes_per_quarter(k, hypot(across, radiator->span[2]));
  TW_NEW(pool, *nodes, (int64_t)cones * nodes_per_quarter(k, across));
  for (int cone = 0; cone < cones; cone++) {
    double weight = 1;
    const double theta = plane ? M_PI / 2 : find_cone(cone, 2 * cones, &weight);
    const int around = nodes_per_quarter(k * sin(theta), across);
    for (int i = 0; i < around; i++)
      (*nodes)[(*count)++] = (node){bearing_of(theta, M_PI / 2 * (i + 0.5) / around), weight / around};
  }
  return TW_OK;
}

/* The rule takes in the images' directions too, so each mirror halves the sum. */
static tw_status integrate(tw_pool *pool, const tw_radiator *radiator, double *power) {
  const tw_enclosure *enclosure = &radiator->enclosure;
  const tw_scene *scene = enclosure->surface.scene;
  node *nodes;
  int64_t count = 0;
  double complex(*far)[2];
  TW_TRY(make_rule(pool, radiator, &nodes, &count));
  TW_NEW(pool, far, count * TW_IMAGES);
#pragma omp parallel for num_threads(scene->plan->threads) schedule(static)
  for (int64_t i = 0; i < count; i++) find_field(radiator, &nodes[i].way, TW_IMAGES, far + i * TW_IMAGES);
  TW_TRY(tw_sum_reals(scene->context, (double *)far, 4 * count * TW_IMAGES));
  double mean = 0;
  for (int64_t i = 0; i < count * TW_IMAGES; i++)
    mean += nodes[i / TW_IMAGES].weight / TW_IMAGES * tw_isotropic_square(scene->mesh->dimension, far[i]);
  *power = ldexp(mean, -enclosure->mirrors.count) / (2 * enclosure->impedance * scene->problem->units.impedance);
  return TW_OK;
}

tw_status tw_radiated_power(const tw_radiator *radiator, double *power) {
  tw_pool pool = {.context = radiator->enclosure.surface.scene->context};
  const tw_status status = integrate(&pool, radiator, power);
  tw_pool_free(&pool);
  return status;
}
