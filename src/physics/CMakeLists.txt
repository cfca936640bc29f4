tw_add_part(physics SOURCES groups.c incident.c media.c physics.c pulse.c walls.c USES case mesh base)
