/* Numbers as a case writes them, with their units. */
#ifndef TW_CASE_UNITS_H
#define TW_CASE_UNITS_H

#include "base/vacuum.h"
#include "case/node.h"

typedef enum {
  TW_PURE_NUMBER,
  TW_LENGTH,
  TW_TIME,
  TW_WALL_TIME,
  TW_RESISTANCE,
  TW_FREQUENCY,
  TW_CONDUCTIVITY
} tw_quantity;

extern const char *const tw_quantity_names[];
extern const tw_units tw_natural_units;

/* NULL ends the list. Returns NULL when memory is exhausted. */
const char *const *tw_unit_names(tw_pool *pool, tw_quantity quantity, bool every_spelling);

/* SI, with the mesh in the unit of length that the node names. */
tw_status tw_read_units(tw_pool *scratch, const tw_node *node, tw_units *units);

/* Reads a finite number in the case's units. `name` is its key. The thread's locale must be "C". */
tw_status tw_read_quantity(tw_pool *scratch, const tw_node *node, const char *name, tw_quantity quantity,
                           const tw_units *units, double *value);

/* The plain name of a unit of wavelength or frequency, the same pointer for all its spellings; or NULL. */
const char *tw_spectral_unit(const char *spelling);
/* In Hz, from a vacuum wavelength or a frequency in such a unit. */
double tw_spectral_frequency(double value, const char *unit_name);

/* Whether a frequency that has been read was written as a vacuum wavelength. */
bool tw_is_wavelength(const tw_node *node);

#endif
