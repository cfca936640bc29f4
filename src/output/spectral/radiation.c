/* A few directions are summed point by point. For many, the currents are spread onto a grid with B-splines, the sum
 * over the grid separates by axis, and the splines' transform is divided out. */
#include "output/spectral/radiation.h"

#include "base/comm.h"
#include "mesh/extent.h"
#include "mesh/geometry.h"

#include <omp.h>

enum { PARTS = 6, SPLINE = 6, FEW_DIRECTIONS = 32, LEAST_CELLS = 12 };
static const double cell_phase = 0.7; /* k times the spacing; the aliases are (0.7 / (2 pi - 0.7))^6 = 4e-6 */

/* Z n x H and then E x n, times a point's area; or a weighted sum of those. */
typedef struct {
  double complex part[PARTS];
} moments;

typedef struct {
  double position[3];
  moments moments;
} current;

typedef struct {
  tw_pool pool;
  int threads;
  double k;
  current *currents;
  int64_t count;
  tw_case_numbers theta, phi;
  moments *sums; /* [theta][phi] */
} transform;

static double radians(double degrees) { return degrees * (M_PI / 180); }

/* The unit vectors along r, theta and phi. */
static void find_axes(double theta, double phi, double axes[3][3]) {
  const double st = sin(radians(theta)), ct = cos(radians(theta)), sp = sin(radians(phi)), cp = cos(radians(phi));
  const double found[3][3] = {{st * cp, st * sp, ct}, {ct * cp, ct * sp, -st}, {-sp, cp, 0}};
  for (int i = 0; i < 9; i++) axes[i / 3][i % 3] = found[i / 3][i % 3];
}

/* Written out, since C's complex product tests for infinities and does not vectorise. */
static inline void add_times(moments *sum, double complex factor, const moments *term) {
  for (int i = 0; i < PARTS; i++)
    sum->part[i] += creal(factor) * term->part[i] + cimag(factor) * CMPLX(-cimag(term->part[i]), creal(term->part[i]));
}

/* (a x b) x F is b (F . a) - a (F . b), so the currents need no metric. */
static tw_status find_currents(const tw_enclosure *enclosure, transform *self) {
  const tw_surface *surface = &enclosure->surface;
  TW_NEW(&self->pool, self->currents, surface->count << enclosure->mirrors.count);
  for (self->count = 0; self->count < surface->count; self->count++) {
    const tw_surface_point *point = &surface->points[self->count];
    const tw_tangential *f = &surface->fields[self->count];
    current *made = &self->currents[self->count];
    for (int c = 0; c < 3; c++) {
      made->position[c] = point->position[c];
      made->moments.part[c] = point->weight * enclosure->impedance * (point->b[c] * f->ha - point->a[c] * f->hb);
      made->moments.part[3 + c] = point->weight * (point->a[c] * f->eb - point->b[c] * f->ea);
    }
  }
  for (int m = 0; m < enclosure->mirrors.count; m++, self->count *= 2) {
    const tw_mirror_wall *mirror = &enclosure->mirrors.mirror[m];
    for (int64_t i = 0; i < self->count; i++) {
      current *image = &self->currents[self->count + i];
      *image = self->currents[i];
      image->position[mirror->axis] = 2 * mirror->at - image->position[mirror->axis];
      for (int p = 0; p < PARTS; p++)
        image->moments.part[p] *= (p % 3 == mirror->axis) == (p < 3) ? -mirror->image : mirror->image;
    }
  }
  return TW_OK;
}

static void sum_points(const transform *self) {
#pragma omp parallel for num_threads(self->threads) schedule(static)
  for (int64_t d = 0; d < (int64_t)self->theta.count * self->phi.count; d++) {
    double axes[3][3];
    find_axes(self->theta.value[d / self->phi.count], self->phi.value[d % self->phi.count], axes);
    moments sum = {{0}};
    for (const current *point = self->currents; point < self->currents + self->count; point++) {
      const double phase = -self->k * tw_dot(axes[0], point->position);
      add_times(&sum, CMPLX(cos(phase), sin(phase)), &point->moments);
    }
    self->sums[d] = sum;
  }
}

/* ---- By way of a grid ---- */

typedef struct {
  double start[3], spacing;
  int64_t size[3];
  moments *node; /* [z][y][x] */
} grid;

/* The centred B-spline's values at the nodes from the returned one on, for a point at `at` spacings from the first. */
static int64_t spline_weights(double at, double weight[SPLINE]) {
  const double whole = floor(at), part = at - whole;
  weight[0] = 1;
  for (int order = 1; order < SPLINE; order++) {
    weight[order] = 0;
    for (int i = order; i >= 0; i--)
      weight[i] = ((i ? weight[i - 1] * (part + order - i) : 0) + weight[i] * (i + 1 - part)) / order;
  }
  return (int64_t)whole - (SPLINE / 2 - 1);
}

/* Each node gets its terms in the same order, however the planes are shared out. */
static void spread_on_planes(const transform *self, const grid *cells, int64_t begin, int64_t end) {
  for (const current *point = self->currents; point < self->currents + self->count; point++) {
    const double height = (point->position[2] - cells->start[2]) / cells->spacing;
    if (height + SPLINE < (double)begin || height - SPLINE > (double)end) continue;
    double weight[3][SPLINE];
    int64_t first[3];
    for (int c = 0; c < 3; c++)
      first[c] = spline_weights((point->position[c] - cells->start[c]) / cells->spacing, weight[c]);
    moments line[SPLINE];
    for (int x = 0; x < SPLINE; x++)
      for (int p = 0; p < PARTS; p++) line[x].part[p] = weight[0][x] * point->moments.part[p];
    for (int z = 0; z < SPLINE; z++)
      for (int y = 0; y < SPLINE && first[2] + z >= begin && first[2] + z < end; y++) {
        moments *row = cells->node + ((first[2] + z) * cells->size[1] + first[1] + y) * cells->size[0] + first[0];
        const double factor = weight[2][z] * weight[1][y];
#pragma omp simd
        for (int i = 0; i < SPLINE * PARTS * 2; i++) ((double *)row)[i] += factor * ((const double *)line)[i];
      }
  }
}

static tw_status spread(transform *self, grid *cells) {
  tw_extent box = tw_empty_extent();
  for (int64_t i = 0; i < self->count; i++) tw_extend(&box, self->currents[i].position);
  double longest = 0;
  for (int c = 0; c < 3; c++) longest = tw_greater(longest, box.max[c] - box.min[c]);
  cells->spacing = tw_lesser(cell_phase / self->k, longest / LEAST_CELLS);
  for (int c = 0; c < 3; c++) {
    cells->start[c] = box.min[c] - (SPLINE - 1) * cells->spacing / 2;
    cells->size[c] = (int64_t)((box.max[c] - cells->start[c]) / cells->spacing) + SPLINE / 2 + 1;
  }
  TW_NEW(&self->pool, cells->node, cells->size[0] * cells->size[1] * cells->size[2]);
#pragma omp parallel num_threads(self->threads)
  {
    const int64_t thread = omp_get_thread_num(), threads = omp_get_num_threads(), planes = cells->size[2];
    spread_on_planes(self, cells, planes * thread / threads, planes * (thread + 1) / threads);
  }
  return TW_OK;
}

/* Sums in[node][inner] over the nodes of an axis, for the wave number q along it. */
static void sum_axis(const grid *cells, int axis, double q, const moments *restrict in, int64_t inner,
                     moments *restrict out) {
  const double half = q * cells->spacing / 2;
  const double complex step = cexp(-2 * I * half);
  double complex factor = cexp(-I * q * cells->start[axis]) * (half == 0 ? 1 : pow(half / sin(half), SPLINE));
  for (int64_t i = 0; i < inner; i++) out[i] = (moments){{0}};
  for (int64_t node = 0; node < cells->size[axis]; node++, factor *= step)
    for (int64_t i = 0; i < inner; i++) add_times(&out[i], factor, in++);
}

static tw_status sum_grid(transform *self) {
  grid cells;
  TW_TRY(spread(self, &cells));
  const int64_t in_line = cells.size[0], in_plane = in_line * cells.size[1];
  moments *scratch;
  TW_NEW(&self->pool, scratch, self->threads * (in_plane + in_line));
#pragma omp parallel for num_threads(self->threads) schedule(static)
  for (int t = 0; t < self->theta.count; t++) {
    moments *plane = scratch + omp_get_thread_num() * (in_plane + in_line), *line = plane + in_plane;
    sum_axis(&cells, 2, self->k * cos(radians(self->theta.value[t])), cells.node, in_plane, plane);
    for (int p = 0; p < self->phi.count; p++) {
      double axes[3][3];
      find_axes(self->theta.value[t], self->phi.value[p], axes);
      sum_axis(&cells, 1, self->k * axes[0][1], plane, in_line, line);
      sum_axis(&cells, 0, self->k * axes[0][0], line, 1, &self->sums[(int64_t)t * self->phi.count + p]);
    }
  }
  return TW_OK;
}

/* ---- The field ---- */

static bool is_behind_ground(const tw_mirror_walls *mirrors, const double direction[3]) {
  const double horizon = 1e-12;
  for (const tw_mirror_wall *mirror = mirrors->mirror; mirror < mirrors->mirror + mirrors->count; mirror++)
    if (!mirror->symmetry && mirror->outward * direction[mirror->axis] > horizon) return true;
  return false;
}

static tw_status radiate(const tw_enclosure *enclosure, transform *self, double complex (*far)[2]) {
  const tw_scene *scene = enclosure->surface.scene;
  const int64_t directions = (int64_t)self->theta.count * self->phi.count;
  const bool plane = scene->mesh->dimension == 2;
  TW_NEW(&self->pool, self->sums, directions);
  TW_TRY(find_currents(enclosure, self));
  if (plane || directions <= FEW_DIRECTIONS || !self->count)
    sum_points(self);
  else
    TW_TRY(sum_grid(self));
  const double length = scene->problem->units.length;
  const double complex green = plane ? cexp(I * M_PI / 4) * sqrt(length / (8 * M_PI * self->k)) : length / (4 * M_PI);
  for (int64_t d = 0; d < directions; d++) {
    double axes[3][3];
    find_axes(self->theta.value[d / self->phi.count], self->phi.value[d % self->phi.count], axes);
    const double complex *electric = self->sums[d].part, *magnetic = electric + 3;
    const double complex scale = is_behind_ground(&enclosure->mirrors, axes[0]) ? 0 : I * self->k * green;
    far[d][0] = scale * (tw_along(electric, axes[1]) + tw_along(magnetic, axes[2]));
    far[d][1] = scale * (tw_along(electric, axes[2]) - tw_along(magnetic, axes[1]));
  }
  return tw_sum_reals(scene->context, (double *)far, 4 * directions);
}

tw_status tw_radiate(const tw_enclosure *enclosure, tw_case_numbers theta, tw_case_numbers phi,
                     double complex (*far)[2]) {
  const tw_scene *scene = enclosure->surface.scene;
  transform self = {{.context = scene->context},
                    scene->plan->threads,
                    enclosure->surface.frequency / enclosure->speed,
                    .theta = theta,
                    .phi = phi};
  const tw_status status = radiate(enclosure, &self, far);
  tw_pool_free(&self.pool);
  return status;
}

double tw_isotropic_square(int dimension, const double complex far[2]) {
  return 2 * (dimension - 1) * M_PI * creal(far[0] * conj(far[0]) + far[1] * conj(far[1]));
}

/* ---- The power ---- */

/* Fejer's first rule in cos(theta), with weights that sum to 1. */
static double weight_of_cone(int index, int count) {
  double sum = 1;
  for (int j = 1; 2 * j <= count; j++) sum -= 2 * cos(j * (2 * index + 1) * M_PI / count) / (4.0 * j * j - 1);
  return sum / count;
}

/* Currents within a radius R make harmonics up to the degree k R and a few more, and the rule is exact for their
 * squares. It takes in the images' directions too, and each ground plane then halves the sum. */
static tw_status integrate(tw_pool *pool, tw_enclosure whole, double *power) {
  const tw_scene *scene = whole.surface.scene;
  const int dimension = scene->mesh->dimension;
  double span[3], share = 1;
  for (int c = 0; c < 3; c++) span[c] = whole.box.max[c] - whole.box.min[c];
  for (tw_mirror_wall *mirror = whole.mirrors.mirror; mirror < whole.mirrors.mirror + whole.mirrors.count; mirror++) {
    span[mirror->axis] *= 2;
    share /= mirror->symmetry ? 1 : 2;
    mirror->symmetry = true;
  }
  const double size = whole.surface.frequency / whole.speed * sqrt(tw_dot(span, span)) / 2;
  const int count = 2 * (int)(size + 2 * cbrt(size) + 3) + 1;
  tw_case_numbers theta = {.count = dimension == 3 ? count : 1}, phi = {.count = count};
  double complex(*far)[2];
  TW_NEW(pool, theta.value, theta.count);
  TW_NEW(pool, phi.value, phi.count);
  TW_NEW(pool, far, (int64_t)theta.count * phi.count);
  for (int t = 0; t < theta.count; t++) theta.value[t] = (t + 0.5) * 180 / theta.count;
  for (int p = 0; p < phi.count; p++) phi.value[p] = p * 360.0 / phi.count;
  TW_TRY(tw_radiate(&whole, theta, phi, far));
  double mean = 0;
  for (int t = 0; t < theta.count; t++) {
    const double weight = weight_of_cone(t, theta.count) / phi.count;
    for (int p = 0; p < phi.count; p++) mean += weight * tw_isotropic_square(dimension, *far++);
  }
  *power = share * mean / (2 * whole.impedance * scene->problem->units.impedance);
  return TW_OK;
}

tw_status tw_radiated_power(const tw_enclosure *enclosure, double *power) {
  tw_pool pool = {.context = enclosure->surface.scene->context};
  const tw_status status = integrate(&pool, *enclosure, power);
  tw_pool_free(&pool);
  return status;
}
