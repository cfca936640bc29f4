#include "report/quantity.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

tw_quantity_name tw_measured(const tw_case *problem, const char *name, const char *unit) {
  return (tw_quantity_name){name, problem->units.si ? unit : "", true};
}

tw_scale tw_scale_for(const tw_quantity_name *quantity, double size) {
  static const char *const prefixes[] = {"z", "a", "f", "p", "n", "µ", "m", "", "k", "M", "G", "T", "P"};
  enum { PLAIN = 7, PREFIXES = sizeof prefixes / sizeof *prefixes };
  const int thousands = isnormal(size) ? (int)floor(log10(fabs(size)) / 3 + 1e-9) : 0;
  tw_scale scale = {.factor = pow(1000, thousands)};
  if (quantity->prefixed && *quantity->unit && thousands >= -PLAIN && thousands < PREFIXES - PLAIN) {
    snprintf(scale.unit, sizeof scale.unit, "%s%s", prefixes[PLAIN + thousands], quantity->unit);
  } else if (abs(thousands) > 1) {
    snprintf(scale.unit, sizeof scale.unit, "×1e%d%s%s", 3 * thousands, *quantity->unit ? " " : "", quantity->unit);
  } else {
    scale.factor = 1;
    snprintf(scale.unit, sizeof scale.unit, "%s", quantity->unit);
  }
  return scale;
}

tw_amount tw_amount_of(const tw_quantity_name *quantity, double value) {
  const tw_scale scale = tw_scale_for(quantity, quantity->prefixed && *quantity->unit ? value : 1);
  tw_amount amount;
  snprintf(amount.text, sizeof amount.text, "%.5g%s%s", value / scale.factor, *scale.unit ? " " : "", scale.unit);
  return amount;
}
