tw_add_part(mesh USES basis base SOURCES
  read.c arrays.c box.c gambit.c gambit_sets.c geo.c gmsh.c gmsh_elements.c gmsh_groups.c gmsh_nodes.c gmsh_program.c
  geo_copy.c gmsh_script.c scanner.c slice.c text.c
  assemble.c labels.c marks.c repeats.c topology.c shapes.c overlap.c jacobian.c ease.c periodic.c
  cut.c patch.c migrate.c numbering.c partition.c
  directory.c map.c match.c route.c
  curved.c geometry.c locate.c search.c side.c)

if(TETWAVE_MPI)
  target_sources(tw_mesh PRIVATE scotch.c)
  target_compile_definitions(tw_mesh PRIVATE TW_MPI)
  target_include_directories(tw_mesh SYSTEM PRIVATE ${PTSCOTCH_INCLUDE_DIR})
  target_link_libraries(tw_mesh PRIVATE ${PTSCOTCH_LIBRARY} ${SCOTCH_LIBRARY} ${PTSCOTCH_ERROR_LIBRARY} MPI::MPI_C)
endif()
