#include "report/page.h"

#include "base/comm.h"
#include "output/folder.h"
#include "report/figure.h"
#include "report/plots.h"

enum { MOST_REGIONS = 50 };

static const char style[] =
    "body{font:15px/1.45 system-ui,sans-serif;color:#222;background:#fff;max-width:1140px;margin:1.5em auto;padding:0 "
    "1em}"
    "h1{font-size:1.5em;overflow-wrap:anywhere}h2{font-size:1.2em;border-bottom:1px solid #ccc}"
    "small{font-weight:400;color:#666}figure{display:inline-block;vertical-align:top;margin:0 14px 12px "
    "0;max-width:100%}"
    "figcaption{font-weight:600;margin-bottom:4px}svg{max-width:100%;font-size:12px;display:block}text{fill:#333}"
    ".grid{stroke:#d8d8d8;fill:none}.frame{stroke:#777;fill:none}.outline{fill:none;stroke-linecap:round}"
    ".curve{fill:none;stroke-width:1.6;stroke-linejoin:round}.legend{margin:0;text-align:center;font-size:13px}"
    ".legend i{display:inline-block;width:18px;height:3px;margin:0 5px 3px 14px}"
    "table{border-collapse:collapse;margin-bottom:1em}th,td{padding:1px 14px 1px 0;text-align:left;vertical-align:top}"
    "td{overflow-wrap:anywhere}.numbers td,.numbers th{text-align:right;font-variant-numeric:tabular-nums}"
    ".warning{background:#fff3d6;border-left:4px solid #d98a00;padding:6px 10px;overflow-wrap:anywhere}"
    "summary{cursor:pointer;color:#555}";

static void write_value(tw_file *file, json_t *value) {
  const char *key;
  size_t index = 0;
  json_t *item;
  if (json_is_string(value)) tw_file_write_escaped(file, json_string_value(value));
  if (json_is_number(value)) tw_file_printf(file, json_is_integer(value) ? "%.0f" : "%.6g", json_number_value(value));
  if (json_is_boolean(value)) tw_file_write_escaped(file, json_is_true(value) ? "yes" : "no");
  json_object_foreach (value, key, item) {
    tw_file_write_escaped(file, index++ ? "; " : "");
    tw_html_element(file, "em", key);
    tw_file_write_escaped(file, " ");
    write_value(file, item);
  }
  json_array_foreach (value, index, item) {
    tw_file_write_escaped(file, index ? ", " : "");
    write_value(file, item);
  }
}

static void start_row(tw_file *file, const char *name) {
  tw_file_printf(file, "<tr>");
  tw_html_element(file, "th", name);
  tw_file_printf(file, "<td>");
}

/* A row of the set-up. In the text, each $ stands for the next of the summary's keys. */
static void write_row(tw_file *file, json_t *summary, const char *name, const char *text, const char *const *keys) {
  start_row(file, name);
  for (; *text; text++)
    if (*text == '$')
      write_value(file, json_object_get(summary, *keys++));
    else
      tw_file_write(file, text, 1);
}

static void write_band(tw_file *file, const tw_case *problem) {
  const tw_case_band *band = &problem->band;
  const tw_quantity_name frequency = tw_measured(problem, "", "Hz"), wavelength = tw_measured(problem, "", "m");
  if (!band->place) return;
  start_row(file, "Band");
  tw_file_printf(file, "%s to %s (vacuum wavelengths %s to %s), %d points; phasors have exp(−iωt)",
                 tw_amount_of(&frequency, band->least).text, tw_amount_of(&frequency, band->most).text,
                 tw_amount_of(&wavelength, problem->units.light_speed / band->least).text,
                 tw_amount_of(&wavelength, problem->units.light_speed / band->most).text, band->count);
}

/* 0 unless this is the summary of several. */
static int turn_count(const json_t *summary) { return (int)json_integer_value(json_object_get(summary, "turns")); }

static void write_time(tw_file *file, const tw_scene *scene, json_t *summary) {
  const tw_quantity_name time = tw_measured(scene->problem, "", "s");
  write_row(file, summary, "Time", "$ steps", (const char *[]){"steps"});
  tw_file_printf(file, " of %s", tw_amount_of(&time, json_number_value(json_object_get(summary, "dt"))).text);
  if (turn_count(summary)) tw_file_printf(file, " in %d turns, the last", turn_count(summary));
  tw_file_printf(file, " to %s", tw_amount_of(&time, tw_scene_now(scene)).text);
}

static void write_set_up(tw_file *file, const tw_scene *scene, json_t *summary) {
  const tw_groups *regions = &scene->mesh->regions;
  tw_file_printf(file, "<section><h2>Set-up</h2><table>");
  write_row(file, summary, "Mesh", "$: $ elements in $D", (const char *[]){"mesh", "elements", "dimension"});
  tw_file_printf(file, ", of geometric order %d", scene->mesh->geometric_order);
  if (regions->group_count) start_row(file, "Regions");
  for (int i = 0; i < regions->group_count && i < MOST_REGIONS; i++) {
    tw_file_write_escaped(file, i ? ", " : "");
    tw_file_write_escaped(file, regions->group[i].name);
    tw_file_printf(file, " (%lld)", (long long)regions->group[i].count);
  }
  if (regions->group_count > MOST_REGIONS) tw_file_printf(file, ", …");
  write_row(file, summary, "Method", "order $, $ unknowns, $ precision, $",
            (const char *[]){"order", "dof", "precision", "integrator"});
  write_band(file, scene->problem);
  write_time(file, scene, summary);
  if (scene->plan->levels > 1) start_row(file, "Local steps");
  for (int level = 0; scene->plan->levels > 1 && level < scene->plan->levels; level++)
    tw_file_printf(file, "%s%lld elements at %d dt", level ? ", " : "", (long long)scene->plan->level_elements[level],
                   1 << level);
  write_row(file, summary, "Machine", "$ ($), ranks × threads: $ × $",
            (const char *[]){"backend", "device", "ranks", "threads"});
  tw_file_printf(file, ", %.3g s", json_number_value(json_object_get(summary, "total_seconds")));
  tw_file_printf(file, "</table><details><summary>All of summary.json</summary><table>");
  const char *key;
  json_t *value;
  json_object_foreach (summary, key, value) write_row(file, summary, key, "$", &key);
  tw_file_printf(file, "</table></details></section>\n");
}

/* With several ports, the S-parameters are in the top folder, and the other outputs in the turns' folders. */
static bool is_in_turn(const tw_case *problem, const tw_case_output *request) {
  return problem->port_count > 1 && request->type != TW_S_PARAMETERS;
}

static tw_status write_outputs(tw_file *file, const tw_scene *scene, const char *folder, bool of_turn) {
  const tw_case *problem = scene->problem;
  for (const tw_case_output *request = problem->outputs; request < problem->outputs + problem->output_count; request++)
    if (is_in_turn(problem, request) == of_turn) TW_TRY(tw_plot_output(file, scene, request, folder));
  return TW_OK;
}

static tw_status write_turns(tw_pool *pool, tw_file *file, const tw_scene *scene, int turns, const char *folder) {
  bool have_outputs = false;
  for (int i = 0; i < scene->problem->output_count; i++)
    have_outputs |= is_in_turn(scene->problem, &scene->problem->outputs[i]);
  for (int port = 0; have_outputs && port < turns; port++) {
    const char *name = tw_turn_name(pool, port), *below = tw_path_within(pool, folder, name);
    if (!below) return TW_NO_MEMORY;
    tw_file_printf(file, "<h1>Port %d driven <small>%s</small></h1>\n", port + 1, name);
    TW_TRY(write_outputs(file, scene, below, true));
  }
  return TW_OK;
}

static tw_status write_page(tw_pool *pool, tw_file *file, const tw_cut *cut, const tw_outline *outline, json_t *summary,
                            const char *folder) {
  const tw_scene *scene = cut->scene;
  const char *title = json_string_value(json_object_get(summary, "case"));
  tw_file_printf(file, "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
                       "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">");
  tw_html_element(file, "title", title);
  tw_file_printf(file, "<style>%s</style></head>\n<body><h1>", style);
  tw_file_write_escaped(file, title);
  tw_file_printf(file, " <small>tetwave %s</small></h1>\n", tw_version());
  size_t index;
  json_t *warning;
  json_array_foreach (json_object_get(summary, "warnings"), index, warning) {
    tw_file_printf(file, "<p class=\"warning\">");
    write_value(file, warning);
    tw_file_printf(file, "</p>\n");
  }
  write_set_up(file, scene, summary);
  TW_TRY(write_outputs(file, scene, folder, scene->problem->port_count > 1 && !turn_count(summary)));
  TW_TRY(write_turns(pool, file, scene, turn_count(summary), folder));
  tw_file_printf(file, "<section><h2>Field");
  if (scene->problem->port_count > 1) tw_file_printf(file, ", with port %d driven", scene->port + 1);
  tw_file_printf(file, "</h2>\n");
  TW_TRY(tw_figure_write(pool, file, cut, outline));
  tw_file_printf(file, "</section></body></html>\n");
  return TW_OK;
}

static tw_status gather_and_write(tw_pool *pool, tw_cut *cut, json_t *summary, const char *folder) {
  tw_outline outline;
  TW_TRY(tw_cut_assemble(cut));
  TW_TRY(tw_trace_outline(pool, cut, &outline));
  if (tw_rank(pool->context) != 0) return TW_OK;
  tw_file file;
  TW_TRY(tw_file_open(pool->context, folder, TW_PAGE_NAME, &file));
  locale_t callers = uselocale(file.numbers);
  const tw_status status = write_page(pool, &file, cut, &outline, summary, folder);
  uselocale(callers);
  if (status == TW_OK) return tw_file_commit(&file);
  tw_file_discard(&file);
  return status;
}

tw_status tw_page_write(tw_cut *cut, json_t *summary, const char *folder) {
  tw_pool pool = {.context = cut->scene->context};
  const tw_status status = gather_and_write(&pool, cut, summary, folder);
  tw_pool_free(&pool);
  return tw_agree(pool.context, status);
}
