#ifndef TW_TESTS_CHOSEN_BACKEND_H
#define TW_TESTS_CHOSEN_BACKEND_H

#include "tetwave.h"

#include <stdlib.h>
#include <string.h>

/* One thread on the back end that $TETWAVE_BACKEND names: cuda, or else the CPU. */
static inline tw_options chosen_backend(void) {
  const char *name = getenv("TETWAVE_BACKEND");
  return (tw_options){name && strcmp(name, "cuda") == 0 ? TW_BACKEND_CUDA : TW_BACKEND_CPU, 1};
}

#endif
