#include "report/html.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void tw_html_text(tw_file *file, const char *text) {
  while (*text) {
    const size_t plain = strcspn(text, "<>&\"'");
    tw_file_write(file, text, plain);
    text += plain;
    if (*text) tw_file_printf(file, "&#%d;", *text++);
  }
}

void tw_html_element(tw_file *file, const char *tag, const char *text) {
  tw_file_printf(file, "<%s>", tag);
  tw_html_text(file, text);
  tw_file_printf(file, "</%s>", tag);
}

void tw_html_base64(tw_file *file, const uint8_t *bytes, size_t count) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (size_t at = 0; at < count; at += 3) {
    uint32_t bits = 0;
    char group[4] = {'=', '=', '=', '='};
    for (size_t i = 0; i < 3; i++) bits = bits << 8 | (at + i < count ? bytes[at + i] : 0);
    for (size_t i = 0; i < 4 && at + i <= count; i++) group[i] = digits[bits >> (18 - 6 * i) & 63];
    tw_file_write(file, group, sizeof group);
  }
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
