#include "simulation/pace.h"

#include "base/comm.h"

#include <math.h>

static const double report_seconds = 0.2;

tw_pace tw_pace_start(const tw_simulation *simulation) {
  const double now = tw_seconds();
  return (tw_pace){simulation, tw_simulation_step(simulation), simulation->stepping_seconds, now, -INFINITY, now};
}

/* Returns whether to go on. The last steps may have ended a little early, so a report is due after most of its
 * interval. */
static bool report_if_due(tw_pace *pace, double now) {
  const tw_simulation *simulation = pace->simulation;
  const int64_t step = tw_least_steps_taken(simulation), left = tw_least_steps_in_all(simulation) - step;
  if (now - pace->reported < 0.75 * report_seconds && left > 0) return true;
  pace->reported = now;
  const double taken = (double)(step - pace->first_step * tw_least_steps(simulation->scene.plan));
  const double seconds = taken > 0 ? now - pace->began : 0;
  const double later_turns = tw_turn_count(simulation->scene.problem) - 1 - simulation->scene.port;
  const double to_take = (double)left + later_turns * (double)(step + left);
  const tw_progress progress = {step, step + left, seconds, taken > 0 ? seconds * to_take / taken : 0,
                                tw_ending_is_open(&simulation->ending, tw_simulation_step(simulation))};
  return tw_report_progress(simulation->scene.context, &progress) || left == 0;
}

tw_status tw_pace_decide(tw_pace *pace, tw_decision *decision) {
  const tw_simulation *simulation = pace->simulation;
  const double now = tw_seconds(), asked = simulation->scene.problem->checkpoint_seconds;
  const double save_seconds = asked > 0 ? asked : INFINITY;
  enum { STOP, SINCE_SAVED, STEPPING, VOTES };
  double votes[VOTES] = {[STOP] = !report_if_due(pace, now),
                         [SINCE_SAVED] = now - pace->saved,
                         [STEPPING] = simulation->stepping_seconds - pace->first_stepping_seconds};
  TW_TRY(tw_max_reals(simulation->scene.context, votes, VOTES));
  /* The first step is taken alone, to learn the pace. */
  const double taken = (double)(tw_simulation_step(simulation) - pace->first_step);
  *decision = (tw_decision){
      .stop = votes[STOP] > 0,
      .save = taken > 0 && votes[SINCE_SAVED] >= save_seconds,
      .most_steps = taken > 0 ? ceil(fmin(report_seconds, save_seconds) * taken / votes[STEPPING]) : 1,
  };
  return TW_OK;
}
