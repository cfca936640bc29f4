# Light crosses an endless slab with an absorption line at frequency 0.6. Gmsh meshes one period of it.
#
#     tetwave run lorentz_slab.yaml
#
# The three shares follow Airy's formulas. The absorptance is the slab's own Ohmic loss, so their sum is a check.
mesh: lorentz_slab.geo
materials:
  slab: {epsilon: 2.25, lorentz: [{strength: 1.1, frequency: 0.6, damping: 0.06}]}
periodic: [x, y]
pml: {region: pml}
band: {from: 0.2, to: 1.2, points: 101}
sources:
  - {type: plane_wave, direction: [0, 0, 1], polarization: [1, 0, 0]}
outputs:
  - {type: transmission}
