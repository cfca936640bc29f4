# A plastic slab in an X-band waveguide. The S-parameters go to s_parameters.csv and s_parameters.s2p.
#
#     tetwave run waveguide.yaml
#
# The slab is half a guided wavelength thick at 8.83 GHz, and reflects nothing there.
mesh: waveguide.geo
unit: mm
band: {from: 8.2 GHz, to: 12.4 GHz, points: 85}
materials:
  slab: {epsilon: 2.55}
ports:
  - {type: waveguide, boundary: in}
  - {type: waveguide, boundary: out}
outputs:
  - {type: s_parameters}
