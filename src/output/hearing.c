#include "output/hearing.h"

#include "output/kind.h"

#include <math.h>

/* Of a run that has only an end time. */
static const double usual_decay = 1e-6;

tw_census tw_count_outputs(const tw_outputs *outputs) {
  tw_census census = {0};
  for (int i = 0; i < outputs->count; i++) {
    const tw_output_kind *kind = outputs->output[i].kind;
    census.monitors += kind->loudness != NULL;
    census.spectra += kind->spectral;
    census.fits += kind->time_wanted != NULL;
  }
  return census;
}

/* A span is long enough for the samples to catch a crest. */
static void listen_for_echo(tw_hearing *hearing, const tw_scene *scene, double loudness, double decay) {
  const double now = tw_scene_now(scene), contrast = 10;
  if (loudness > hearing->peak) {
    hearing->swell_at = now;
    hearing->quietest = loudness;
  }
  if (loudness > fmax(contrast * hearing->quietest, tw_faintest_echo * decay * hearing->peak)) hearing->swell_at = now;
  hearing->span_peak = fmax(hearing->span_peak, loudness);
  if (now - hearing->span_start < scene->times.longest_period) return;
  hearing->quietest = fmin(hearing->quietest, hearing->span_peak);
  hearing->span_start = now;
  hearing->span_peak = 0;
}

void tw_hear(tw_hearing *hearing, const tw_scene *scene, double loudness) {
  const double decay = tw_stops_by_itself(scene->problem) ? scene->problem->time.decay : usual_decay;
  listen_for_echo(hearing, scene, loudness, decay);
  hearing->peak = fmax(hearing->peak, loudness);
  if (loudness <= decay * hearing->peak) return;
  hearing->loud_at = tw_scene_now(scene);
  hearing->level = loudness / hearing->peak;
}

tw_status tw_keep_hearing(tw_hearing *hearing, tw_archive *archive) {
  return tw_archive_numbers(archive, "hearing", TW_DOUBLES, sizeof *hearing / sizeof(double), hearing);
}

static tw_status listen_to(tw_output *output) {
  double loudness;
  TW_TRY(output->kind->loudness(output, &loudness));
  tw_hear(&output->hearing, output->scene, loudness);
  return TW_OK;
}

tw_status tw_outputs_listen(tw_outputs *outputs, double *loud_at, double *level) {
  *loud_at = *level = 0;
  for (int i = 0; i < outputs->count; i++) {
    tw_output *output = &outputs->output[i];
    if (!output->kind->loudness) continue;
    TW_TRY(listen_to(output));
    if (output->hearing.loud_at > *loud_at) *level = 0;
    *loud_at = fmax(*loud_at, output->hearing.loud_at);
    if (output->hearing.loud_at == *loud_at) *level = fmax(*level, output->hearing.level);
  }
  return TW_OK;
}

double tw_outputs_last_swell(const tw_outputs *outputs) {
  double time = 0;
  for (const tw_output *output = outputs->output; output < outputs->output + outputs->count; output++)
    if (output->kind->spectral) time = fmax(time, output->hearing.swell_at);
  return time;
}

tw_status tw_outputs_ask_fits(tw_outputs *outputs, double *wanted) {
  *wanted = 0;
  for (int i = 0; i < outputs->count; i++) {
    tw_output *output = &outputs->output[i];
    double time = 0;
    if (output->kind->time_wanted) TW_TRY(output->kind->time_wanted(output, &time));
    *wanted = fmax(*wanted, time);
  }
  return TW_OK;
}

/* A squared field passes through zero twice in a period. */
static tw_status judge_spectrum(tw_output *output, double quiet_time, bool is_empty) {
  const tw_scene *scene = output->scene;
  const double now = tw_scene_now(scene);
  TW_TRY(listen_to(output));
  const bool is_driven = now < scene->times.sources_end;
  output->cut_short = is_driven || now - output->hearing.loud_at < quiet_time / 2;
  output->rings = !output->cut_short && !is_empty;
  if (is_driven)
    tw_warn(scene->context, "%s: the spectrum \"%s\" is cut short: the run ends at time %g%s, and the pulse at %g%s",
            output->request->place, output->request->name, now, tw_time_unit(scene->problem), scene->times.sources_end,
            tw_time_unit(scene->problem));
  else if (output->cut_short)
    tw_warn(scene->context,
            "%s: the spectrum \"%s\" is cut short: when the run ends at time %g%s, its squared field has only decayed "
            "to %.1e of the peak",
            output->request->place, output->request->name, now, tw_time_unit(scene->problem), output->hearing.level);
  return TW_OK;
}

tw_status tw_outputs_judge_spectra(tw_outputs *outputs, double quiet_time, bool is_empty) {
  for (int i = 0; i < outputs->count; i++)
    if (outputs->output[i].kind->spectral) TW_TRY(judge_spectrum(&outputs->output[i], quiet_time, is_empty));
  return TW_OK;
}
