# 2D: the whispering-gallery modes of a ring of index 3.4. The gmsh program must be installed.
#
#     tetwave run ring.yaml
#
# The modes with 3, 4 and 5 waves around the ring have the exact frequencies 0.11819169, 0.14743103 and 0.17577937, and
# the Q of 77.255, 343.92 and 1634.2: see resonances.csv.
mesh: ring.geo
polarization: ez
band: {from: 0.11, to: 0.18}
materials:
  ring: {epsilon: 11.56}
pml: {region: pml}
sources:
  - {type: dipole, at: [1.4, 0.3], direction: [0, 0, 1]}
outputs:
  - {type: resonances}
