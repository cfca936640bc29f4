# The Q of a rectangular cavity with copper walls.
#
#     tetwave run wall.yaml
#
# The closed form for its lowest mode, TE101, gives 8.8846 GHz and Q = 7815.
mesh: hollow.geo
unit: mm
boundaries:
  walls: {conductivity: 5.8e7}
band: {from: 8 GHz, to: 15 GHz}
sources:
  - {type: dipole, at: [8, 4, 9], direction: [0, 1, 0]}
outputs:
  - {type: resonances, at: [15, 6, 7]}
