tw_add_part(output
  SOURCES energy.c error.c fields.c folder.c lagrange_cell.c outputs.c probe.c ranges.c sampler.c scene.c schedule.c
          spot_check.c sweep.c vtu.c
  USES solver basis mesh case base)
