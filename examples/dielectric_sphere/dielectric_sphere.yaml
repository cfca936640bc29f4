# A plane wave meets a sphere of radius 1 and refractive index 2. Gmsh meshes the geometry.
#
#     tetwave run dielectric_sphere.yaml
#
# The cross sections follow Mie's series. The scattering is 9.342 at the top of the band, where k a is 3.016.
mesh: dielectric_sphere.geo
materials:
  sphere: {epsilon: 4}
pml: {region: pml}
band: {from: 0.08, to: 0.48, points: 81}
sources:
  - {type: plane_wave, direction: [0, 0, 1], polarization: [1, 0, 0]}
outputs:
  - {type: cross_sections}
