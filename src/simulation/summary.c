/* The report of what a simulation has done. */
#include "base/comm.h"
#include "output/ranges.h"
#include "simulation/describe.h"

static json_t *describe_ranges(const tw_range ranges[TW_FIELD_COUNT]) {
  json_t *object = json_object();
  for (int field = 0; field < TW_FIELD_COUNT; field++)
    object = tw_json_merge(object, json_pack("{s[ff]}", tw_field_names[field], ranges[field].min, ranges[field].max));
  return object;
}

static tw_status make_summary(tw_simulation *simulation) {
  const tw_scene *scene = &simulation->scene;
  double energy;
  tw_range ranges[TW_FIELD_COUNT];
  TW_TRY(tw_simulation_check_energy(simulation));
  TW_TRY(tw_simulation_energy(simulation, &energy));
  TW_TRY(tw_field_ranges(scene, ranges));
  const int64_t steps = tw_simulation_step(simulation);
  const json_int_t element_updates = scene->plan->element_updates * steps;
  /* clang-format off */
  json_t *results = json_pack("{sI ss sf sI sf sf sf sf sf sf so}",
                              "steps", (json_int_t)tw_least_steps_taken(simulation),
                              "ended_by", tw_ending_names[(int)simulation->ending.history.cause],
                              "end_time", tw_simulation_time(simulation),
                              "element_updates", element_updates,
                              "setup_seconds", simulation->setup_seconds,
                              "stepping_seconds", simulation->stepping_seconds,
                              "total_seconds", tw_seconds() - simulation->created_at,
                              "gdof_per_pass", tw_gdof_per_pass(scene->plan, steps, simulation->stepping_seconds),
                              "energy_start", simulation->energy_start,
                              "energy_end", energy,
                              "field_range", describe_ranges(ranges));
  /* clang-format on */
  simulation->summary = tw_json_merge(tw_describe_plan(simulation), results);
  return simulation->summary ? TW_OK : TW_FAIL(scene->context, TW_NO_MEMORY, "out of memory while making the summary");
}

/* The ranges take a sweep over the mesh, so the summary is kept until the next step. */
tw_status tw_simulation_summarize(tw_simulation *simulation, char **report) {
  *report = NULL;
  tw_context *context = simulation->scene.context;
  if (!simulation->summary) TW_TRY(tw_agree(context, make_summary(simulation)));
  return tw_report_finish(context, json_incref(simulation->summary), report);
}
