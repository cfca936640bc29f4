/* The pass between element passes, over the faces that do more than hand a wave to the other side. The includer
 * supplies `real` and INLINE. */
#ifndef TW_KERNEL_FACE_PASS_H
#define TW_KERNEL_FACE_PASS_H

/* Mixes every `stride`-th word of a face's two slots, from `word` on. */
INLINE void mix_words(const tw_launch *launch, int64_t item, int slot_words, int word, int stride) {
  const tw_mixer *mixer = launch->mixers + launch->first + item;
  real *first = (real *)launch->mailboxes + (size_t)mixer->slot[0] * slot_words;
  real *second = (real *)launch->mailboxes + (size_t)mixer->slot[1] * slot_words;
  for (; word < slot_words; word += stride) {
    const double a = first[word], b = second[word];
    first[word] = (real)(mixer->weight[0][0] * a + mixer->weight[0][1] * b);
    second[word] = (real)(mixer->weight[1][0] * a + mixer->weight[1][1] * b);
  }
}

#endif
