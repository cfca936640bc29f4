tw_add_part(physics SOURCES conductor.c filter.c fit.c groups.c incident.c media.c physics.c plasmons.c pml.c pulse.c squares.c spots.c walls.c
  cloud.c dipole.c face_rule.c patch.c plane_wave.c sources.c
  lumped.c membrane.c port.c section.c waveguide.c
  poles.c range.c
  USES basis case mesh base)
