#include "report/html.h"

void tw_html_element(tw_file *file, const char *tag, const char *text) {
  tw_file_printf(file, "<%s>", tag);
  tw_file_write_escaped(file, text);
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
