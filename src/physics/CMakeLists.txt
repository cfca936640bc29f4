tw_add_part(physics SOURCES groups.c media.c walls.c USES case mesh base)
