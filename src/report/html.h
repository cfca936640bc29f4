/* Text and numbers on the page. The thread's locale must be "C". */
#ifndef TW_REPORT_HTML_H
#define TW_REPORT_HTML_H

#include "base/file.h"

/* Writes any text so that it stays text, in an element or a quoted attribute. */
void tw_html_text(tw_file *file, const char *text);
/* The text between the tags of an element. */
void tw_html_element(tw_file *file, const char *tag, const char *text);
void tw_html_base64(tw_file *file, const uint8_t *bytes, size_t count);

/* A quantity, and its unit, which is "" if it has none. */
typedef struct {
  const char *name, *unit;
  bool prefixed; /* the unit takes an SI prefix */
} tw_quantity_name;

/* How to show values of up to some size: divided by `factor`, in `unit`, such as "GHz" or "×1e-6". */
typedef struct {
  double factor;
  char unit[40];
} tw_scale;

tw_scale tw_scale_for(const tw_quantity_name *quantity, double size);

/* "2.45 GHz" */
typedef struct {
  char text[72];
} tw_amount;
tw_amount tw_amount_of(const tw_quantity_name *quantity, double value);

#endif
