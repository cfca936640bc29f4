#include "physics/physics.h"

tw_status tw_bind_physics(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, int port, tw_physics *physics) {
  (void)port;
  *physics = (tw_physics){0};
  TW_TRY(tw_bind_media(pool, problem, mesh, &physics->media));
  TW_TRY(tw_bind_pml(pool, problem, mesh, physics->media, &physics->pml));
  return tw_bind_walls(pool, problem, mesh, &physics->walls);
}

double complex tw_source_spectrum(const tw_case *problem, const tw_physics *physics, double frequency) {
  const tw_drive *drive = &physics->drive;
  const double omega = tw_light_frequency(&problem->units, frequency);
  return tw_pulse_spectrum(&drive->pulse, omega) * cexp(I * omega * drive->delay) / tw_light_time(&problem->units, 1);
}
