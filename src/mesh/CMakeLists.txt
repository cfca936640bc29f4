tw_add_part(mesh USES base SOURCES
  read.c box.c gambit.c gambit_sets.c geo.c gmsh.c gmsh_elements.c gmsh_groups.c gmsh_nodes.c scanner.c slice.c text.c
  assemble.c labels.c marks.c repeats.c topology.c shapes.c overlap.c
  numbering.c partition.c
  directory.c map.c match.c route.c
  geometry.c lattice.c locate.c search.c)
