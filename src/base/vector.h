/* Arithmetic on long vectors. */
#ifndef TW_BASE_VECTOR_H
#define TW_BASE_VECTOR_H

static inline double tw_dot_product(int count, const double *a, const double *b) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

#endif
