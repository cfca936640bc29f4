# 2D: the TE01 mode of a conducting circle, with H out of the plane.
#
#     tetwave run drum_hz.yaml
#
# With k = 3.831706, the first zero of J1 after 0, Hz at the centre is cos(k t): see probe.csv.
mesh: drum.geo
polarization: hz
initial: {hz: "j0(3.831706 * hypot(x, y))"}
time: {end: 8}
outputs:
  - {type: probe, at: [0, 0], every: 0.05}
  - {type: fields}
