#include "report/figure.h"

#include "base/picture.h"
#include "report/chart.h"

#include <math.h>

enum { LEFT = 80, TOP = 10, MOST_WIDTH = 760, MOST_HEIGHT = 400, LEAST_HEIGHT = 24, LEAST_BAR = 160, BAR_WIDTH = 14 };
enum { NO_FIELD = TW_SHADES, MOST_SEGMENTS = 50000 };

/* The top of the colour scale. A source or a sharp corner would take all of it, so a few pixels may lie beyond. */
static double find_top(const tw_cut *cut) {
  enum { BINS = 1024 };
  const double beyond = 0.005;
  const int64_t pixels = (int64_t)cut->size[0] * cut->size[1];
  int64_t count[BINS + 1] = {0}, total = 0;
  float most = 0;
  for (int64_t i = 0; i < pixels; i++) most = fmaxf(most, fabsf(cut->pixel[i]));
  if (!isnormal(most)) return 1;
  for (int64_t i = 0; i < pixels; i++)
    if (!isnan(cut->pixel[i])) count[(int)(fabsf(cut->pixel[i]) / most * BINS)]++, total++;
  int bin = BINS;
  for (int64_t above = 0; bin > 0 && (double)(above += count[bin]) < beyond * (double)total;) bin--;
  return 2 * bin > BINS ? most : (double)most * (bin + 1) / BINS;
}

static tw_status write_image(tw_pool *pool, tw_file *file, const tw_picture *picture, const tw_axis *x,
                             const tw_axis *y) {
  uint8_t *bytes;
  size_t count;
  TW_TRY(tw_picture_encode(pool, picture, &bytes, &count));
  tw_file_printf(file,
                 "<image x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" preserveAspectRatio=\"none\" "
                 "href=\"data:image/png;base64,",
                 x->start, y->end, x->end - x->start, y->start - y->end);
  tw_html_base64(file, bytes, count);
  tw_file_printf(file, "\"/>");
  return TW_OK;
}

static tw_status write_field(tw_pool *pool, tw_file *file, const tw_cut *cut, const tw_axis *x, const tw_axis *y,
                             const tw_axis *bar) {
  tw_picture picture = {.width = cut->size[0], .height = cut->size[1], .palette[NO_FIELD] = {170, 170, 170}};
  TW_NEW(pool, picture.indices, picture.width * picture.height);
  tw_fill_shades(&picture, bar->low < 0 ? TW_SIGNED_SHADES : TW_RISING_SHADES);
  const tw_axis shades = {bar->low, bar->high, 0, TW_SHADES};
  for (int64_t i = 0; i < picture.width * picture.height; i++)
    picture.indices[i] =
        isnan(cut->pixel[i]) ? NO_FIELD : (uint8_t)fmin(fmax(tw_axis_pixel(&shades, cut->pixel[i]), 0), TW_SHADES - 1);
  TW_TRY(write_image(pool, file, &picture, x, y));
  picture.width = 1;
  picture.height = TW_SHADES;
  for (int i = 0; i < TW_SHADES; i++) picture.indices[i] = (uint8_t)(TW_SHADES - 1 - i);
  return write_image(pool, file, &picture, &(tw_axis){.start = x->end + 20, .end = x->end + 20 + BAR_WIDTH}, bar);
}

static void write_outline(tw_file *file, const tw_outline *outline, const tw_axis *x, const tw_axis *y,
                          const char *colour) {
  if (outline->count > MOST_SEGMENTS) return; /* they would cover the field */
  tw_file_printf(file, "<clipPath id=\"cut\"><path d=\"M%.1f %.1fH%.1fV%.1fH%.1fz\"/></clipPath>", x->start - 1,
                 y->start + 1, x->end + 1, y->end - 1, x->start - 1);
  tw_file_printf(file, "<path class=\"outline\" clip-path=\"url(#cut)\" stroke=\"%s\" d=\"", colour);
  for (int64_t i = 0; i < 2 * outline->count; i++) {
    const double *end = outline->segment[i / 2][i % 2];
    tw_file_printf(file, "%c%.1f %.1f", "ML"[i % 2], tw_axis_pixel(x, end[0]), tw_axis_pixel(y, end[1]));
  }
  tw_file_printf(file, "\"/>");
}

tw_status tw_figure_write(tw_pool *pool, tw_file *file, const tw_cut *cut, const tw_outline *outline) {
  static const char *const axis_names[] = {"x", "y", "z"};
  const tw_case *problem = cut->scene->problem;
  const bool plane = cut->scene->mesh->dimension == 2;
  const tw_quantity_name field = plane && problem->polarization == TW_HZ
                                     ? tw_measured(problem, "H along z", "A/m")
                                     : tw_measured(problem, plane ? "E along z" : "|E|", "V/m");
  const tw_quantity_name time = tw_measured(problem, "time", "s");
  tw_quantity_name length[3];
  for (int i = 0; i < 3; i++)
    length[i] = (tw_quantity_name){axis_names[cut->axis[i]], problem->units.length_name, false};
  const double span[] = {cut->high[0] - cut->low[0], cut->high[1] - cut->low[1]};
  const double zoom = fmin(MOST_WIDTH / span[0], MOST_HEIGHT / span[1]), top = find_top(cut);
  const tw_axis x = {cut->low[0], cut->high[0], LEFT, LEFT + zoom * span[0]};
  const tw_axis y = {cut->low[1], cut->high[1], TOP + fmax(zoom * span[1], LEAST_HEIGHT), TOP};
  const tw_axis bar = {plane ? -top : 0, top, fmax(y.start, TOP + LEAST_BAR), TOP};

  tw_file_printf(file, "<figure><figcaption>%s at time %s", field.name, tw_amount_of(&time, cut->moment.time).text);
  const double unit = pow(10, floor(log10(span[0])) - 3); /* hides how far the plane was moved aside */
  if (!plane)
    tw_file_printf(file, ", on the plane %s = %s", length[2].name,
                   tw_amount_of(&length[2], round(cut->level / unit) * unit + 0.0).text);
  tw_file_printf(file, "</figcaption><svg role=\"img\" width=\"%.0f\" viewBox=\"0 0 %.0f %.0f\">", x.end + 104,
                 x.end + 104, fmax(y.start + 44, bar.start + 10));
  TW_TRY(write_field(pool, file, cut, &x, &y, &bar));
  write_outline(file, outline, &x, &y, plane ? "#222" : "#9fe8ff");
  tw_axis_write(file, &x, &length[0], TW_BELOW, y.start, y.start);
  tw_axis_write(file, &y, &length[1], TW_LEFT, x.start, x.start);
  tw_axis_write(file, &bar, &field, TW_RIGHT, x.end + 20 + BAR_WIDTH, x.end + 20 + BAR_WIDTH);
  tw_file_printf(file, "</svg></figure>\n");
  return TW_OK;
}
