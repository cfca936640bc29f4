# Each folder here holds what a release wrote for this case, and stays as it is. To add one, from this folder:
#
#     tetwave run case.yaml --output VERSION && rm VERSION/report.html
mesh: mesh.msh
order: 4
band: {from: 0.3, to: 0.6, points: 4}
materials:
  resin: {epsilon: 2, lorentz: [{strength: 1, frequency: 1, damping: 0.3}]}
boundaries: {open: absorbing}
sources:
  - {type: dipole, at: [-0.6, -0.55], direction: [0, 0, 1]}
time: {end: 9, step: 0.015625, local: false}
checkpoint: {every: 1 h}
outputs:
  - {type: probe, at: [[0.3, 0.4]], every: 0.5}
  - {type: energy, every: 0.5}
  - {type: flux, through: open}
