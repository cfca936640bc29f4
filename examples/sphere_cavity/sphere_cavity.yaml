# The lowest modes of a conducting sphere of radius 1. The gmsh program must be installed.
#
#     tetwave run sphere_cavity.yaml
#
# The exact frequencies are 0.43667457, 0.61596760 and 0.71514833: see resonances.csv. tetwave excites the cavity
# itself, and stops when they have converged.
mesh: sphere_cavity.geo
band: {from: 0.4, to: 0.75}
outputs:
  - {type: resonances}
