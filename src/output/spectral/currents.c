/* The currents are spread onto grids with B-splines, the sum over a grid separates by axis, and the splines' transform
 * is divided out. The error falls with the sixth power of frequency, which a small scatterer needs, as its currents
 * nearly cancel. Each side of the surface's box has a flat grid, and only faces that lie in none need a solid one.
 * A grid is folded into its even and odd parts. They take real weights, and give all images of a wave vector at once.
 */
#include "output/spectral/currents.h"

#include "base/vector.h"
#include "basis/bernstein.h"

#include <omp.h>
#include <string.h>

enum { SPLINE = 6, LEAST_CELLS = 12, SOLID = 6, GRIDS };
static const double cell_phase = 0.7; /* k times the spacing; the aliases are (0.7 / (2 pi - 0.7))^6 = 4e-6 */

/* A flat axis has one node, and no odd part. */
typedef struct {
  int parities, half; /* the nodes are their product */
  double centre;
  int64_t stride; /* in words */
} grid_axis;

/* The weights are for the axes that are not flat, in turn. */
typedef struct {
  int64_t point;
  double weight[3][SPLINE];
} footprint;

/* What a thread has summed along z, then y, then x. */
typedef struct {
  double along_z; /* the q[2] of the first sums, or NaN */
  double *sums[3], *weights;
} workspace;

typedef struct {
  int parts, part[TW_CURRENT_PARTS]; /* those that are not zero; a node has two words for each */
  grid_axis axis[3];
  int64_t words, count;
  double *node;        /* [z][y][x][word] */
  int64_t *first_word; /* of each footprint */
  footprint *footprints;
  int spans[2];       /* of a footprint, in lines along the first axis that is not flat */
  int64_t strides[2]; /* between those lines */
  workspace *workspaces;
} grid;

struct tw_currents {
  const tw_surface *surface;
  int threads, count;
  double spacing;
  grid grids[GRIDS];
};

/* ---- The plan ---- */

/* The side of the box in which a face lies, or SOLID. */
static int grid_of_face(const tw_surface *surface, const tw_extent *box, double slack, int64_t face) {
  const tw_surface_point *points = surface->points + face * surface->rule.count;
  for (int side = 0; side < 2 * surface->scene->mesh->dimension; side++) {
    const double at = (side % 2 ? box->max : box->min)[side / 2];
    int inside = 0;
    while (inside < surface->rule.count && fabs(points[inside].position[side / 2] - at) <= slack) inside++;
    if (inside == surface->rule.count) return side;
  }
  return SOLID;
}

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

/* Nodes lie at whole multiples of the spacing, so that the ranks' grids are parts of one. */
static void lay_axes(const tw_currents *self, int normal, grid *g) {
  tw_extent box = tw_empty_extent();
  for (int64_t i = 0; i < g->count; i++) tw_extend(&box, self->surface->points[g->footprints[i].point].position);
  for (int p = 0; p < TW_CURRENT_PARTS; p++)
    if (p % 3 != normal) g->part[g->parts++] = p;
  g->words = (int64_t)2 * g->parts;
  g->spans[0] = g->spans[1] = 1;
  for (int c = 0, wide = 0; c < 3; c++) {
    g->axis[c] = (grid_axis){1, 1, box.min[c], g->words};
    if (c == normal || c == self->surface->scene->mesh->dimension) continue;
    const double first = floor(box.min[c] / self->spacing) - SPLINE / 2.0;
    const int half = (int)(floor(box.max[c] / self->spacing) - first + SPLINE / 2.0 + 3) / 2;
    g->axis[c] = (grid_axis){2, half, (first + half - 0.5) * self->spacing, g->words};
    if (wide++) {
      g->spans[wide - 2] = SPLINE;
      g->strides[wide - 2] = g->words;
    }
    g->words *= (int64_t)2 * half;
  }
}

static void find_footprints(const tw_currents *self, const grid *g) {
#pragma omp parallel for num_threads(self->threads) schedule(static)
  for (int64_t i = 0; i < g->count; i++) {
    footprint *foot = &g->footprints[i];
    foot->weight[1][0] = foot->weight[2][0] = 1;
    for (int c = 0, wide = 0; c < 3; c++) {
      const grid_axis *axis = &g->axis[c];
      const double at = (self->surface->points[foot->point].position[c] - axis->centre) / self->spacing;
      if (axis->parities == 2)
        g->first_word[i] += axis->stride * spline_weights(at + axis->half - 0.5, foot->weight[wide++]);
    }
  }
}

static tw_status plan_grid(tw_pool *pool, const tw_currents *self, int normal, grid *g) {
  lay_axes(self, normal, g);
  TW_NEW(pool, g->node, g->words);
  TW_NEW(pool, g->first_word, g->count);
  TW_NEW(pool, g->workspaces, self->threads);
  for (workspace *work = g->workspaces; work < g->workspaces + self->threads; work++) {
    TW_NEW(pool, work->weights, 2 * (g->axis[0].half + g->axis[1].half + g->axis[2].half));
    for (int c = 0; c < 3; c++) TW_NEW(pool, work->sums[c], (TW_IMAGES >> c) * g->axis[c].stride);
  }
  find_footprints(self, g);
  return TW_OK;
}

tw_status tw_currents_create(tw_pool *pool, const tw_surface *surface, tw_extent box, double most,
                             tw_currents **currents) {
  double longest = 0;
  for (int c = 0; c < 3; c++) longest = fmax(longest, box.max[c] - box.min[c]);
  TW_NEW(pool, *currents, 1);
  tw_currents *self = *currents;
  *self =
      (tw_currents){surface, surface->scene->plan->threads, .spacing = fmin(cell_phase / most, longest / LEAST_CELLS)};
  int *grid_of;
  int64_t faces[GRIDS] = {0};
  TW_NEW(pool, grid_of, surface->sides.count);
  for (int64_t i = 0; i < surface->sides.count; i++)
    faces[grid_of[i] = grid_of_face(surface, &box, 1e-12 * longest, i)]++;
  for (int index = 0; index < GRIDS; index++) {
    if (!faces[index]) continue;
    grid *g = &self->grids[self->count++];
    TW_NEW(pool, g->footprints, faces[index] * surface->rule.count);
    for (int64_t face = 0; face < surface->sides.count; face++)
      for (int q = 0; grid_of[face] == index && q < surface->rule.count; q++)
        g->footprints[g->count++].point = face * surface->rule.count + q;
    TW_TRY(plan_grid(pool, self, index / 2, g));
  }
  return TW_OK;
}

/* ---- From the points to the grids ---- */

/* Times the point's area. (a x b) x F is b (F . a) - a (F . b), so they need no metric. */
static inline void find_currents(const tw_surface *surface, int64_t index, double impedance,
                                 double complex current[TW_CURRENT_PARTS]) {
  const tw_surface_point *point = &surface->points[index];
  const tw_tangential *f = &surface->fields[index];
  for (int c = 0; c < 3; c++) {
    current[c] = point->weight * impedance * (point->b[c] * f->ha - point->a[c] * f->hb);
    current[3 + c] = point->weight * (point->a[c] * f->eb - point->b[c] * f->ea);
  }
}

/* Each node gets its terms in the same order, however the words are shared out. A share ends where a row does. */
TW_WIDE static void spread(const tw_currents *self, const grid *g, double impedance, int64_t begin, int64_t end) {
  const int64_t reach = (SPLINE - 1) * (g->strides[0] + g->strides[1]);
  const int line_words = 2 * SPLINE * g->parts;
  double complex current[TW_CURRENT_PARTS], line[SPLINE * TW_CURRENT_PARTS] = {0};
  memset(g->node + begin, 0, (size_t)(end - begin) * sizeof *g->node);
  for (int64_t i = 0; i < g->count; i++) {
    if (g->first_word[i] >= end || g->first_word[i] + reach < begin) continue;
    const footprint *foot = &g->footprints[i];
    find_currents(self->surface, foot->point, impedance, current);
    for (int p = 0; p < g->parts; p++)
      for (int x = 0; x < SPLINE; x++) line[x * g->parts + p] = foot->weight[0][x] * current[g->part[p]];
    for (int z = 0; z < g->spans[1]; z++)
      for (int y = 0; y < g->spans[0]; y++) {
        const int64_t word = g->first_word[i] + y * g->strides[0] + z * g->strides[1];
        if (word < begin || word >= end) continue;
        double *row = g->node + word;
        const double factor = foot->weight[1][y] * foot->weight[2][z];
        for (int first = 0; first < line_words; first += 4 * SPLINE)
#pragma omp simd
          for (int w = 0; w < 4 * SPLINE; w++) row[first + w] += factor * ((const double *)line)[first + w];
      }
  }
}

/* The lower half of the axis gets the even part, and the upper half the odd one. The calling team shares the work. */
static void fold(const grid *g, const grid_axis *axis) {
  const int64_t size = (int64_t)2 * axis->half * axis->stride;
#pragma omp for schedule(static)
  for (int64_t pair = 0; pair < g->words / size * axis->half; pair++) {
    double *block = g->node + pair / axis->half * size;
    double *low = block + pair % axis->half * axis->stride, *high = block + size - axis->stride - (low - block);
#pragma omp simd
    for (int64_t w = 0; w < axis->stride; w++) {
      const double sum = high[w] + low[w];
      high[w] -= low[w];
      low[w] = sum;
    }
  }
}

void tw_currents_take(tw_currents *currents, double impedance) {
#pragma omp parallel num_threads(currents->threads)
  {
    const int64_t thread = omp_get_thread_num(), threads = omp_get_num_threads();
    for (const grid *g = currents->grids; g < currents->grids + currents->count; g++) {
      const int64_t row = g->strides[0] ? g->strides[0] : g->words, rows = g->words / row;
      spread(currents, g, impedance, rows * thread / threads * row, rows * (thread + 1) / threads * row);
    }
#pragma omp barrier
    for (const grid *g = currents->grids; g < currents->grids + currents->count; g++)
      for (int c = 0; c < 3; c++)
        if (g->axis[c].parities == 2) fold(g, &g->axis[c]);
  }
  for (const grid *g = currents->grids; g < currents->grids + currents->count; g++)
    for (int thread = 0; thread < currents->threads; thread++) g->workspaces[thread].along_z = NAN;
}

/* ---- From the grids to a wave vector ---- */

/* The cosines and then the sines of the nodes' phases about the centre, over the spline's transform. */
static void find_weights(const grid_axis *axis, double phase, double *weights) {
  weights[0] = 1;
  if (axis->parities == 1) return;
  const double complex half_step = cexp(I * phase / 2), step = half_step * half_step;
  double complex factor = half_step * (phase == 0 ? 1 : pow(phase / 2 / cimag(half_step), SPLINE));
  for (int i = 0; i < axis->half; i++) {
    weights[axis->half - 1 - i] = creal(factor);
    weights[axis->half + i] = cimag(factor);
    factor *= step;
  }
}

/* Leaves the last sums as [z parity][y parity][x parity][word], without the odd parts that flat axes lack. */
static void sum_axes(const grid *g, double spacing, const double q[3], workspace *work) {
  const double *in = g->node;
  for (int c = 2, blocks = 1; c >= 0; in = work->sums[c--]) {
    const grid_axis *axis = &g->axis[c];
    blocks *= axis->parities;
    if (c == 2 && work->along_z == q[2]) continue;
    find_weights(axis, q[c] * spacing, work->weights);
    for (int64_t block = 0; block < blocks; block++)
      tw_apply_table(in + block * axis->half * axis->stride, axis->half, (int)axis->stride, 1,
                     work->weights + block % axis->parities * axis->half, work->sums[c] + block * axis->stride);
  }
  work->along_z = q[2];
}

/* exp(-iqx) is exp(-iq centre) (cos - i sin), one axis after another. */
static void add_images(const grid *g, const double q[3], const double complex *by_parity,
                       double complex sums[TW_IMAGES][TW_CURRENT_PARTS]) {
  double complex images[TW_IMAGES][TW_CURRENT_PARTS] = {{0}};
  int absent = 0;
  for (int c = 0; c < 3; c++) absent |= (g->axis[c].parities == 1) << c;
  for (int parity = 0; parity < TW_IMAGES; parity++)
    for (int p = 0; !(parity & absent) && p < g->parts; p++) images[parity][p] = *by_parity++;
  for (int c = 0; c < 3; c++) {
    const double complex shift = cexp(-I * q[c] * g->axis[c].centre);
    for (int low = 0; low < TW_IMAGES; low++)
      for (int p = 0; tw_image_sign(low, c) > 0 && p < g->parts; p++) {
        const double complex even = images[low][p], odd = I * images[low | 1 << c][p];
        images[low][p] = shift * (even - odd);
        images[low | 1 << c][p] = conj(shift) * (even + odd);
      }
  }
  for (int image = 0; image < TW_IMAGES; image++)
    for (int p = 0; p < g->parts; p++) sums[image][g->part[p]] += images[image][p];
}

void tw_currents_transform(const tw_currents *currents, const double q[3],
                           double complex sums[TW_IMAGES][TW_CURRENT_PARTS]) {
  memset(sums, 0, TW_IMAGES * sizeof *sums);
  for (const grid *g = currents->grids; g < currents->grids + currents->count; g++) {
    workspace *work = &g->workspaces[omp_get_thread_num()];
    sum_axes(g, currents->spacing, q, work);
    add_images(g, q, (const double complex *)work->sums[0], sums);
  }
}
