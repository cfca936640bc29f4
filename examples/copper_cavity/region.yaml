# The cavity of wall.yaml, with the copper meshed as a solid. Its skin is under a micrometre deep, so tetwave leaves its
# elements out and puts a surface impedance in their place.
#
#     tetwave run region.yaml
mesh: block.geo
unit: mm
materials:
  copper: {conductivity: 5.8e7}
band: {from: 8 GHz, to: 15 GHz}
sources:
  - {type: dipole, at: [8, 4, 9], direction: [0, 1, 0]}
outputs:
  - {type: resonances, at: [15, 6, 7]}
