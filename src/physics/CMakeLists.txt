tw_add_part(physics SOURCES groups.c incident.c media.c physics.c pml.c pulse.c walls.c USES basis case mesh base)
