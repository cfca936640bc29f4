#include "solver/signals.h"

enum { SCRIPT_WORDS = 1 << 16, MOST_PASSES = 256 };

const tw_stage tw_stages[5] = {
    {0, 1432997174477.0 / 9575080441755, 0},
    {-567301805773.0 / 1357537059087, 5161836677717.0 / 13612068292357, 1432997174477.0 / 9575080441755},
    {-2404267990393.0 / 2016746695238, 1720146321549.0 / 2090206949498, 2526269341429.0 / 6820363962896},
    {-3550918686646.0 / 2091501179385, 3134564353537.0 / 4481467310338, 2006345519317.0 / 3224310063776},
    {-1275806237668.0 / 842570457699, 2277821191437.0 / 14882151754819, 2802321613138.0 / 2924317926251}};

static int64_t pass_words(const tw_solver *solver) {
  return (int64_t)solver->plan.levels * solver->arrays.signal_stride;
}

/* The script's last pass is for reading. */
tw_status tw_prepare_signals(tw_solver *solver) {
  const tw_drive *drive = &solver->physics.drive;
  tw_script *script = &solver->script;

  if (!drive->signal_count) return TW_OK;

  solver->arrays.face_signals = TW_EXPANSION_STAGES * drive->current_signals;
  solver->arrays.signal_stride = solver->arrays.face_signals + drive->signal_count;
  script->capacity = (int64_t)fmin(MOST_PASSES, ceil(SCRIPT_WORDS / (double)pass_words(solver)));
  return tw_mirror_allocate(
      solver->backend, (script->capacity + 1) * pass_words(solver) * tw_layout_of(solver)->real_bytes, &script->values);
}

static double value_of(const tw_drive *drive, int signal, int derivative, double time) {
  const tw_signal *s = &drive->signals[signal];
  return tw_pulse_value(&drive->pulse, s->derivative + derivative, time - s->delay);
}

/* The steps' means add up to the exact integral, so no charge is left. */
static double mean_of(const tw_drive *drive, int signal, double time, double dt) {
  if (dt < 1e-8 * drive->pulse.width) return value_of(drive, signal, 0, time);
  return (value_of(drive, signal, -1, time + dt) - value_of(drive, signal, -1, time)) / dt;
}

/* Writes one level's signals over `dt`, from word `first` of the script on. Times are light times. */
static void write_signals(const tw_solver *solver, int64_t first, double time, double dt, bool stepping) {
  const tw_drive *drive = &solver->physics.drive;
  const int real_bytes = tw_layout_of(solver)->real_bytes, currents = drive->current_signals;
  void *values = solver->script.values.host;
  for (int signal = 0; signal < currents; signal++) {
    /* The stages of a signal's own expansion. */
    double terms[3];
    for (int k = 0; k < 3; k++) terms[k] = value_of(drive, signal, k, time);
    const double f0 = dt * tw_expansion_factor(solver->problem->order, stepping, 0), f1 = dt / 3;
    const double stages[TW_EXPANSION_STAGES] = {terms[0], terms[0] + f0 * terms[1],
                                                terms[0] + f1 * (terms[1] + f0 * terms[2]),
                                                mean_of(drive, signal, time, dt)};
    for (int64_t stage = 0; stage < TW_EXPANSION_STAGES; stage++)
      tw_put_real(values, real_bytes, first + stage * currents + signal, stages[stage]);
  }
  for (int signal = 0; stepping && drive->face_count && signal < drive->signal_count; signal++)
    tw_put_real(values, real_bytes, first + solver->arrays.face_signals + signal, mean_of(drive, signal, time, dt));
}

static int64_t passes_per_step(const tw_solver *solver) {
  return tw_ticks_per_step(solver) * solver->plan.passes_per_step;
}

static double time_of_pass(const tw_solver *solver, int64_t pass) {
  const int64_t step = pass / passes_per_step(solver), within = pass % passes_per_step(solver);
  const double ticks = solver->plan.integrator == TW_LSERK ? tw_stages[within].time : (double)within;
  return tw_light_time(&solver->problem->units, tw_step_time(&solver->plan, step) + ticks * tw_tick_time(solver, step));
}

static tw_status write_script(tw_solver *solver, int64_t first_pass) {
  tw_script *script = &solver->script;
  const bool ader = solver->plan.integrator == TW_ADER;
  script->first_pass = first_pass;
  script->passes = script->capacity;
  for (int64_t i = 0; i < script->passes; i++) {
    const double tick = tw_tick_time(solver, (first_pass + i) / passes_per_step(solver));
    const double dt = ader ? tw_light_time(&solver->problem->units, tick) : 0;
    for (int level = 0; level <= (ader ? tw_due_level(solver, first_pass + i) : 0); level++)
      write_signals(solver, i * pass_words(solver) + (int64_t)level * solver->arrays.signal_stride,
                    time_of_pass(solver, first_pass + i), ldexp(dt, level), true);
  }
  return tw_mirror_upload(solver->backend, &script->values,
                          script->passes * pass_words(solver) * tw_layout_of(solver)->real_bytes);
}

tw_status tw_cue_signals(tw_solver *solver, int64_t pass) {
  const tw_script *script = &solver->script;
  pass += solver->step * passes_per_step(solver);
  solver->arrays.signals = NULL;
  if (time_of_pass(solver, pass) >= solver->physics.drive.end) return TW_OK;
  if (pass >= script->first_pass + script->passes) TW_TRY(write_script(solver, pass));
  solver->arrays.signals = (char *)script->values.kernel +
                           (pass - script->first_pass) * pass_words(solver) * tw_layout_of(solver)->real_bytes;
  return TW_OK;
}

tw_status tw_cue_reading(tw_solver *solver, double time, double delay, tw_launch *launch) {
  const tw_script *script = &solver->script;
  const tw_units *units = &solver->problem->units;
  launch->signals = NULL;
  if (!launch->traits.currents || delay == 0 || tw_light_time(units, time) >= solver->physics.drive.end) return TW_OK;
  const int64_t first = script->capacity * pass_words(solver), real_bytes = tw_layout_of(solver)->real_bytes;
  write_signals(solver, first, tw_light_time(units, time), tw_light_time(units, delay), false);
  const tw_mirror part = {(char *)script->values.kernel + first * real_bytes,
                          (char *)script->values.host + first * real_bytes};
  launch->signals = part.kernel;
  launch->signal_stride = 0;
  return tw_mirror_upload(solver->backend, &part, solver->arrays.face_signals * real_bytes);
}
