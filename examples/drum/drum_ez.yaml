# 2D: the TM01 mode of a conducting circle, with E out of the plane. The gmsh program must be installed.
#
#     tetwave run drum_ez.yaml
#     paraview drum_ez.out/fields.pvd
#
# With k = 2.404826, the first zero of J0, Ez at the centre is cos(k t): see probe.csv.
mesh: drum.geo
polarization: ez
initial: {ez: "j0(2.404826 * hypot(x, y))"}
time: {end: 8}
outputs:
  - {type: probe, at: [0, 0], every: 0.05}
  - {type: energy, every: 0.5}
  - {type: fields, every: 0.5}
