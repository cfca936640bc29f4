#include "physics/pulse.h"

#include <math.h>

/* In widths from the peak, where the Gaussian is 4e-6. The same holds for its spectrum. */
static const double reach = 5;

tw_pulse tw_pulse_for_band(double least, double most, double gap) {
  /* The spectrum peaks in the middle of the band, and falls to about a quarter at its ends. A narrow band gets a wider
   * spectrum, whose pulse is over sooner. */
  const double middle = (least + most) / 2,
               spread = fmax((most - least) / 2 / sqrt(2 * log(4)), fmin(fmax(gap / 4, middle / 24), middle / 6));
  const double frequency = middle - spread * spread / middle;
  return (tw_pulse){frequency, 1 / spread, 2 * reach / spread, frequency + reach * spread};
}

static double steepest_slope(const tw_pulse *pulse) { return hypot(pulse->frequency, 1 / pulse->width); }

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
  return creal(now) / steepest_slope(pulse);
}

double complex tw_pulse_spectrum(const tw_pulse *pulse, double frequency) {
  const double below = (frequency - pulse->frequency) * pulse->width;
  const double above = (frequency + pulse->frequency) * pulse->width;
  return -I * frequency / steepest_slope(pulse) * sqrt(M_PI / 2) * pulse->width *
         (exp(-below * below / 2) + exp(-above * above / 2)) * cexp(I * frequency * pulse->duration / 2);
}
