#include "physics/sources.h"

tw_status tw_add_signals(const tw_binding *binding, int count, tw_signal **signals) {
  tw_drive *drive = &binding->physics->drive;
  drive->signals = tw_pool_resize(binding->pool, drive->signals, drive->signal_count + count, sizeof *drive->signals);
  if (!drive->signals) return TW_NO_MEMORY;
  *signals = drive->signals + drive->signal_count;
  drive->signal_count += count;
  return TW_OK;
}

tw_status tw_check_electric_direction(const tw_binding *binding, tw_place place, const char *key,
                                      const double direction[3]) {
  const bool in_plane = binding->problem->polarization == TW_HZ;
  const double missing = in_plane ? fabs(direction[2]) : hypot(direction[0], direction[1]);
  if (binding->mesh->dimension == 3 || missing < 1e-9) return TW_OK;
  return TW_FAIL(binding->pool->context, TW_BAD_INPUT,
                 "%s: with `polarization: %s` the electric field %s, and this \"%s\" does not; change one of them", place,
                 tw_polarization_names[binding->problem->polarization], in_plane ? "lies in the xy plane" : "is along z",
                 key);
}
