# Light meets a gold film, whose n and k come from a measured table. Green light passes best.
#
#     tetwave run gold_film.yaml
#
# The three shares follow Airy's formulas.
mesh: gold_film.geo
unit: nm
materials:
  film: {table: gold.csv}
periodic: [y]
pml: {region: pml}
band: {from: 400 nm, to: 1000 nm, points: 61}
sources:
  - {type: plane_wave, direction: [1, 0, 0], polarization: [0, 0, 1]}
outputs:
  - {type: transmission}
