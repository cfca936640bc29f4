/* Rows, tasks and Bernstein indices: the vocabulary of the kernels.
 *
 * A target's header comes before this one, and supplies:
 *   vec             one lane's view of a row: a vector of all lanes on a CPU, a number on a GPU
 *   block           the arrays of one block; `held`, the fields of the state that each worker keeps through a pass; and
 *                   `work`, room for what follows the fluxes in a general state
 *   LANES, WORKERS  WORKERS share each phase of a block, and wait for each other at a barrier()
 *   TASK_WAVES      how many of a face's waves make one task, in TASK_WORDS of a slot
 *   load_waves, store_waves, where_split, report_unless_finite, and fetch_ahead
 *   PUTS_DOWN       whether an ADER step leaves a plain state in memory between its uses, to free the registers
 *   STORED_AT_ONCE  how many results may wait in registers, so that no store holds up the loads after it
 *   the macros for inlining and unrolling
 *
 * All workers run the same instructions and differ only in offsets from tables: a copy of the code for each would
 * overflow the instruction cache. */
#ifndef TW_KERNEL_SHAPE_H
#define TW_KERNEL_SHAPE_H

enum { ROW_BYTES = LANES * TW_REAL_BYTES, FACE_PARTS = FACE_WAVES / TASK_WAVES, FACE_TASKS = FACES * FACE_PARTS };

/* Indices are graded, so these hold for every degree. With p a coefficient and an axis the edge to vertex axis + 1:
 *   exponent[p][axis], raised[p][axis], lowered[p][axis]   p's exponent, and p with that one higher or lower
 *   raised_offset[p][axis], turned_offset[face][p]         raised, and tw_turned_index, as offsets in bytes
 * The first three are for constant indices only, and vanish in compilation. */
#include TW_TABLES

#define ROW(rows, index) (*ROWS_FROM(rows, index))
#define ROWS_FROM(rows, index) ((rows) + (ptrdiff_t)(index) * (ROW_BYTES / (int)sizeof(vec)))
#define ROWS_AT(rows, offset) ((vec *)((char *)(rows) + (offset)))
#define NOTHING (-ZERO) /* adding it costs no instruction, unlike adding +0 */
#define ALL(number) (NOTHING + (real)(number))

/* NOLINTBEGIN(bugprone-macro-parentheses): these declare their names */
#define UNROLLED(index, count) UNROLL for (int index = 0; index < (count); index++)
/* This worker's share of `count` tasks; `round` counts them. */
#define EACH_SHARE(round, task, count, at)                                                                             \
  UNROLL_FOR_REGISTERS for (int round = 0, task = WORKER(at); round < ROUNDS(count, WORKERS);                          \
                            round++, task += WORKERS) if ((round + 1) * WORKERS <= (count) || task < (count))

/* The same where no array is indexed by the round, so that it need not be unrolled. */
#define EACH_TASK(task, count, at) EACH_TASK_OF (task, count, WORKER(at), WORKERS)
#define EACH_TASK_OF(task, count, worker, workers)                                                                     \
  UNROLL_LIGHTLY for (int round = 0, task = (worker); round < ROUNDS(count, workers);                                  \
                      round++, task += (workers)) if ((round + 1) * (workers) <= (count) || task < (count))
/* For tasks whose code is too long to copy, or whose count is not a constant. */
#define EACH_LONG_TASK(task, count, at) UNROLL_NEVER for (int task = WORKER(at); task < (count); task += WORKERS)
/* From the last worker down, while the first ones are busy with the faces. */
#define EACH_FIELD_BESIDE_FACES(field, at) for (int field = WORKERS - 1 - WORKER(at); field < FIELDS; field += WORKERS)
/* NOLINTEND(bugprone-macro-parentheses) */

INLINE vec *field_rows(const block *at, int field) { return ROWS_FROM(at->scratch, field * AREA_ROWS); }

INLINE vec *wave_rows(const block *at, int wave) {
  return ROWS_FROM(at->scratch, wave * AREA_ROWS - (wave > FIELDS ? wave - FIELDS : 0) * (AREA_ROWS - WAVE_ROWS));
}

/* The row of an area at which Taylor term k starts. It has degree ORDER - k, and term 0 is the field. */
INLINE int term_row(int k) {
  return (k > 0) * COUNT(ORDER) + (k > 1) * COUNT(ORDER - 1) + (k > 2) * COUNT(ORDER - 2) + (k > 3) * COUNT(ORDER - 3);
}

INLINE int grade(int p) { return exponent[p][0] + exponent[p][1] + (DIMENSION == 3) * exponent[p][DIMENSION - 1]; }

/* sum + the sum over the axes of exponent * u[lowered]: degree elevation on the faces opposite vertex 0. */
INLINE vec add_lowered(vec sum, const vec *u, int p) {
  UNROLLED (axis, DIMENSION) {
    if (exponent[p][axis]) sum += (real)exponent[p][axis] * u[lowered[p][axis]];
  }
  return sum;
}

/* The transpose of that, times `scale`. */
INLINE vec sum_raised(real scale, const vec *u, int p) {
  vec sum = NOTHING;
  UNROLLED (axis, DIMENSION) {
    sum += scale * (real)(exponent[p][axis] + 1) * u[raised[p][axis]];
  }
  return sum;
}

/* sum + `degree` times coefficient p of u, elevated from the degree below. Its weights are whole numbers, which a GPU
 * keeps in its instructions. */
INLINE vec add_elevated(vec sum, const vec *u, int degree, int p) {
  if (grade(p) < degree) sum += (real)(degree - grade(p)) * u[p];
  return add_lowered(sum, u, p);
}

#endif
