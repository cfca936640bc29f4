tw_add_part(physics SOURCES groups.c incident.c media.c physics.c pml.c pulse.c walls.c
  cloud.c dipole.c face_rule.c patch.c plane_wave.c sources.c
  USES basis case mesh base)
