#include "physics/incident.h"

#include "mesh/geometry.h"

void tw_incident_phasors(const tw_incident *incident, double frequency, const double point[3],
                         double complex fields[6]) {
  const tw_plane_wave *wave = incident->wave;
  const double complex phase = cexp(I * frequency * tw_dot(wave->direction, point) / incident->speed);
  for (int c = 0; c < 3; c++) {
    fields[c] = phase * wave->polarization[c];
    fields[3 + c] = phase * wave->magnetic[c] / incident->impedance;
  }
}
