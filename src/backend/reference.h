/* The passes in dense matrices, one element at a time: slow, plain, and the measure of the fast kernels. */
#ifndef TW_BACKEND_REFERENCE_H
#define TW_BACKEND_REFERENCE_H

#include "backend/kernels.h"
#include "base/pool.h"

/* The pool owns *tables, which every launch must carry. */
tw_status tw_reference_kernels(tw_pool *pool, int dimension, int order, tw_kernels *kernels, const void **tables);

#endif
