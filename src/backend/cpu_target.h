/* The kernels' view of a CPU core: a row is a vector of the widest kind that the compiler may use. */
#ifndef TW_BACKEND_CPU_TARGET_H
#define TW_BACKEND_CPU_TARGET_H

#include "kernel/sizes.h"

#include <stddef.h>
#include <string.h>

#if defined __AVX512F__
#define VECTOR_BYTES 64
#define FOR_CHUNKS(indices) indices(0), indices(CHUNK), indices(2 * CHUNK), indices(3 * CHUNK)
#elif defined __AVX__
#define VECTOR_BYTES 32
#define FOR_CHUNKS(indices) indices(0), indices(CHUNK)
#else
#define VECTOR_BYTES 16
#define FOR_CHUNKS(indices) indices(0)
#endif
#if VECTOR_BYTES > 16
#include <immintrin.h>
#endif

#define INLINE static inline __attribute__((always_inline))
#define PHASE static __attribute__((noinline, unused))
#define LONG_PHASE PHASE
#define UNROLL _Pragma("GCC unroll 1000")
#define UNROLL_FOR_REGISTERS _Pragma("GCC unroll 1")
#define UNROLL_NEVER UNROLL_FOR_REGISTERS
#define UNROLL_IF_SMALL UNROLL_NEVER
#define UNROLL_LIGHTLY UNROLL_NEVER
#define FOLDED static const
#define LOOKED_UP static const
#define ZERO ((vec){0})
#define WORKER(at) ((void)(at), 0)
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name */
#define EACH_WORD(word, count) _Pragma("omp simd") for (int word = 0; word < (count); word++)

typedef real vec __attribute__((vector_size(VECTOR_BYTES)));

enum {
  LANES = VECTOR_BYTES / TW_REAL_BYTES,
  WORKERS = 1,
  STORED_AT_ONCE = 1,
  PUTS_DOWN = 0,
  TASK_WAVES = FACE_WAVES,
  TASK_WORDS = ROUNDS(TASK_WAVES * ON_FACE, CHUNK) * CHUNK,
  SLOT_WORDS = TASK_WORDS
};

typedef struct {
  vec *state, *residual, *scratch, *work, (*held)[FIELDS];
  const vec *geometry;
  const uint32_t *slots, *early_slots;
  real *mailboxes;
  int64_t index;
  int level;
  bool split;
  const char *const *ahead, *const *fetched; /* the cache lines that the next block still needs, and their end */
} block;

INLINE void barrier(void) {}

/* The phases ask for the next block's memory a little at a time, so that it arrives during this block's arithmetic.
 * A unit stands for about 60 instructions. */
enum { LINES_PER_FETCH = VECTOR_BYTES == 64 ? 2 : 1, MOST_UNITS = LARGER(TASK_WORDS / 8 + 1, 7) };
INLINE void fetch_ahead(block *at, int units) {
  if (units == 0) return;
  UNROLL for (int line = 0; line < units * LINES_PER_FETCH; line++) __builtin_prefetch(at->ahead[line], 0, 2);
  at->ahead += (ptrdiff_t)units * LINES_PER_FETCH;
  if (at->ahead > at->fetched) at->ahead = at->fetched;
}

INLINE vec positive_part(vec x) { return (vec)((x > 0) & (__typeof__(x > 0))x); }

INLINE void report_unless_finite(const block *at, vec value, const tw_launch *launch) {
  const vec zero = value * 0;
  real sum = 0;
  for (int lane = 0; lane < LANES; lane++) sum += zero[lane];
  for (int lane = 0; sum != 0 && lane < LANES; lane++)
    if (zero[lane] != 0) tw_report_failure(launch, at->index * LANES + lane);
}

/* A vector from the chunks at `word` of every CHUNK-th slot, and back. */
INLINE vec gather_chunks(real *const *slot, int word) {
#if VECTOR_BYTES == 64
  __m512 all = _mm512_castps128_ps512(_mm_load_ps((const float *)(slot[0] + word)));
  all = _mm512_insertf32x4(all, _mm_load_ps((const float *)(slot[CHUNK] + word)), 1);
  all = _mm512_insertf32x4(all, _mm_load_ps((const float *)(slot[2L * CHUNK] + word)), 2);
  return (vec)_mm512_insertf32x4(all, _mm_load_ps((const float *)(slot[3L * CHUNK] + word)), 3);
#elif VECTOR_BYTES == 32
  return (vec)_mm256_loadu2_m128((const float *)(slot[CHUNK] + word), (const float *)(slot[0] + word));
#else
  return *(const vec *)(slot[0] + word);
#endif
}

INLINE void scatter_chunks(real *const *slot, int word, vec all) {
#if VECTOR_BYTES == 64
  _mm_store_ps((float *)(slot[0] + word), _mm512_castps512_ps128((__m512)all));
  _mm_store_ps((float *)(slot[CHUNK] + word), _mm512_extractf32x4_ps((__m512)all, 1));
  _mm_store_ps((float *)(slot[2L * CHUNK] + word), _mm512_extractf32x4_ps((__m512)all, 2));
  _mm_store_ps((float *)(slot[3L * CHUNK] + word), _mm512_extractf32x4_ps((__m512)all, 3));
#elif VECTOR_BYTES == 32
  _mm256_storeu2_m128((float *)(slot[CHUNK] + word), (float *)(slot[0] + word), (__m256)all);
#else
  *(vec *)(slot[0] + word) = all;
#endif
}

#if TW_REAL_BYTES == 4
#define LOW_HALVES(first) (first), LANES + (first), (first) + 1, LANES + (first) + 1
#else
#define LOW_HALVES(first) (first), LANES + (first)
#endif
#define HIGH_HALVES(first) LOW_HALVES((first) + CHUNK / 2)

/* Transposes CHUNK vectors within each chunk. */
INLINE void transpose_chunks(vec rows[CHUNK]) {
  UNROLL for (int round = 1; round < CHUNK; round *= 2) {
    vec mixed[CHUNK];
    UNROLL for (int i = 0; i < CHUNK; i += 2) {
      mixed[i] = __builtin_shufflevector(rows[i / 2], rows[(i + CHUNK) / 2], FOR_CHUNKS(LOW_HALVES));
      mixed[i + 1] = __builtin_shufflevector(rows[i / 2], rows[(i + CHUNK) / 2], FOR_CHUNKS(HIGH_HALVES));
    }
    UNROLL for (int i = 0; i < CHUNK; i++) rows[i] = mixed[i];
  }
}

/* 1 in the lanes whose face has a finer neighbour, and else 0. */
INLINE vec where_split(const block *at, int face) {
  typedef uint32_t row __attribute__((vector_size(LANES * sizeof(uint32_t))));
  return -__builtin_convertvector(((const row *)at->slots)[face] != ((const row *)at->early_slots)[face], vec);
}

INLINE void find_slots(const block *at, const uint32_t *slots, int face, int part, real *slot[LANES]) {
  UNROLL for (int lane = 0; lane < LANES; lane++) {
    slot[lane] = at->mailboxes + (size_t)slots[face * LANES + lane] * SLOT_WORDS + (ptrdiff_t)part * TASK_WORDS;
  }
}

PHASE void load_waves(const block *at, const uint32_t *slots, int face, int part, vec *waves) {
  real *slot[LANES];
  find_slots(at, slots, face, part, slot);
  for (int word = 0; word < TASK_WORDS; word += CHUNK) {
    vec rows[CHUNK];
    UNROLL for (int i = 0; i < CHUNK; i++) rows[i] = gather_chunks(slot + i, word);
    transpose_chunks(rows);
    UNROLL for (int i = 0; i < CHUNK; i++) waves[word + i] = rows[i];
  }
}

PHASE void store_waves(const block *at, const uint32_t *slots, int face, int part, const vec *waves) {
  real *slot[LANES];
  find_slots(at, slots, face, part, slot);
  for (int word = 0; word < TASK_WORDS; word += CHUNK) {
    vec rows[CHUNK];
    UNROLL for (int i = 0; i < CHUNK; i++) rows[i] = waves[word + i];
    transpose_chunks(rows);
    UNROLL for (int i = 0; i < CHUNK; i++) scatter_chunks(slot + i, word, rows[i]);
  }
}

#endif
