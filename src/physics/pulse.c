#include "physics/pulse.h"

#include <math.h>

/* In widths from the peak, where the Gaussian is 1.5e-8. The same holds for its spectrum. */
static const double reach = 6;

tw_pulse tw_pulse_for_band(double least, double most) {
  /* The spectrum falls to a quarter at the band's ends. A narrow band gets a wider pulse, which is over sooner. */
  const double frequency = (least + most) / 2, spread = fmax((most - least) / 2 / sqrt(2 * log(4)), frequency / 6);
  return (tw_pulse){frequency, 1 / spread, 2 * reach / spread, frequency + reach * spread};
}

double tw_pulse_value(const tw_pulse *pulse, int derivative, double time) {
  if (time <= 0 || time >= pulse->duration) return 0;
  /* The derivatives of exp(exponent) are Hermite's polynomials in the exponent's slope. */
  const double t = time - pulse->duration / 2, curvature = -1 / (pulse->width * pulse->width);
  const double complex slope = curvature * t + I * pulse->frequency;
  double complex before = 0, now = cexp(curvature * t * t / 2 + I * pulse->frequency * t);
  for (int n = 0; n <= derivative; n++) {
    const double complex next = slope * now + n * curvature * before;
    before = now;
    now = next;
  }
  return cimag(now) / pulse->frequency;
}

double complex tw_pulse_spectrum(const tw_pulse *pulse, double frequency) {
  const double below = (frequency - pulse->frequency) * pulse->width;
  const double above = (frequency + pulse->frequency) * pulse->width;
  return sqrt(M_PI / 2) * pulse->width * frequency / pulse->frequency *
         (exp(-below * below / 2) - exp(-above * above / 2)) * cexp(I * frequency * pulse->duration / 2);
}
