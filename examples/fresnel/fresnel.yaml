# A pulse of light meets glass, in SI units. Gmsh meshes the geometry, so the gmsh program must be installed.
#
#     tetwave run fresnel.yaml
#
# Electric and magnetic walls make the bar a slice of a plane wave, which leaves through the absorbing ends.
# Fresnel's formulas for n = 1.5 give a reflected pulse of -0.2 V/m, which passes point 0 at 20.0 fs, and a
# transmitted one of 0.8 V/m, which passes point 1 at 25.0 fs.
mesh: fresnel.geo
unit: um
order: 4
materials:
  glass: {epsilon: 2.25}
boundaries:
  plates: pec
  sides: pmc
  ends: absorbing
initial:                      # x, y and z are in micrometres; H = E / z0 sends the pulse up
  ex: "exp(-((z+3)/0.8)^2)"
  hy: "exp(-((z+3)/0.8)^2) / z0"
time: {end: 55 fs}
outputs:
  - {type: probe, at: [[0.25, 0.25, -3], [0.25, 0.25, 3]], every: 0.1 fs}
  - {type: energy, every: 1 fs}
