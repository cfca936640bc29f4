# A plane wave meets a rod of radius 1 and refractive index 2, with H along the rod. Gmsh meshes the geometry.
#
#     tetwave run cylinder_hz.yaml
#
# In 2D the cross sections are widths. At frequency 0.4 the echo width is 24.008 forward and 3.148 back.
mesh: cylinder.geo
polarization: hz
materials:
  rod: {epsilon: 4}
pml: {region: pml}
band: {from: 0.05, to: 0.55, points: 101}
sources:
  - {type: plane_wave, direction: [1, 0, 0], polarization: [0, 1, 0]}
outputs:
  - {type: cross_sections}
  - {type: far_field, frequencies: [0.4]}
