#include "backend/team.h"

#include <math.h>
#include <stdbool.h>

/* A verdict spans several of the scheduler's slices, and failed trials take a small part of the time. */
static const double verdict_seconds = 0.04, rest_seconds = 1;

int tw_team_size(tw_team *team, double now) {
  if (team->size < team->most && now >= team->next_trial) {
    team->size = (int)fmin(2 * team->size, team->most);
    team->next_trial = INFINITY;
  }
  return team->size;
}

void tw_team_note_pass(tw_team *team, double began, double ended, double work) {
  team->work += work;
  team->elapsed += ended - began;
  if (team->elapsed < verdict_seconds) return;
  const bool lost = team->elapsed > team->work; /* one thread would have been faster */
  if (lost) {
    team->size = (int)fmax(team->size >> 1, team->least);
    team->next_trial = ended + rest_seconds;
  } else if (isinf(team->next_trial))
    team->next_trial = ended;
  team->work = team->elapsed = 0;
}
