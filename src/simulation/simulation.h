/* The inside of a simulation. */
#ifndef TW_SIMULATION_SIMULATION_H
#define TW_SIMULATION_SIMULATION_H

#include "base/json.h"
#include "report/cut.h"
#include "simulation/ending.h"

struct tw_simulation {
  tw_pool pool; /* owns this struct */
  tw_pool turn; /* owns what lasts while one port is driven, such as the outputs */
  tw_options options;
  tw_scene scene;
  tw_outputs outputs;
  tw_ending ending;
  tw_cut cut;
  int first_warning; /* the context's earlier ones are not about this simulation */
  tw_element_facts limiting_element;
  double host_bytes, device_bytes; /* of all ranks */
  int64_t mesh_fingerprint;        /* 0 until it is needed */
  bool started, failed_to_start;
  double energy_start;
  double energy_given, energy_given_at; /* the most that initial fields and sources are known to have put in, by then */
  double created_at, setup_seconds, stepping_seconds;
  json_t *summary; /* owned; of the current step, or NULL */
};

/* Drops the fields and the outputs, and starts anew on the same mesh with another port driven. Collective. */
tw_status tw_simulation_drive_port(tw_simulation *simulation, int port);
/* Makes the fields, unless they exist. Collective. */
tw_status tw_simulation_start(tw_simulation *simulation);
/* Ends an attempt to make the fields, which began at that wall time, and gives its outcome on all ranks. Collective. */
tw_status tw_simulation_note_start(tw_simulation *simulation, double began, tw_status status);
/* The steps taken so far. */
int64_t tw_simulation_step(const tw_simulation *simulation);
/* Those, and those of the whole run as far as it can be foreseen, in steps of the finest time level. */
int64_t tw_least_steps_taken(const tw_simulation *simulation);
int64_t tw_least_steps_in_all(const tw_simulation *simulation);
/* Fails with TW_DIVERGED if the energy has grown, which once the sources have ended only an unstable step can cause.
 * Collective. */
tw_status tw_simulation_check_energy(tw_simulation *simulation);
/* Billions of DOF through one pass per second, if `steps` took `seconds`. */
double tw_gdof_per_pass(const tw_plan *plan, int64_t steps, double seconds);

#endif
