# A metal box full of a crystal, with epsilon 2, 3 and 4 along the box's edges. The box is turned, and so is the tensor.
#
#     tetwave run anisotropic.yaml
mesh: box.geo
unit: mm
materials:
  filling: {epsilon: [[2.36, -0.48, 0], [-0.48, 2.64, 0], [0, 0, 4]]}
band: {from: 2.8 GHz, to: 4.6 GHz}
sources:
  - {type: dipole, at: [7, -3, 4], direction: [1, 2, 2]}
outputs:
  - {type: resonances, at: [[-9, 2, -3], [4, 11, 6]]}
