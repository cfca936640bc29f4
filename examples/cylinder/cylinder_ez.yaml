# A plane wave meets a rod of radius 1 and refractive index 2, with E along the rod. Gmsh meshes the geometry.
#
#     tetwave run cylinder_ez.yaml
#
# In 2D the cross sections are widths. At frequency 0.4 the echo width is 44.546 forward and 4.505 back.
mesh: cylinder.geo
polarization: ez
materials:
  rod: {epsilon: 4}
pml: {region: pml}
band: {from: 0.05, to: 0.55, points: 101}
sources:
  - {type: plane_wave, direction: [1, 0, 0], polarization: [0, 0, 1]}
outputs:
  - {type: cross_sections}
  - {type: far_field, frequencies: [0.4]}
