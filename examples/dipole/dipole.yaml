# A short dipole in free space: the power that it radiates, and its pattern.
#
#     tetwave run dipole.yaml
#
# The power is Z0 (k I l)^2 / (12 pi), or 4.39 mW at 1 GHz, and the directivity is 1.5 sin(theta)^2.
mesh: dipole.geo
unit: mm
band: {from: 0.5 GHz, to: 1.5 GHz, points: 21}
pml: {region: pml}
sources:
  - {type: dipole, at: [0, 0, 0], direction: [0, 0, 1], moment: 0.001}
outputs:
  - {type: flux, through: cube}
  - {type: far_field, frequencies: [1 GHz], theta: {from: 0, to: 180, points: 37}, phi: [0]}
