# The plasmon of a gold sphere, 80 nm across, in a Drude model. Gmsh meshes the geometry.
#
#     tetwave run gold_sphere.yaml
#
# The cross sections follow Mie's series. The columns absorption and ohmic_absorption are found independently.
mesh: gold_sphere.geo
unit: nm
materials:
  gold: {epsilon: 9.5, drude: [{frequency: 2164.507 THz, damping: 16.71127 THz}]}
pml: {region: pml}
band: {from: 400 nm, to: 700 nm, points: 121}
sources:
  - {type: plane_wave, direction: [0, 0, 1], polarization: [1, 0, 0]}
outputs:
  - {type: cross_sections}
  - {type: fields, frequencies: [480 nm]}
