#include "physics/physics.h"

#include "physics/sources.h"

static tw_status bind_drive(const tw_binding *binding) {
  tw_drive *drive = &binding->physics->drive;
  drive->pulse = tw_pulse_for_band(binding->least, binding->most);
  TW_TRY(tw_bind_dipoles(binding));
  TW_TRY(tw_bind_plane_wave(binding));
  for (int i = 0; i < drive->current_signals; i++) drive->signals[i].delay = drive->delay;
  for (int i = 0; i < drive->signal_count; i++)
    drive->end = fmax(drive->end, drive->signals[i].delay + drive->pulse.duration);
  return TW_OK;
}

tw_status tw_bind_physics(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, int port, tw_physics *physics) {
  (void)port;
  *physics = (tw_physics){0};
  TW_TRY(tw_bind_media(pool, problem, mesh, &physics->media));
  TW_TRY(tw_bind_pml(pool, problem, mesh, physics->media, &physics->pml));
  TW_TRY(tw_bind_walls(pool, problem, mesh, &physics->walls));
  if (!problem->band.place) return TW_OK;
  tw_pool scratch = {.context = pool->context};
  const tw_status status = bind_drive(&(tw_binding){pool, &scratch, problem, mesh, physics,
                                                    tw_light_frequency(&problem->units, problem->band.least),
                                                    tw_light_frequency(&problem->units, problem->band.most)});
  tw_pool_free(&scratch);
  return status;
}

double complex tw_source_spectrum(const tw_case *problem, const tw_physics *physics, double frequency) {
  const tw_drive *drive = &physics->drive;
  const double omega = tw_light_frequency(&problem->units, frequency);
  return tw_pulse_spectrum(&drive->pulse, omega) * cexp(I * omega * drive->delay) / tw_light_time(&problem->units, 1);
}
