# The TM110 mode of a conducting unit cube, in natural units, for about four periods.
#
#     tetwave run cavity.yaml
#     paraview cavity.out/fields.pvd
#
# The mode's frequency is 1/sqrt(2) and its energy is 1/8. At the centre Ez is cos(sqrt(2) pi t): see probe.csv.
# error.csv holds the distance from the exact fields, whose own norm is 1/2.
mesh: {box: {min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5], cells: [6, 6, 6]}}
order: 4
initial: {ez: "cos(pi*x)*cos(pi*y)"}
time: {end: 6}
outputs:
  - {type: probe, at: [[0, 0, 0]], every: 0.02}
  - {type: energy, every: 0.2}
  - {type: fields, every: 0.5}
  - type: error
    exact:
      ez: "cos(pi*x)*cos(pi*y) * cos(sqrt(2)*pi*t)"
      hx: "cos(pi*x)*sin(pi*y) * sin(sqrt(2)*pi*t) / sqrt(2)"
      hy: "-sin(pi*x)*cos(pi*y) * sin(sqrt(2)*pi*t) / sqrt(2)"
