tw_add_part(physics SOURCES physics.c groups.c range.c
  filter.c fit.c fit_model.c squares.c
  media.c poles.c conductor.c walls.c
  pml.c pml_mesh.c shell.c plasmons.c detour.c
  sources.c pulse.c dipole.c cloud.c vicinity.c spots.c plane_wave.c entry.c incident.c face_rule.c
  port.c lumped.c waveguide.c section.c membrane.c
  USES basis case mesh base)
