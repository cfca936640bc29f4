#include "physics/physics.h"

#include "mesh/side.h"
#include "physics/conductor.h"
#include "physics/plasmons.h"
#include "physics/sources.h"

static tw_status bind_drive(tw_binding *binding, int port) {
  tw_drive *drive = &binding->physics->drive;
  drive->pulse = tw_pulse_for_band(binding->least, binding->most, INFINITY);
  if (!binding->problem->source_count && !binding->problem->port_count && !binding->problem->drives_itself)
    return TW_OK;
  TW_NEW(binding->scratch, binding->beyond, binding->mesh->element_count);
  TW_TRY(tw_find_labels_beyond(binding->scratch, binding->mesh, binding->beyond));
  TW_TRY(tw_bind_ports(binding, port));
  TW_TRY(tw_bind_dipoles(binding));
  TW_TRY(tw_bind_plane_wave(binding));
  for (int i = 0; i < drive->current_signals; i++) drive->signals[i].delay = drive->delay;
  for (int i = 0; i < drive->signal_count; i++)
    drive->end = fmax(drive->end, drive->signals[i].delay + drive->pulse.duration);
  return TW_OK;
}

tw_status tw_bind_matter(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, tw_physics *physics) {
  *physics = (tw_physics){0};
  TW_TRY(tw_bind_media(pool, problem, mesh, &physics->media));
  TW_TRY(tw_bind_pml(pool, problem, mesh, physics->media, &physics->pml));
  TW_TRY(tw_damp_plasmons(pool, problem, &physics->pml, mesh, physics->media, &physics->plasmon_reflection));
  return tw_bind_walls(pool, problem, mesh, &physics->walls);
}

/* In 3D a surface impedance is matched only for currents into the layer. The rest was measured to reflect a fifteenth
 * of its size. */
static void tell_of_mismatches(tw_context *context, const tw_case *problem, const tw_mesh *mesh,
                               const tw_physics *physics) {
  if (physics->plasmon_reflection > TW_PML_REFLECTION)
    tw_note(context,
            "%s: a dispersive medium in the PML gets more loss there, to keep the run stable. Waves along it may come "
            "back at %.0f dB; a thicker layer lowers that",
            problem->pml.place, 20 * log10(physics->plasmon_reflection));
  if (mesh->dimension == 2) return;
  const double top = tw_light_frequency(&problem->units, problem->band.most);
  double reflection = 0;
  for (int label = 0; label < mesh->regions.label_count; label++)
    if (physics->pml.holds[label] && physics->media[label].conductor)
      reflection = fmax(reflection, cabs(tw_filter_response(&physics->media[label].surface, top)) / 15);
  if (reflection > TW_PML_REFLECTION)
    tw_note(
        context,
        "%s: a surface impedance runs into the PML, so waves that meet the layer at a slant may come back at %.0f dB",
        problem->pml.place, 20 * log10(reflection));
}

tw_status tw_bind_physics(tw_pool *pool, const tw_case *problem, const tw_mesh *mesh, int port, tw_physics *physics) {
  TW_TRY(tw_bind_matter(pool, problem, mesh, physics));
  if (port == 0) tw_tell_of_conductors(pool->context, problem, mesh, physics->media);
  if (!problem->band.place) return TW_OK;
  if (port == 0 && physics->pml.holds) tell_of_mismatches(pool->context, problem, mesh, physics);
  tw_pool scratch = {.context = pool->context};
  const tw_status status = bind_drive(&(tw_binding){pool, &scratch, problem, mesh, physics,
                                                    tw_light_frequency(&problem->units, problem->band.least),
                                                    tw_light_frequency(&problem->units, problem->band.most), NULL},
                                      port);
  tw_pool_free(&scratch);
  return status;
}

/* What a voltage of 1 offers to a matched guide, in the case's unit. */
static double offered_power(const tw_units *units, const tw_port *port, double frequency) {
  return creal(1 / tw_port_impedance(port, frequency)) / 8 * port->area_unit / units->impedance;
}

double complex tw_source_spectrum(const tw_case *problem, const tw_physics *physics, double frequency) {
  const tw_drive *drive = &physics->drive;
  const double omega = tw_light_frequency(&problem->units, frequency);
  const double size = physics->driven_port ? sqrt(offered_power(&problem->units, physics->driven_port, omega)) : 1;
  return size * tw_pulse_spectrum(&drive->pulse, omega) * cexp(I * omega * drive->delay) /
         tw_light_time(&problem->units, 1);
}
