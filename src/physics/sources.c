#include "physics/sources.h"

const tw_medium *tw_medium_beyond(const tw_binding *binding, int64_t side) {
  const bool inner = binding->mesh->neighbour[side / 4][side % 4] != TW_NO_NEIGHBOUR;
  return inner ? &binding->physics->media[binding->beyond[side / 4][side % 4]] : NULL;
}

const tw_wall *tw_wall_at(const tw_binding *binding, int64_t side) {
  const tw_wall *wall = &binding->physics->walls[binding->mesh->face_label[side / 4][side % 4]];
  return tw_kind_of_face(wall, tw_medium_beyond(binding, side)) == TW_FACE_OPEN ? NULL : wall;
}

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
                 "%s: with `polarization: %s` the electric field %s, and this \"%s\" does not; change one of them",
                 place, tw_polarization_names[binding->problem->polarization],
                 in_plane ? "lies in the xy plane" : "is along z", key);
}
