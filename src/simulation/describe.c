#include "simulation/describe.h"

/* Goes up when a key of a report, or a file or a column of the results, is removed or changes its meaning.
 * python/tetwave/_results.py reads it. */
enum { REPORT_FORMAT = 1 };

static json_t *describe_point(const tw_mesh *mesh, const double point[3]) {
  return json_pack(mesh->dimension == 2 ? "[ff]" : "[fff]", point[0], point[1], point[2]);
}

static json_t *describe_element(const tw_mesh *mesh, const tw_element_facts *element) {
  return json_pack("{sI so sf}", "number", (json_int_t)element->number, "position",
                   describe_point(mesh, element->centre), "inradius", element->inradius);
}

/* Groups that share a name add their counts. */
static json_t *describe_groups(const tw_groups *groups) {
  json_t *counts = json_object();
  for (int i = 0; i < groups->group_count; i++) {
    const tw_group *group = &groups->group[i];
    const json_int_t count = group->count + json_integer_value(json_object_get(counts, group->name));
    counts = tw_json_merge(counts, json_pack("{sI}", group->name, count));
  }
  return counts;
}

static json_t *describe_mesh(const tw_mesh *mesh, const tw_survey *survey) {
  /* clang-format off */
  return json_pack("{so si sI sI sI sf si so so s{so so} so}",
                   "mesh", tw_json_text(mesh->name),
                   "dimension", mesh->dimension,
                   "vertices", (json_int_t)mesh->total.vertices,
                   "elements", (json_int_t)mesh->total.elements,
                   "boundary_faces", (json_int_t)mesh->total.boundary_faces,
                   "volume", survey->volume,
                   "geometric_order", mesh->geometric_order,
                   "regions", describe_groups(&mesh->regions),
                   "face_groups", describe_groups(&mesh->face_groups),
                   "bounds", "min", describe_point(mesh, survey->min),
                             "max", describe_point(mesh, survey->max),
                   "smallest_element", describe_element(mesh, &survey->smallest));
  /* clang-format on */
}

static json_t *describe_units(const tw_units *units, int dimension) {
  const char *phasors = "peak values, with exp(-iwt)";
  if (!units->si) return json_pack("{ss ss}", "system", "natural", "phasors", phasors);
  return json_pack("{ss ss ss ss ss ss ss ss ss ss ss}", "system", "SI", "length", units->length_name, "time", "s",
                   "frequency", "Hz", "e", "V/m", "h", "A/m", "energy", dimension == 2 ? "J/m" : "J", "power",
                   dimension == 2 ? "W/m" : "W", "cross_section", dimension == 2 ? "m" : "m^2", "far_field",
                   dimension == 2 ? "V/m^0.5" : "V", "phasors", phasors);
}

static json_t *describe_warnings(const tw_simulation *simulation) {
  const tw_context *context = simulation->scene.context;
  json_t *warnings = json_array();
  for (int i = simulation->first_warning; i < tw_warning_count(context); i++)
    warnings = tw_json_append(warnings, tw_json_text(tw_warning(context, i)));
  return warnings;
}

json_t *tw_describe_method(const tw_simulation *simulation) {
  const tw_scene *scene = &simulation->scene;
  const tw_plan *plan = scene->plan;
  /* clang-format off */
  return json_pack("{si ss si sI si sI ss ss si ss so si si sI sI}",
                   "format", REPORT_FORMAT,
                   "version", tw_version(),
                   "dimension", scene->mesh->dimension,
                   "elements", (json_int_t)scene->mesh->total.elements,
                   "order", scene->problem->order,
                   "dof", (json_int_t)plan->dof,
                   "precision", tw_precision_names[scene->problem->precision],
                   "integrator", tw_integrator_names[plan->integrator],
                   "passes_per_step", plan->passes_per_step,
                   "backend", plan->backend,
                   "device", tw_json_text(plan->device),
                   "threads", plan->threads,
                   "ranks", tw_rank_count(scene->context),
                   "host_bytes", (json_int_t)simulation->host_bytes,
                   "device_bytes", (json_int_t)simulation->device_bytes);
  /* clang-format on */
}

/* From the finest on. */
static json_t *describe_levels(const tw_plan *plan) {
  json_t *levels = json_array();
  for (int level = 0; level < plan->levels; level++) {
    json_t *item = json_pack("{sf sI}", "dt", ldexp(plan->dt, level + 1 - plan->levels), "elements",
                             (json_int_t)plan->level_elements[level]);
    levels = tw_json_append(levels, item);
  }
  return levels;
}

static json_t *describe_pulse(const tw_scene *scene) {
  if (scene->times.sources_end == 0) return json_null();
  const tw_units *units = &scene->problem->units;
  const tw_pulse *pulse = &tw_solver_physics(scene->solver)->drive.pulse;
  return json_pack("{sf sf sf}", "frequency", pulse->frequency / tw_light_frequency(units, 1), "width",
                   pulse->width / tw_light_time(units, 1), "end_time", scene->times.sources_end);
}

static json_t *describe_stop(const tw_ending *ending) {
  const tw_case *problem = ending->scene->problem;
  return json_pack("{so so sb}", "end", problem->time.end > 0 ? json_real(problem->time.end) : json_null(), "decay",
                   ending->needs_decay ? json_real(problem->time.decay) : json_null(), "fit",
                   tw_stops_by_itself(problem) && ending->census.fits);
}

/* In SI. */
static json_t *describe_pole(tw_pole_kind kind, const tw_case_pole *pole) {
  if (kind == TW_DEBYE) return json_pack("{sf sf}", "strength", pole->strength, "time", pole->time);
  if (kind == TW_DRUDE) return json_pack("{sf sf}", "frequency", pole->frequency, "damping", pole->damping);
  return json_pack("{sf sf sf sf}", "strength", pole->strength, "skew", pole->skew, "frequency", pole->frequency,
                   "damping", pole->damping);
}

static json_t *describe_poles(const tw_case_material *material, tw_pole_kind kind) {
  json_t *poles = json_array();
  for (int i = 0; i < material->pole_count[kind]; i++)
    poles = tw_json_append(poles, describe_pole(kind, &material->poles[kind][i]));
  return poles;
}

static json_t *describe_fits(const tw_case *problem) {
  json_t *fits = json_array();
  for (int i = 0; i < problem->material_count; i++) {
    const tw_case_material *material = &problem->materials[i];
    if (!material->table.path) continue;
    /* clang-format off */
    fits = tw_json_append(fits, json_pack("{so so sf sf sf sf so so so}",
                                          "region", tw_json_text(material->group),
                                          "table", tw_json_text(material->table.path),
                                          "error", material->table.error,
                                          "loss_error", material->table.loss_error,
                                          "epsilon", material->epsilon[0][0],
                                          "conductivity", material->conductivity,
                                          "drude", describe_poles(material, TW_DRUDE),
                                          "lorentz", describe_poles(material, TW_LORENTZ),
                                          "debye", describe_poles(material, TW_DEBYE)));
    /* clang-format on */
  }
  return fits;
}

json_t *tw_describe_plan(const tw_simulation *simulation) {
  const tw_scene *scene = &simulation->scene;
  const double least_steps = (double)tw_least_steps(scene->plan);
  const int64_t last_step = tw_ending_likely_step(&simulation->ending, tw_simulation_step(simulation));
  /* clang-format off */
  json_t *plan = json_pack("{so so so sf sf so so so so sI sf so}",
                           "case", tw_json_text(scene->problem->path),
                           "mesh", tw_json_text(scene->mesh->name),
                           "units", describe_units(&scene->problem->units, scene->mesh->dimension),
                           "dt", scene->plan->dt / least_steps,
                           "stable_dt", scene->plan->stable_dt / least_steps,
                           "limiting_element", describe_element(scene->mesh, &simulation->limiting_element),
                           "levels", describe_levels(scene->plan),
                           "pulse", describe_pulse(scene),
                           "stop", describe_stop(&simulation->ending),
                           "steps", (json_int_t)tw_least_steps_in_all(simulation),
                           "end_time", tw_scene_time(scene, last_step),
                           "warnings", describe_warnings(simulation));
  /* clang-format on */
  plan = tw_json_merge(
      plan, json_pack("{sf so}", "update_ratio", tw_update_ratio(scene->plan), "fits", describe_fits(scene->problem)));
  return tw_json_merge(tw_describe_method(simulation), plan);
}

json_t *tw_describe_simulation(const tw_simulation *simulation) {
  return tw_json_merge(describe_mesh(simulation->scene.mesh, &simulation->scene.survey), tw_describe_plan(simulation));
}

tw_status tw_mesh_describe(tw_context *context, const tw_mesh *mesh, char **report) {
  *report = NULL;
  tw_survey survey;
  TW_TRY(tw_survey_mesh(context, mesh, &survey));
  return tw_report_finish(context, describe_mesh(mesh, &survey), report);
}

tw_status tw_simulation_describe(const tw_simulation *simulation, char **report) {
  return tw_report_finish(simulation->scene.context, tw_describe_simulation(simulation), report);
}
