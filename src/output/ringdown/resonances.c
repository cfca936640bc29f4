/* The structure's modes, from how the fields at some points ring once the sources have ended. */
#include "base/comm.h"
#include "output/kind.h"
#include "output/losses.h"
#include "output/resolution.h"
#include "output/ringdown/gauge.h"
#include "output/ringdown/modes.h"
#include "output/sampler.h"
#include "physics/spots.h"

#include <string.h>

enum { SPOTS = 32, MOST_ROWS = 1 << 15, MOST_VALUES = 1 << 25 };

static const double growth = 1.15; /* of the record, from one fit to the next */

/* All is doubles, and passes through a checkpoint as one array. */
typedef struct {
  double start, interval, samples; /* of the record */
  double next_fit;                 /* the length of the record then */
  double best_shortfall, best_length;
} fit_history;

typedef struct {
  tw_sampler sampler; /* the user's points, and then the spots */
  tw_gauge gauge;
  double *fields; /* of both, which are the record's channels */
  tw_resolution resolution;
  bool has_losses;
  tw_fit_goal goal;
  tw_record record;
  bool is_closed; /* the record takes no more samples, since the step has changed */
  fit_history history;
} resonances_state;

/* The share of the frequency that ADER's predictor adds to a mode's decay: 5 (w dt)^4 / 24 in a step. */
static double integrator_damping(const tw_scene *scene, double frequency) {
  return scene->plan->integrator == TW_ADER ? 5 * pow(2 * M_PI * frequency * scene->plan->dt, 3) / 24 : 0;
}

/* A mesh splits equal frequencies by less than it damps them, and the fit need not be far better than either. */
static tw_sharpness sharpness(const void *user, double frequency) {
  const resonances_state *state = user;
  const double damping = tw_mesh_damping(&state->resolution, frequency), blur = fmin(fmax(damping, 1e-5), 2e-4);
  return (tw_sharpness){blur, fmax(damping / 100, state->has_losses ? state->goal.noise / 10 : blur / 10), 2 * damping};
}

/* Sources excite little above the band. Initial fields may excite anything, but what a mesh does not damp at once has a
 * period of over ten of ADER's least steps, or four of Runge-Kutta's. */
static double stride(const tw_output *output) {
  const tw_scene *scene = output->scene;
  const double for_band = 1 / (5 * scene->problem->band.most * scene->plan->dt);
  const double period = (scene->plan->integrator == TW_ADER ? 10 : 4) / (double)tw_least_steps(scene->plan);
  const double for_mesh = tw_has_initial_fields(scene->problem) ? period : INFINITY;
  return fmax(1, floor(fmin(for_band, for_mesh)));
}

static int64_t channel_count(const resonances_state *state) {
  return (state->sampler.count + TW_GAUGED_ELEMENTS) * TW_FIELD_COUNT;
}

static tw_status start_record(tw_output *output, double interval) {
  resonances_state *state = output->state;
  const tw_scene *scene = output->scene;
  tw_pool_release(output->pool, state->record.values);
  TW_TRY(tw_record_create(output->pool, channel_count(state), interval, scene->problem->band.most, &state->record));
  /* A band may reach far below the structure's lowest mode. */
  const double settling =
      fmin(fmax(scene->times.round_trip, scene->times.longest_period), 20 * scene->times.round_trip);
  state->history = (fit_history){.start = scene->times.sources_end,
                                 .interval = interval,
                                 .next_fit = fmax(TW_LEAST_RECORD, settling / tw_record_spacing(&state->record))};
  return TW_OK;
}

static tw_status place_points(tw_output *output, tw_sampler *sampler) {
  const tw_case_output *request = output->request;
  const tw_scene *scene = output->scene;
  const int64_t given = request->point_count;
  int64_t count = SPOTS;
  double(*spots)[3], (*points)[3];
  tw_place *places;
  TW_TRY(
      tw_find_spots(output->pool, scene->mesh, tw_solver_physics(scene->solver), TW_SPOTS_TO_LISTEN, &count, &spots));
  TW_NEW(output->pool, points, given + count);
  TW_NEW(output->pool, places, given + count);
  for (int64_t i = 0; i < given + count; i++) {
    memcpy(points[i], i < given ? request->at[i] : spots[i - given], sizeof *points);
    places[i] = i < given ? request->point_place[i] : request->place;
  }
  return tw_sampler_create(output->pool, scene, (const double(*)[3])points, places, given + count, sampler);
}

static tw_status prepare(tw_output *output) {
  const tw_scene *scene = output->scene;
  const tw_case *problem = scene->problem;
  resonances_state *state;
  TW_NEW(output->pool, state, 1);
  output->state = state;
  output->rows_per_record = 0;
  TW_TRY(place_points(output, &state->sampler));
  TW_NEW(output->pool, state->fields, channel_count(state));
  TW_TRY(tw_measure_resolution(output->pool, scene, &state->resolution));
  TW_TRY(tw_find_losses(scene, &state->has_losses));
  const int64_t shown = output->request->point_count ? output->request->point_count : state->sampler.count;
  state->goal = (tw_fit_goal){.least = problem->band.least,
                              .most = problem->band.most,
                              .noise = problem->precision == TW_SINGLE ? 3e-7 : 3e-8,
                              .shown_vectors = 2 * shown,
                              .passive = (int64_t)TW_GAUGED_ELEMENTS * TW_FIELD_COUNT,
                              .sharpness = sharpness,
                              .user = state};
  return start_record(output, stride(output) * scene->plan->dt);
}

static bool is_full(const tw_record *record) {
  return record->rows >= MOST_ROWS ||
         (record->rows * record->channels >= MOST_VALUES && tw_record_length(record) >= TW_LEAST_RECORD);
}

/* Without losses, every Q is a bound, and the gauge is not needed. */
static tw_status begin(tw_output *output, const tw_instant *instant) {
  resonances_state *state = output->state;
  state->history.start = instant->time;
  double squares = 0;
  for (int64_t point = 0; point < state->sampler.count; point++)
    squares += tw_squared_field(output->scene, state->fields + point * TW_FIELD_COUNT);
  return state->has_losses ? tw_gauge_set(output->pool, output->scene, squares, &state->gauge) : TW_OK;
}

static tw_status sample(tw_output *output, const tw_instant *instant) {
  resonances_state *state = output->state;
  const tw_scene *scene = output->scene;
  if (instant->time < scene->times.sources_end || state->is_closed || is_full(&state->record)) return TW_OK;
  TW_TRY(tw_sampler_read(&state->sampler, 0, state->fields));
  if (state->record.added == 0) TW_TRY(begin(output, instant));
  TW_TRY(tw_gauge_read(&state->gauge, state->fields + state->record.channels - state->goal.passive));
  for (int64_t c = 0; c < state->record.channels; c++)
    if (c % TW_FIELD_COUNT >= 3) state->fields[c] *= scene->problem->units.impedance;
  return tw_record_add(&state->record, state->fields);
}

/* A fit that has not gained from a record four times as long is limited by noise, or by a signal that is not made of
 * modes, such as that of a guide at its cutoff. Strong unsure lines may also be a dense spectrum, and get longer. */
static tw_status time_wanted(tw_output *output, double *time) {
  resonances_state *state = output->state;
  fit_history *history = &state->history;
  const double length = (double)tw_record_length(&state->record);
  *time = 0;
  if (state->is_closed || is_full(&state->record)) return TW_OK;
  if (length >= history->next_fit) {
    tw_context *context = output->scene->context;
    tw_verdict fit = {0};
    if (tw_rank(context) == 0) TW_TRY(tw_judge_fit(context, &state->record, &state->goal, &fit));
    TW_TRY(tw_broadcast(context, &fit, sizeof fit, 0));
    const double shortfall = fit.shortfall, patience = fit.doubt > 0.01 ? 16 : 4;
    if (history->best_length == 0 || shortfall <= history->best_shortfall / 2) {
      history->best_shortfall = shortfall;
      history->best_length = length;
    }
    if (shortfall <= 1 || (isfinite(shortfall) && length >= patience * history->best_length)) return TW_OK;
    history->next_fit = growth * length;
  }
  *time = history->start + history->next_fit * tw_record_spacing(&state->record) +
          (double)state->record.thinning.taps * history->interval;
  return TW_OK;
}

/* A Q that is no bound is good to about 1%. The estimates that are mostly too high may have a greater share. */
static bool is_bound(const tw_output *output, const tw_mode *mode) {
  const resonances_state *state = output->state;
  const double frequency = mode->frequency;
  const double of_mesh = fmax(tw_mesh_damping(&state->resolution, frequency) / 0.03,
                              tw_gauged_damping(&state->gauge, frequency, mode->gauged) / 0.01);
  const double of_method = of_mesh + integrator_damping(output->scene, frequency) / 0.01;
  return !state->has_losses || mode->decay < fmax(of_method * frequency, mode->error / 0.03);
}

static double quality(const tw_mode *mode, bool bound) {
  return mode->frequency / (2 * (bound ? fmax(mode->decay, 0) + mode->error : mode->decay));
}

static void write_mode(tw_output *output, const tw_mode *mode) {
  const resonances_state *state = output->state;
  const bool bound = is_bound(output, mode);
  const double wait = state->history.start - output->scene->times.sources_end;
  tw_file_printf(&output->file, "%.12g,%.7g,%.6g,%.2g,%d\n", mode->frequency, quality(mode, bound),
                 mode->amplitude * exp(2 * M_PI * fmax(mode->decay, 0) * wait),
                 hypot(mode->error, mode->spread) / mode->frequency, bound);
}

static void tell_user(const tw_output *output, const tw_modes *modes) {
  enum { MOST_TOLD = 12 };
  const tw_scene *scene = output->scene;
  const tw_case_output *request = output->request;
  tw_note(scene->context, "%s: %lld mode%s in the band", output->file_name, (long long)modes->count,
          modes->count == 1 ? "" : "s");
  for (int64_t i = 0; modes->count <= MOST_TOLD && i < modes->count; i++) {
    const tw_mode *mode = &modes->mode[i];
    const bool bound = is_bound(output, mode);
    tw_note(scene->context, "  frequency %.8g%s, Q %s%.*g", mode->frequency, scene->problem->units.si ? " Hz" : "",
            bound ? "at least " : "", bound ? 2 : 5, quality(mode, bound));
  }
  if (modes->verdict.crowded || modes->verdict.doubt > 1e-3)
    tw_warn(scene->context,
            "%s: \"%s\" may lack modes: the fit has not converged in the time from %g, when the sources end, to %g; %s",
            request->place, request->name, scene->times.sources_end, tw_scene_now(scene),
            scene->problem->time.end > 0 ? "set a later time.end, or none"
                                         : "a part of the signal is not made of modes, or they are too dense");
}

static tw_status write_modes(tw_output *output) {
  const resonances_state *state = output->state;
  tw_pool pool = {.context = output->scene->context};
  tw_modes modes;
  const tw_status status = tw_fit_modes(&pool, &state->record, &state->goal, &modes);
  for (int64_t i = 0; status == TW_OK && i < modes.count; i++) write_mode(output, &modes.mode[i]);
  if (status == TW_OK) tell_user(output, &modes);
  tw_pool_free(&pool);
  return status;
}

static tw_status record(tw_output *output, const tw_instant *instant) {
  if (instant->step < output->scene->plan->steps) return sample(output, instant);
  return tw_rank(output->scene->context) == 0 ? write_modes(output) : TW_OK;
}

/* Samples must be evenly spaced. So if the step has changed, the longer of the two parts of the run is fitted. */
static tw_status follow_step(tw_output *output) {
  resonances_state *state = output->state;
  const tw_scene *scene = output->scene;
  const fit_history *history = &state->history;
  const double interval = stride(output) * scene->plan->dt, now = tw_scene_now(scene);
  const double recorded = history->samples * history->interval;
  if (fabs(interval - history->interval) < 1e-12 * interval && history->start + recorded > now - interval / 2)
    return TW_OK;
  state->is_closed = is_full(&state->record) || recorded > scene->plan->end - now;
  return state->is_closed ? TW_OK : start_record(output, interval);
}

static tw_status keep(tw_output *output, tw_archive *archive) {
  resonances_state *state = output->state;
  tw_record *record = &state->record;
  fit_history history = state->history;
  history.samples = (double)record->added;
  TW_TRY(tw_archive_numbers(archive, "history", TW_DOUBLES, sizeof history / sizeof(double), &history));
  if (archive->reading) {
    TW_TRY(start_record(output, history.interval));
    TW_TRY(tw_record_extend(record, (int64_t)history.samples));
    state->history = history;
  }
  TW_TRY(tw_gauge_keep(output->pool, output->scene, &state->gauge, archive));
  if (record->rows)
    TW_TRY(tw_archive_numbers(archive, "record", TW_DOUBLES, record->rows * record->channels, record->values));
  return archive->reading ? follow_step(output) : TW_OK;
}

const tw_output_kind tw_resonances_output = {
    .extension = "csv",
    .header = "frequency,q,amplitude,error,q_is_lower_bound\n",
    .stride = stride,
    .prepare = prepare,
    .time_wanted = time_wanted,
    .record = record,
    .keep = keep,
};
