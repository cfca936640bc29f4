# A metal box full of a medium that resonates at 9 GHz. A mode of the empty box at f0 moves to the complex frequency at
# which f^2 epsilon(f) = f0^2.
#
#     tetwave run lorentz.yaml
mesh: box.geo
unit: mm
materials:
  filling: {epsilon: 1.5, lorentz: [{strength: 0.6, frequency: 9 GHz, damping: 0.3 GHz}]}
band: {from: 3.5 GHz, to: 5.5 GHz}
sources:
  - {type: dipole, at: [7, -3, 4], direction: [1, 2, 2]}
outputs:
  - {type: resonances, at: [[-9, 2, -3], [4, 11, 6]]}
