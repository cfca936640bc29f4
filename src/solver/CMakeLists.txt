tw_add_part(solver
  SOURCES solver.c cohorts.c element_step.c levels.c sides.c time_step.c
          arrange.c connect.c face_list.c halo.c initial.c load.c pack.c pack_general.c start.c
          energy.c prediction.c read.c replace.c saved.c selection.c signals.c step.c
          spectra.c spectra_read.c spectra_rest.c
          fields.c mirror.c shape.c
  USES physics engine backend basis case mesh base)
