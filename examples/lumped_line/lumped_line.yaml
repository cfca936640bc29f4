# A parallel-plate line of 94.2 ohms between two lumped ports of 50 ohms.
#
#     tetwave run lumped_line.yaml
#
# The line is half a wavelength long at 3.75 GHz, and passes everything there.
mesh: {box: {min: [0, 0, 0], max: [40, 8, 2], cells: [6, 1, 1]}}
unit: mm
band: {from: 0.5 GHz, to: 8 GHz, points: 61}
boundaries:
  ymin: pmc
  ymax: pmc
ports:
  - {type: lumped, boundary: xmin, direction: [0, 0, 1], impedance: 50}
  - {type: lumped, boundary: xmax, direction: [0, 0, 1], impedance: 50}
outputs:
  - {type: s_parameters}
