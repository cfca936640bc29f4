#include "simulation/ending.h"

#include "base/comm.h"
#include "output/losses.h"
#include "physics/spots.h"
#include "solver/spectra.h"

#include <string.h>

const char *const tw_ending_names[] = {[TW_AT_END_TIME] = "end",
                                       [TW_DECAYED] = "decay",
                                       [TW_STATIC] = "static",
                                       [TW_STALLED] = "stalled",
                                       [TW_CONVERGED] = "converged"};

enum { SPOTS = 64, FIRST_SPAN = 8 /* round trips or periods */, LAST_ECHOES = 4 };

/* A decay has stalled if it would need this many more periods. That lets a Q of 1e4 fall to 1e-6. */
static const double most_periods = 2.5e4;
/* The error that a spectrum may keep, over the square root of the decay. */
static const double most_doubt = 0.05;

static tw_status prepare_spots(tw_pool *pool, tw_ending *ending) {
  const tw_scene *scene = ending->scene;
  int64_t count = SPOTS;
  double(*points)[3];
  TW_TRY(tw_find_spots(pool, scene->mesh, tw_solver_physics(scene->solver), TW_SPOTS_TO_LISTEN, &count, &points));
  return tw_sampler_create(pool, scene, (const double(*)[3])points, NULL, count, &ending->spots);
}

tw_status tw_ending_prepare(tw_pool *pool, tw_scene *scene, tw_outputs *outputs, tw_ending *ending) {
  const tw_case *problem = scene->problem;
  const tw_census census = tw_count_outputs(outputs);
  *ending = (tw_ending){
      .scene = scene,
      .outputs = outputs,
      .census = census,
      .needs_decay = tw_stops_by_itself(problem) && (census.spectra || !census.fits),
      .history = {.decay = problem->time.decay, .end = problem->time.end, .likely_end = scene->times.likely_end}};
  TW_NEW(pool, ending->fields, (int64_t)SPOTS * TW_FIELD_COUNT);
  TW_NEW(pool, ending->before, (int64_t)SPOTS * TW_FIELD_COUNT);
  TW_NEW(pool, ending->spot_peak, SPOTS);
  if (!ending->needs_decay) return TW_OK;
  bool has_losses;
  TW_TRY(tw_find_losses(scene, &has_losses));
  if (!has_losses && problem->time.end == 0)
    return TW_FAIL(scene->context, TW_BAD_INPUT,
                   "%s: the structure is closed and lossless, so its fields cannot decay and the run would not end; "
                   "set time.end, add a PML, an absorbing wall or a loss, or ask for \"resonances\" and no spectra",
                   problem->path);
  return prepare_spots(pool, ending);
}

static void end_here(tw_ending *ending, tw_ending_cause cause) {
  ending->history.cause = cause;
  tw_solver_end_at(ending->scene->solver, tw_solver_step(ending->scene->solver));
}

tw_status tw_ending_keep(tw_ending *ending, tw_archive *archive) {
  tw_history *history = &ending->history;
  archive->group = "ending/";
  TW_TRY(tw_keep_hearing(&ending->energy, archive));
  TW_TRY(tw_archive_numbers(archive, "history", TW_DOUBLES, sizeof *history / sizeof(double), history));
  TW_TRY(tw_archive_numbers(archive, "spots", TW_DOUBLES, (int64_t)SPOTS * TW_FIELD_COUNT, ending->before));
  TW_TRY(tw_archive_numbers(archive, "spot_peaks", TW_DOUBLES, SPOTS, ending->spot_peak));
  archive->group = "";
  if (!archive->reading) return TW_OK;
  const tw_case_time *given = &ending->scene->problem->time;
  const double now = tw_scene_now(ending->scene);
  if (history->decay != given->decay || history->end != given->end)
    *history = (tw_history){.decay = given->decay,
                            .end = given->end,
                            .loud_at = now,
                            .moving_at = now,
                            .likely_end = now + ending->scene->times.likely_end};
  for (tw_ending_cause cause = TW_DECAYED; cause <= TW_CONVERGED; cause++)
    if (history->cause == cause) end_here(ending, cause);
  return TW_OK;
}

static int64_t whole_steps(const tw_scene *scene, double time) {
  return (int64_t)fmin(fmax(1, floor(time / scene->plan->dt)), 1e15);
}

static double pulse_duration(const tw_scene *scene) {
  return tw_solver_physics(scene->solver)->drive.pulse.duration / tw_light_time(&scene->problem->units, 1);
}

/* While the pulse lasts, looks must also catch the peak of the energy. */
static int64_t steps_between_looks(const tw_scene *scene, int64_t step) {
  const double interval = fmin(scene->times.longest_period / 4, scene->times.round_trip);
  const int64_t in_pulse = whole_steps(scene, fmin(interval, pulse_duration(scene) / 10));
  const bool is_driven = tw_scene_time(scene, step / in_pulse * in_pulse) < scene->times.sources_end;
  return is_driven ? in_pulse : whole_steps(scene, interval);
}

static double time_since_look(const tw_ending *ending) {
  return tw_scene_now(ending->scene) - ending->history.looked_at;
}

int64_t tw_ending_due_step(const tw_ending *ending, int64_t step) {
  const tw_scene *scene = ending->scene;
  if (!tw_stops_by_itself(scene->problem) && !ending->census.spectra && scene->times.sources_end == 0) return INT64_MAX;
  const int64_t stride = steps_between_looks(scene, step);
  return (step / stride + 1) * stride;
}

/* What changes between two looks must have decayed at every spot, and be small beside what stays. */
static tw_status look_for_motion(tw_ending *ending) {
  const tw_scene *scene = ending->scene;
  const double angle = fmin(1, 2 * M_PI * time_since_look(ending) / scene->times.longest_period);
  TW_TRY(tw_sampler_read(&ending->spots, 0, ending->fields));
  double all_motion = 0, all_field = 0;
  bool is_moving = false;
  for (int64_t spot = 0; spot < ending->spots.count; spot++) {
    double *now = ending->fields + spot * TW_FIELD_COUNT, *before = ending->before + spot * TW_FIELD_COUNT;
    for (int field = 0; field < TW_FIELD_COUNT; field++) before[field] -= now[field];
    const double motion = tw_squared_field(scene, before) / (angle * angle), square = tw_squared_field(scene, now);
    memcpy(before, now, TW_FIELD_COUNT * sizeof *now);
    ending->spot_peak[spot] = fmax(ending->spot_peak[spot], square);
    is_moving |= motion > ending->history.decay * ending->spot_peak[spot];
    all_motion += motion;
    all_field += square;
  }
  if (is_moving || all_motion >= 0.01 * all_field) ending->history.moving_at = tw_scene_now(scene);
  return TW_OK;
}

static double patience(const tw_scene *scene) {
  const tw_case_band *band = &scene->problem->band;
  return most_periods * 2 / (band->least + band->most);
}

/* How long the monitors take to decay, if they fall by this ratio in this time. */
static double time_to_decay(const tw_ending *ending, double level, double ratio, double time) {
  return ratio > 1 ? time * log(fmax(1, level / ending->history.decay)) / log(ratio) : INFINITY;
}

/* Beats can hold the monitors up, and a static field the energy, so both must have stopped falling. */
static bool has_stalled(tw_ending *ending, double energy) {
  const tw_scene *scene = ending->scene;
  tw_history *history = &ending->history;
  const double now = tw_scene_now(scene), span = now - history->span_start;
  if (history->loud_at == now) history->span_level = fmax(history->span_level, history->level);
  const double first_span = FIRST_SPAN * fmax(scene->times.round_trip, scene->times.longest_period);
  if (span < fmax(first_span, history->span_start - scene->times.sources_end)) return false;
  const double ratio = fmax(history->span_energy / energy, history->earlier_level / history->span_level);
  const bool is_stalled = history->span_start > 0 && history->span_level > 0 &&
                          time_to_decay(ending, history->span_level, ratio, span) > patience(scene);
  history->span_start = now;
  history->span_energy = energy;
  history->earlier_level = history->span_level;
  history->span_level = 0;
  return is_stalled;
}

/* How long the monitors of an empty mesh must stay quiet. The longest period can be most of a wide band's run, so it
 * is cut once next to nothing is left. A shielded monitor may hear even that, so it still gets a round trip for an
 * echo, and enough of the period to tell a slow wave's zero from its end. */
static double quiet_time(const tw_ending *ending, double energy) {
  const double period = ending->scene->times.longest_period;
  if (energy > 1e-3 * ending->history.decay * ending->energy.peak) return period;
  return fmin(period, fmax(ending->scene->times.round_trip, period / 8));
}

/* Energy that no monitor hears may be an echo on its way, so it gets the time to arrive. */
static tw_ending_cause judge_decay(tw_ending *ending, double energy) {
  const tw_scene *scene = ending->scene;
  const tw_history *history = &ending->history;
  const double now = tw_scene_now(scene), echo = fmax(scene->times.longest_period, scene->times.round_trip);
  const bool is_empty = energy <= 10 * history->decay * ending->energy.peak;
  if (now < scene->times.sources_end) return TW_AT_END_TIME;
  if (now - history->loud_at >= (is_empty ? quiet_time(ending, energy) : echo)) return TW_DECAYED;
  if (now - history->moving_at >= echo) return TW_STATIC;
  return history->end == 0 && has_stalled(ending, energy) ? TW_STALLED : TW_AT_END_TIME;
}

static void guess_end_of_decay(tw_ending *ending, double energy) {
  const tw_scene *scene = ending->scene;
  tw_history *history = &ending->history;
  const double left = time_to_decay(ending, history->level, history->energy / energy, time_since_look(ending));
  if (tw_scene_now(scene) >= scene->times.sources_end && left < patience(scene))
    history->likely_end = history->loud_at + left + scene->times.longest_period;
  history->looked_at = tw_scene_now(scene);
  history->energy = energy;
}

static tw_status listen(tw_ending *ending, double energy) {
  double loud_at, level;
  tw_hear(&ending->energy, ending->scene, energy);
  TW_TRY(tw_outputs_listen(ending->outputs, &loud_at, &level));
  ending->history.loud_at = fmax(ending->history.loud_at, ending->census.monitors ? loud_at : ending->energy.loud_at);
  ending->history.level = ending->census.monitors ? level : ending->energy.level;
  return TW_OK;
}

static bool is_spent(const tw_ending *ending, double energy) {
  return energy <= tw_faintest_echo * ending->history.decay * ending->energy.peak;
}

/* Where echoes can come further apart than the pulse is long, a quiet monitor says nothing of the next. It may come
 * until a round trip after the last, if there is the energy for it. */
static bool may_echo(const tw_ending *ending, double energy) {
  const tw_scene *scene = ending->scene;
  return ending->census.spectra && scene->times.round_trip > pulse_duration(scene) &&
         tw_scene_now(scene) < tw_outputs_last_swell(ending->outputs) + scene->times.round_trip &&
         !is_spent(ending, energy);
}

/* A doubt may also be small by luck, in a lull. So it is checked as the monitors fall quiet too, and once it has been
 * large, it must stay small for half the pulse's duration. A check reads all the spectra, so there are few. */
static tw_status check_prediction(tw_ending *ending, bool has_decayed, bool *is_sure) {
  const tw_scene *scene = ending->scene;
  tw_history *history = &ending->history;
  const double now = tw_scene_now(scene);
  double doubt = 0;
  if (now > history->loud_at && (has_decayed || history->doubted_at > 0 || history->looked_at == history->loud_at))
    TW_TRY(tw_doubt_spectra(scene->solver, &doubt));
  if (doubt > most_doubt * sqrt(history->decay)) history->doubted_at = now;
  *is_sure = history->doubted_at == 0 || now - fmax(history->doubted_at, history->loud_at) > pulse_duration(scene) / 2;
  return TW_OK;
}

/* The rest of a spectrum cannot be predicted while many modes ring on, or echoes come. They get as long again to decay,
 * and echoes some round trips more. */
static tw_status wait_for_spectra(tw_ending *ending, double energy, tw_ending_cause *cause) {
  const tw_scene *scene = ending->scene;
  const double loud_at = ending->history.loud_at;
  const double overdue = tw_scene_now(scene) - loud_at - (loud_at - scene->times.sources_end);
  const bool awaits_echo = overdue < LAST_ECHOES * scene->times.round_trip && may_echo(ending, energy);
  bool is_sure = true;
  if (overdue < 0) TW_TRY(check_prediction(ending, *cause == TW_DECAYED && !awaits_echo, &is_sure));
  if (*cause == TW_DECAYED && (awaits_echo || !is_sure)) *cause = TW_AT_END_TIME;
  return TW_OK;
}

tw_status tw_ending_look(tw_ending *ending) {
  double energy, wanted;
  TW_TRY(tw_scene_energy(ending->scene, &energy));
  TW_TRY(listen(ending, energy));
  if (!tw_stops_by_itself(ending->scene->problem)) return TW_OK;
  tw_ending_cause cause = TW_CONVERGED;
  if (ending->needs_decay) {
    TW_TRY(look_for_motion(ending));
    cause = judge_decay(ending, energy);
    TW_TRY(wait_for_spectra(ending, energy, &cause));
    guess_end_of_decay(ending, energy);
  }
  if (cause == TW_AT_END_TIME) return TW_OK;
  TW_TRY(tw_outputs_ask_fits(ending->outputs, &wanted));
  ending->history.likely_end = wanted;
  if (wanted == 0) end_here(ending, cause);
  return TW_OK;
}

tw_status tw_ending_conclude(tw_ending *ending) {
  const tw_scene *scene = ending->scene;
  const tw_history *history = &ending->history;
  if (history->cause == TW_STALLED)
    tw_warn(scene->context,
            "%s: the fields do not decay, so the run stops at time %g%s: %s still %.1e of the peak, and would take "
            "over %.0f more periods to reach %g. A mode has next to no loss; set time.end to run longer, or ask "
            "only for \"resonances\"",
            scene->problem->path, tw_scene_now(scene), tw_time_unit(scene->problem),
            ending->census.monitors ? "a monitor's squared field is" : "the energy is", history->earlier_level,
            most_periods, history->decay);
  double energy;
  TW_TRY(tw_scene_energy(ending->scene, &energy));
  return tw_outputs_judge_spectra(ending->outputs, quiet_time(ending, energy), is_spent(ending, energy));
}

bool tw_ending_is_open(const tw_ending *ending, int64_t step) {
  return tw_stops_by_itself(ending->scene->problem) && step < ending->scene->plan->steps;
}

int64_t tw_ending_likely_step(const tw_ending *ending, int64_t step) {
  const tw_plan *plan = ending->scene->plan;
  if (!tw_ending_is_open(ending, step)) return plan->steps;
  const double likely = ceil((ending->history.likely_end - plan->origin) / plan->dt);
  return (int64_t)fmin(fmax(likely, (double)tw_ending_due_step(ending, step)), (double)plan->steps);
}
