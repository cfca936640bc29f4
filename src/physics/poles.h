/* A material's conduction and poles as one filter, from E to the current. */
#ifndef TW_PHYSICS_POLES_H
#define TW_PHYSICS_POLES_H

#include "physics/filter.h"
#include "physics/range.h"

/* `epsilon` is the least one at infinite frequency. The pool owns the variables, and each stores the energy x^2 / 2. */
tw_status tw_exact_current(tw_pool *pool, const tw_units *units, const tw_case_material *material, double epsilon,
                           tw_filter *current);

/* The same, but what is far faster than the range gives way to something slower and a constant, *added to epsilon. Each
 * such change moves the permittivity in the range by at most 1e-5, and that term's loss by 1e-3. */
tw_status tw_slowed_current(tw_pool *pool, const tw_units *units, const tw_case_material *material, double epsilon,
                            tw_frequency_range range, tw_filter *current, double *added);

/* Sets the rate to the norm of the system of E and the variables, scaled to energy. Unlike its eigenvalues, that is
 * also a bound once the curl joins in. */
tw_status tw_find_rate(tw_pool *pool, double epsilon, tw_filter *current);

#endif
