#include "simulation/describe.h"

#include "mesh/geometry.h"

/* Goes up when a key of a report is removed or changes its meaning. */
enum { REPORT_FORMAT = 1 };

static json_t *describe_point(const tw_mesh *mesh, const double point[3]) {
  return json_pack(mesh->dimension == 2 ? "[ff]" : "[fff]", point[0], point[1], point[2]);
}

static json_t *describe_element(const tw_mesh *mesh, int64_t element) {
  double centre[3];
  tw_element_centre(mesh, element, centre);
  return json_pack("{sI so sf}", "number", (json_int_t)mesh->element_number[element], "position",
                   describe_point(mesh, centre), "inradius", tw_element_inradius(mesh, element));
}

static int64_t smallest_element(const tw_mesh *mesh) {
  int64_t smallest = 0;
  double least = tw_element_inradius(mesh, 0);
  for (int64_t element = 1; element < mesh->element_count; element++) {
    const double inradius = tw_element_inradius(mesh, element);
    if (inradius >= least) continue;
    least = inradius;
    smallest = element;
  }
  return smallest;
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

static json_t *describe_mesh(const tw_mesh *mesh) {
  double min[3], max[3];
  tw_mesh_bounds(mesh, min, max);
  /* clang-format off */
  return json_pack("{so si sI sI sI sf si so so s{so so} so}",
                   "mesh", tw_json_text(mesh->name),
                   "dimension", mesh->dimension,
                   "vertices", (json_int_t)mesh->vertex_count,
                   "elements", (json_int_t)mesh->element_count,
                   "boundary_faces", (json_int_t)mesh->boundary_face_count,
                   "volume", tw_mesh_volume(mesh),
                   "geometric_order", mesh->geometric_order,
                   "regions", describe_groups(&mesh->regions),
                   "face_groups", describe_groups(&mesh->face_groups),
                   "bounds", "min", describe_point(mesh, min), "max", describe_point(mesh, max),
                   "smallest_element", describe_element(mesh, smallest_element(mesh)));
  /* clang-format on */
}

static json_t *describe_units(const tw_units *units) {
  if (!units->si) return json_pack("{ss}", "system", "natural");
  return json_pack("{ss ss ss ss ss ss}", "system", "SI", "length", units->length_name, "time", "s", "e", "V/m", "h",
                   "A/m", "energy", "J");
}

static json_t *describe_warnings(const tw_simulation *simulation) {
  const tw_context *context = simulation->scene.context;
  json_t *warnings = json_array();
  for (int i = simulation->first_warning; i < tw_warning_count(context); i++)
    if (json_array_append_new(warnings, tw_json_text(tw_warning(context, i))) != 0) {
      json_decref(warnings);
      return NULL;
    }
  return warnings;
}

json_t *tw_describe_method(const tw_simulation *simulation) {
  const tw_scene *scene = &simulation->scene;
  const tw_plan *plan = scene->plan;
  /* clang-format off */
  return json_pack("{si ss sI si sI ss ss si ss so si si sI sI}",
                   "format", REPORT_FORMAT,
                   "version", tw_version(),
                   "elements", (json_int_t)scene->mesh->element_count,
                   "order", scene->problem->order,
                   "dof", (json_int_t)plan->dof,
                   "precision", tw_precision_names[scene->problem->precision],
                   "integrator", tw_integrator_names[plan->integrator],
                   "passes_per_step", plan->passes_per_step,
                   "backend", plan->backend,
                   "device", tw_json_text(plan->device),
                   "threads", plan->threads,
                   "ranks", 1,
                   "host_bytes", (json_int_t)plan->host_bytes,
                   "device_bytes", (json_int_t)plan->device_bytes);
  /* clang-format on */
}

json_t *tw_describe_plan(const tw_simulation *simulation) {
  const tw_scene *scene = &simulation->scene;
  /* clang-format off */
  json_t *plan = json_pack("{so so so sf sf so sI sf so}",
                           "case", tw_json_text(scene->problem->path),
                           "mesh", tw_json_text(scene->mesh->name),
                           "units", describe_units(&scene->problem->units),
                           "dt", scene->plan->dt,
                           "stable_dt", scene->plan->stable_dt,
                           "limiting_element", describe_element(scene->mesh, scene->plan->limiting_element),
                           "steps", (json_int_t)scene->plan->steps,
                           "end_time", scene->problem->time.end,
                           "warnings", describe_warnings(simulation));
  /* clang-format on */
  return tw_json_merge(tw_describe_method(simulation), plan);
}

json_t *tw_describe_simulation(const tw_simulation *simulation) {
  return tw_json_merge(describe_mesh(simulation->scene.mesh), tw_describe_plan(simulation));
}

tw_status tw_mesh_describe(tw_context *context, const tw_mesh *mesh, char **report) {
  return tw_report_finish(context, describe_mesh(mesh), report);
}

tw_status tw_simulation_describe(const tw_simulation *simulation, char **report) {
  return tw_report_finish(simulation->scene.context, tw_describe_simulation(simulation), report);
}
