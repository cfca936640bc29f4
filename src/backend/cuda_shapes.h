/* How a GPU's threads share a block of elements, for each dimension, precision and order. Measured on an H100. */
#ifndef TW_BACKEND_CUDA_SHAPES_H
#define TW_BACKEND_CUDA_SHAPES_H

#include "kernel/sizes.h"

struct block_shape {
  int lanes, workers, task_waves;
  int resident;           /* blocks on a multiprocessor, which limits each thread's registers */
  int lookahead;          /* how many blocks ahead an ADER pass fetches memory into the cache */
  int team = 1;           /* the lanes that move each slot together */
  bool puts_down = false; /* see kernel/shape.h */
};

/* To try a shape, compile cuda_kernels.cu with its members in this macro. */
#ifdef TW_TRIED_SHAPE
constexpr block_shape SHAPE = {TW_TRIED_SHAPE};
#else
constexpr block_shape SHAPES[2][2][8] = {{{{32, 3, 1, 16},
                                           {32, 3, 1, 16},
                                           {32, 3, 1, 12},
                                           {32, 3, 1, 12, 64},
                                           {32, 3, 1, 10, 64},
                                           {32, 3, 1, 8, 64, 2},
                                           {32, 3, 1, 6, 64, 2},
                                           {32, 3, 1, 6, 64, 2}},
                                          {{32, 3, 1, 12},
                                           {32, 3, 1, 10},
                                           {32, 3, 1, 8},
                                           {32, 3, 1, 6},
                                           {32, 3, 1, 5, 0, 2},
                                           {32, 3, 1, 4, 0, 2},
                                           {32, 3, 1, 3, 0, 2},
                                           {16, 6, 1, 4, 0, 2}}},
                                         {{{32, 4, 2, 12},
                                           {32, 4, 2, 6, 64},
                                           {32, 4, 2, 4, 64},
                                           {32, 8, 1, 3, 32, 4},
                                           {16, 8, 1, 4, 64, 4},
                                           {16, 16, 1, 2, 64, 2},
                                           {8, 16, 1, 3, 64, 2},
                                           {8, 32, 1, 2, 64}},
                                          {{32, 4, 2, 6},
                                           {32, 4, 2, 4, 0, 2},
                                           {16, 8, 1, 4, 0, 2},
                                           {16, 8, 1, 3, 32, 2},
                                           {16, 8, 1, 2, 32, 4},
                                           {8, 16, 1, 2, 64, 2},
                                           {8, 32, 1, 1, 64, 1, true},
                                           {4, 32, 1, 2, 32, 1, true}}}};
/* General elements share the mailboxes, so their task_waves are the same. */
constexpr block_shape GENERAL_SHAPES[2][2][8] = {{{{32, 3, 1, 8},
                                                   {32, 3, 1, 8},
                                                   {32, 3, 1, 6},
                                                   {32, 3, 1, 5},
                                                   {32, 3, 1, 4},
                                                   {32, 6, 1, 2},
                                                   {16, 6, 1, 4},
                                                   {16, 6, 1, 3}},
                                                  {{32, 3, 1, 6},
                                                   {32, 3, 1, 5},
                                                   {32, 3, 1, 3},
                                                   {16, 6, 1, 3},
                                                   {16, 6, 1, 2},
                                                   {16, 6, 1, 2},
                                                   {16, 8, 1, 2},
                                                   {8, 12, 1, 2}}},
                                                 {{{32, 4, 2, 4},
                                                   {32, 6, 2, 4},
                                                   {16, 8, 2, 4},
                                                   {16, 8, 1, 4, 0, 2},
                                                   {16, 12, 1, 2, 0, 2},
                                                   {8, 12, 1, 2, 0, 2},
                                                   {8, 16, 1, 1},
                                                   {4, 16, 1, 2}},
                                                  {{32, 4, 2, 3},
                                                   {16, 8, 2, 2},
                                                   {16, 8, 1, 2, 0, 2},
                                                   {8, 8, 1, 4, 0, 2},
                                                   {8, 12, 1, 2, 0, 2},
                                                   {4, 16, 1, 2, 0, 2},
                                                   {4, 16, 1, 1},
                                                   {4, 16, 1, 1}}}};
constexpr block_shape SHAPE = (TW_GENERAL ? GENERAL_SHAPES : SHAPES)[DIMENSION - 2][TW_REAL_BYTES / 8][ORDER - 1];
static_assert(SHAPE.task_waves == SHAPES[DIMENSION - 2][TW_REAL_BYTES / 8][ORDER - 1].task_waves);
#endif

#endif
