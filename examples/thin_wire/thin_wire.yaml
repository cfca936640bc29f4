# A thin wire in a large box. The small elements around it take short steps, and the rest long ones.
#
#     tetwave check thin_wire.yaml
#     tetwave run thin_wire.yaml
#     tetwave run thin_wire.yaml --set time.local=false
#
# The two runs give the same fields, and the first takes a fraction of the time.
mesh: thin_wire.geo
unit: mm
initial: {ez: "(x / 40)^2 * exp(-((x - 20)^2 + y^2) / 25^2)"}
time: {end: 0.3 ns}
outputs:
  - {type: probe, at: [[3, 0, 10], [-30, 20, 5]], every: 5 ps}
