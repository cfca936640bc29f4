/* The sweep's arithmetic, 0.2 * (west + centre + east + north + south), for every back end. TW_REAL_BYTES picks the
 * precision. Compile without contraction: a fused multiply-add that is not written here changes the last bit. */
#ifndef TW_RELAX_MEAN_H
#define TW_RELAX_MEAN_H

#include "relax/launch.h"

#include <math.h>

#if TW_REAL_BYTES == 4
typedef float real;
#else
typedef double real;
#endif

/* `cells` is what one instruction works on, and fused(a, b, c) is a b + c with one rounding, where that is fast. */
#if defined __CUDACC__
typedef real cells;
#define fused fmaf
#elif defined __AVX512F__
#include <immintrin.h>
typedef real cells __attribute__((vector_size(64)));
#define fused(a, b, c) _mm512_fmadd_ps(_mm512_set1_ps(a), b, c)
#elif defined __FMA__
#include <immintrin.h>
typedef real cells __attribute__((vector_size(32)));
#define fused(a, b, c) _mm256_fmadd_ps(_mm256_set1_ps(a), b, c)
#else
typedef real cells __attribute__((vector_size(16)));
#endif

/* The sum is cut before its last term, so that a kernel that goes down the rows can hold it until that row comes. */
TW_POINTWISE cells sum_to_north(cells west, cells centre, cells east, cells north) {
  return west + centre + east + north;
}

/* In float32 the product with the double 0.2 rounds as sum / 5 does, and sum * 0.2f does not. One Newton step mends
 * that for every finite sum, denormals and signed zeros included. */
TW_POINTWISE cells mean_with_south(cells partial_sum, cells south) {
  const cells sum = partial_sum + south;
#if TW_REAL_BYTES == 8
  return 0.2 * sum;
#elif defined fused
  const cells guess = sum * 0.2f;
  return fused(-0.2f, fused(5.0f, guess, -sum), guess);
#else
  return sum / 5.0f;
#endif
}

#endif
