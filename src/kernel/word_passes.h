/* The passes that work on runs of words and not on blocks: over faces that do more than hand a wave to the other side,
 * and over the samples of Fourier transforms. The includer supplies `real`, INLINE, barrier(), and EACH_WORD, which
 * loops over a worker's share. */
#ifndef TW_KERNEL_WORD_PASSES_H
#define TW_KERNEL_WORD_PASSES_H

#include "kernel/launch.h"

#include <stddef.h>

INLINE void add_drive(const tw_launch *launch, const tw_face *face, int which, real sign, int words, real *wave) {
  if (!launch->signals) return;
  const tw_face_drive drive = face->drive[which];
  const int first = face->level * launch->signal_stride + launch->face_signals + drive.first_signal;
  for (int i = 0; i < drive.count; i++) {
    const real *shape = (const real *)launch->faces.tables + drive.shapes + (ptrdiff_t)i * words;
    const real signal = sign * ((const real *)launch->signals)[first + i];
    EACH_WORD (word, words) wave[word] += signal * shape[word];
  }
}

INLINE void add_multiple(real *sum, real factor, const real *term, int words) {
  EACH_WORD (word, words) sum[word] += factor * term[word];
}

INLINE void advance_filter(const tw_launch *launch, const tw_face *face, const real *fed, int words) {
  const int count = face->variables;
  const real *weight = (const real *)launch->faces.tables + face->filter + count;
  real *x = (real *)launch->faces.memory + face->memory, *residual = x + (ptrdiff_t)count * words;
  for (ptrdiff_t i = 0; i < count; i++, weight += count + 1) {
    real *own = residual + i * words;
    EACH_WORD (word, words) own[word] = (real)launch->carry * own[word] + weight[count] * fed[word];
    for (ptrdiff_t j = 0; j < count; j++)
      if (weight[j] != 0) add_multiple(own, weight[j], x + j * words, words);
  }
  for (ptrdiff_t i = 0; i < count; i++) add_multiple(x + i * words, (real)launch->gain, residual + i * words, words);
}

/* `scratch` has room for two slots. */
INLINE void apply_load(const tw_launch *launch, const tw_face *face, int words, real *wave, real *scratch) {
  const real *tables = (const real *)launch->faces.tables, *x = (const real *)launch->faces.memory + face->memory;
  real *sum = scratch, *y = scratch + words;
  add_drive(launch, face, 0, -1, words, wave);
  EACH_WORD (word, words) sum[word] = (real)face->weight[0][0] * wave[word];
  for (ptrdiff_t i = 0; i < face->variables; i++) add_multiple(sum, tables[face->filter + i], x + i * words, words);
  EACH_WORD (word, words) y[word] = face->matrix < 0 ? (real)face->weight[0][1] * sum[word] : 0;
  barrier();
  for (ptrdiff_t from = 0; face->matrix >= 0 && from < words; from++)
    add_multiple(y, sum[from], tables + face->matrix + from * words, words);
  EACH_WORD (word, words) {
    const real fed = wave[word] - y[word];
    wave[word] = (real)face->sign * (y[word] - fed);
    y[word] = fed;
  }
  advance_filter(launch, face, y, words);
  add_drive(launch, face, 1, 1, words, wave);
}

INLINE void face_pass(const tw_launch *launch, int64_t item, int words, real *scratch) {
  const tw_face *face = launch->faces.list + launch->first + item;
  const uint32_t *slot = face->slot[(launch->tick >> face->level) % 2];
  real *first = (real *)launch->mailboxes + (size_t)slot[0] * words;
  real *second = (real *)launch->mailboxes + (size_t)slot[1] * words;
  if (face->sign) {
    apply_load(launch, face, words, first, scratch);
    return;
  }
  const real weight[4] = {(real)face->weight[0][0], (real)face->weight[0][1], (real)face->weight[1][0],
                          (real)face->weight[1][1]};
  EACH_WORD (word, words) {
    const real a = first[word], b = second[word];
    first[word] = weight[0] * a + weight[1] * b;
    second[word] = weight[2] * a + weight[3] * b;
  }
  add_drive(launch, face, 0, 1, words, first);
  add_drive(launch, face, 1, 1, words, second);
}

INLINE void gather_pass(const tw_launch *launch, int64_t item) {
  const tw_sampling *s = &launch->sampling;
  const tw_sampled_item own = s->items[item];
  if (!own.lanes) return;
  const real *from = (const real *)launch->out + own.start;
  real *sample = (real *)s->history + (item * s->capacity + s->samples) * s->words;
  real *peak = (real *)s->peaks + item * s->watched_words;
  EACH_WORD (word, s->words) sample[word] = from[(ptrdiff_t)own.lanes * s->rows[own.first_row + word]];
  EACH_WORD (word, s->watched_words) {
    const real square = sample[word] * sample[word];
    peak[word] = square > peak[word] ? square : peak[word];
  }
}

INLINE void transform_pass(const tw_launch *launch, int64_t item) {
  const tw_sampling *s = &launch->sampling;
  const real *history = (const real *)s->history + item * s->capacity * s->words;
  for (ptrdiff_t sum = 0; sum < s->sums; sum++)
    for (ptrdiff_t i = 0; i < s->samples; i++)
      add_multiple((real *)s->totals + (item * s->sums + sum) * s->words,
                   ((const real *)s->weights)[sum * s->capacity + i], history + i * s->words, s->words);
}

INLINE void run_word_pass(tw_pass_kind kind, const tw_launch *launch, int64_t item, int slot_words, real *scratch) {
  if (kind == TW_FACE_PASS) face_pass(launch, item, slot_words, scratch);
  if (kind == TW_GATHER_PASS) gather_pass(launch, item);
  if (kind == TW_TRANSFORM_PASS) transform_pass(launch, item);
}

#endif
