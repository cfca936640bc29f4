/* Quantities and their units, as the page shows them. The thread's locale must be "C". */
#ifndef TW_REPORT_QUANTITY_H
#define TW_REPORT_QUANTITY_H

#include "case/case.h"

/* A quantity, and its unit, which is "" if it has none. */
typedef struct {
  const char *name, *unit;
  bool prefixed; /* the unit takes an SI prefix */
} tw_quantity_name;

/* A quantity with its SI unit, or with none in a case of natural units. */
tw_quantity_name tw_measured(const tw_case *problem, const char *name, const char *unit);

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
