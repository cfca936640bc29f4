pkg_search_module(HDF5 REQUIRED IMPORTED_TARGET GLOBAL hdf5-serial hdf5)

tw_add_part(output
  SOURCES energy.c error.c fields.c probe.c outputs.c schedule.c
          hearing.c losses.c resolution.c
          ringdown/gauge.c ringdown/modes.c ringdown/pencil.c ringdown/record.c ringdown/resonances.c
          ringdown/window.c
          gather.c ranges.c sampler.c scene.c spot_check.c survey.c sweep.c
          archive.c folder.c lagrange_cell.c saved_fields.c vtu.c
          spectral/cross_sections.c spectral/far_field.c spectral/flux.c spectral/phasors.c
          spectral/point_phasors.c spectral/s_parameters.c spectral/transmission.c
          spectral/monitor.c spectral/saved_monitors.c spectral/surface.c spectral/upwind.c
          spectral/detour.c spectral/enclosure.c spectral/mirrors.c spectral/orient.c spectral/sides.c
          spectral/currents.c spectral/radiation.c spectral/loss.c spectral/ohmic.c
          spectral/scattering.c spectral/touchstone.c
  USES solver basis mesh case base
  LIBRARIES PkgConfig::HDF5 PkgConfig::LAPACKE PkgConfig::ZLIB)
