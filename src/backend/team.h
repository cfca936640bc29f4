/* How many threads take a CPU's passes. OpenMP's threads spin while they wait, so where other programs hold the cores,
 * a team can be many times slower than one thread. It then shrinks, and tries to grow again from time to time. */
#ifndef TW_BACKEND_TEAM_H
#define TW_BACKEND_TEAM_H

/* Times are in seconds, by the wall. */
typedef struct {
  int least, most, size;
  double work, elapsed; /* of the passes since the last verdict */
  double next_trial;    /* of a larger size; infinite during one */
} tw_team;

static inline tw_team tw_team_of(int least, int most) { return (tw_team){.least = least, .most = most, .size = most}; }

/* The threads for a pass that starts now. */
int tw_team_size(tw_team *team, double now);
/* `work` is the sum of the times that the threads took for their parts of a pass. */
void tw_team_note_pass(tw_team *team, double began, double ended, double work);

#endif
