tw_add_part(solver
  SOURCES arrange.c energy.c fields.c halo.c initial.c mirror.c pack.c read.c solver.c start.c step.c time_step.c
  USES physics engine backend basis case mesh base)
