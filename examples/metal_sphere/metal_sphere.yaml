# The radar cross section of a perfectly conducting sphere, 1 m across. Gmsh meshes the geometry.
#
#     tetwave run metal_sphere.yaml
#
# The sphere is a hole in the mesh, and a boundary that the case does not name is a perfect conductor.
# At 300 MHz, Mie's series gives 9.259 m^2 forward and 0.598 m^2 back.
mesh: metal_sphere.geo
unit: m
order: 5
pml: {region: pml}
band: {from: 20 MHz, to: 500 MHz, points: 97}
sources:
  - {type: plane_wave, direction: [0, 0, 1], polarization: [1, 0, 0]}
outputs:
  - {type: cross_sections}                        # its backscatter is the monostatic RCS
  - {type: far_field, frequencies: [300 MHz]}     # the bistatic RCS, in the planes of E and of H
