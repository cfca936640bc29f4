/* The pass between element passes, over the faces that do more than hand a wave to the other side. */
#ifndef TW_KERNEL_FACE_PASS_H
#define TW_KERNEL_FACE_PASS_H

/* Mixes one word of a face's two slots. The includer supplies `real` and INLINE. */
INLINE void mix_word(const tw_mixer *mixer, real *mailboxes, int slot_words, int word) {
  real *first = mailboxes + (size_t)mixer->slot[0] * slot_words + word;
  real *second = mailboxes + (size_t)mixer->slot[1] * slot_words + word;
  const double a = *first, b = *second;
  *first = (real)(mixer->weight[0][0] * a + mixer->weight[0][1] * b);
  *second = (real)(mixer->weight[1][0] * a + mixer->weight[1][1] * b);
}

#endif
