# A PTFE bead in a 50 ohm air line, on curved elements.
#
#     tetwave run coax.yaml
#
# The bead is a quarter of a wavelength long at 10.3 GHz, where it reflects (2.1 - 1) / (2.1 + 1) = 0.355.
mesh: coax.geo
unit: mm
band: {from: 1 GHz, to: 18 GHz, points: 69}
materials:
  bead: {epsilon: 2.1}
ports:
  - {type: waveguide, boundary: in}
  - {type: waveguide, boundary: out}
outputs:
  - {type: s_parameters}
