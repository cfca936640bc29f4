# A metal box full of a slightly conducting plastic. Each mode has Q = 2 pi f eps0 epsilon / conductivity.
#
#     tetwave run lossy.yaml
mesh: box.geo
unit: mm
materials:
  filling: {epsilon: 2.25, conductivity: 0.005}
band: {from: 3.5 GHz, to: 5.7 GHz}
sources:
  - {type: dipole, at: [7, -3, 4], direction: [1, 2, 2]}
outputs:
  - {type: resonances, at: [[-9, 2, -3], [4, 11, 6]]}
