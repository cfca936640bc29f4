/* Bringing a block's arrays into a GPU's second cache before they are needed. */
#ifndef TW_BACKEND_CUDA_PREFETCH_H
#define TW_BACKEND_CUDA_PREFETCH_H

#include "backend/cuda_target.h"
#include "kernel/block.h"

enum { LINE = 128, LOOKAHEAD = SHAPE.lookahead, SLOT_LOOKAHEAD = LARGER(128, 2 * LOOKAHEAD) };

/* The last threads do all this, as they have the least else to do. */
INLINE int from_last_thread(void) { return LANES * WORKERS - 1 - threadIdx.x; }

INLINE void fetch_line(const void *start, int offset) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"((const char *)start + offset));
}

INLINE void fetch_bytes(const void *start, int bytes) {
#if __CUDA_ARCH__ >= 900
  if (from_last_thread() == 0) asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(start), "r"(bytes));
#else
  for (int at = from_last_thread() * LINE; at < bytes; at += LANES * WORKERS * LINE) fetch_line(start, at);
#endif
}

INLINE void fetch_arrays(tw_pass_kind kind, const tw_launch *launch, const block *of, int lane) {
  fetch_bytes(of->state - lane, state_rows(launch) * ROW_BYTES);
  fetch_bytes(of->geometry - lane, geometry_rows(launch) * ROW_BYTES);
  if (kind == TW_STAGE_PASS) fetch_bytes(of->residual - lane, residual_rows(launch) * ROW_BYTES);
}

/* This loads nothing that a kernel writes, and so may come before a block's turn. */
INLINE void prefetch(tw_pass_kind kind, const tw_launch *launch, const block *at) {
  if (!TW_GENERAL && STATE_ROWS < 20) return; /* the block would be done before that pays */
  const bool looks_ahead = LOOKAHEAD && kind < TW_STAGE_PASS;
  if (!looks_ahead || blockIdx.x < LOOKAHEAD) fetch_arrays(kind, launch, at, at->lane);
  if (kind > TW_STAGE_PASS) return;
  /* A later block may have another level, and so other slots. That only wastes the fetch. */
  const uint32_t *slots = at->slots - at->lane;
  if (blockIdx.x + SLOT_LOOKAHEAD < launch->count)
    fetch_bytes(slots + SLOT_LOOKAHEAD * FACES * LANES, FACES * LANES * sizeof *slots);
  if (!looks_ahead || blockIdx.x + LOOKAHEAD >= launch->count) return;
  block later;
  find_block(&later, launch, at->index + LOOKAHEAD, 0, false);
  fetch_arrays(kind, launch, &later, 0);
  for (int face = from_last_thread(); face < FACES * LANES; face += LANES * WORKERS) {
    const real *slot = at->mailboxes + (size_t)slots[LOOKAHEAD * FACES * LANES + face] * SLOT_WORDS;
    UNROLLED (line, ROUNDS(SLOT_WORDS * TW_REAL_BYTES, LINE)) {
      fetch_line(slot, line * LINE);
    }
  }
}

#endif
