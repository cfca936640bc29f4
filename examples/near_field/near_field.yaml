# The complex field around a short dipole at 1 GHz, and its far field. Gmsh meshes the geometry.
#
#     tetwave run near_field.yaml
#
# Open fields.pvd in ParaView. At x = 50 mm, Hertz's formulas give Ez = -6.961 - 9.829i V/m.
mesh: near_field.geo
unit: mm
band: {from: 0.5 GHz, to: 1.5 GHz}
pml: {region: pml}
sources:
  - {type: dipole, at: [0, 0, 0], direction: [0, 0, 1], moment: 0.001}
outputs:
  - {type: fields, frequencies: [1 GHz]}
  - {type: far_field, frequencies: [1 GHz]}
