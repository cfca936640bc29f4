/* Arithmetic on long vectors. */
#ifndef TW_BASE_VECTOR_H
#define TW_BASE_VECTOR_H

/* Compiles a static function for AVX2 too, which the loader then picks where it can. Nothing is fused, so both copies
 * round alike. */
#ifdef __x86_64__
#define TW_WIDE __attribute__((target_clones("avx2", "default")))
#else
#define TW_WIDE
#endif

static inline double tw_dot_product(int count, const double *a, const double *b) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (int i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

#endif
