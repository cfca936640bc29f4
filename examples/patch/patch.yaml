# A probe-fed patch antenna for 2.4 GHz: its match to 50 ohms, and its pattern in the E and H planes.
#
#     tetwave run patch.yaml
#
# It is matched at 2.43 GHz, and its directivity is 6.7 dBi.
mesh: patch.geo
unit: mm
order: 3
band: {from: 2 GHz, to: 3 GHz, points: 201}
materials:
  substrate: {epsilon: 3.38}
boundaries:
  patch: pec
  ground: pec
pml: {region: pml}
ports:
  - {type: lumped, boundary: feed, direction: [0, 0, 1], impedance: 50}
time: {decay: 1e-2}   # only one mode rings on, and tetwave predicts the rest of that
outputs:
  - {type: s_parameters}
  - {type: far_field, frequencies: [2.43 GHz], theta: {from: 0, to: 180, points: 37}, phi: [0, 90, 180, 270]}
