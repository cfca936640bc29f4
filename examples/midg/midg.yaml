# The run that is built into Warburton's MIDG: one electric field component, released between conducting walls.
#
#     tetwave run midg.yaml
#     tetwave run midg.yaml --set mesh=/path/to/any.neu
#
# MIDG prints the range of Ez at the end, and so does tetwave. In this cube Ez falls from 1 by (pi t)^2 at the centre,
# and Hx and Hy reach pi t = 1.571e-3 at the walls. The energy is 1/16.
mesh: {box: {min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5], cells: [4, 4, 4]}}
order: 6
initial: {ez: "cos(pi*x)*cos(pi*y)*cos(pi*z)"}
time: {end: 0.0005}
outputs:
  - {type: energy}
