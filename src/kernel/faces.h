/* The phases that work on faces: sending and receiving waves, and lifting the jumps into the element. */
#ifndef TW_KERNEL_FACES_H
#define TW_KERNEL_FACES_H

#include "kernel/pointwise.h"

/* The upwind jumps of a worker's face tasks: coupling (arriving - E) - (1 - coupling) n x Z H. */
typedef struct {
  vec of[ROUNDS(FACE_TASKS, WORKERS)][TASK_WORDS];
} jumps;

/* Sets the jumps to their part from the arriving waves. */
PHASE void receive_waves(block *at, jumps *jump) {
  EACH_SHARE (round, task, FACE_TASKS, at) {
    const vec coupling = positive_part(face_geometry(at, task / FACE_PARTS, TW_COUPLING));
    load_waves(at, at->slots, task / FACE_PARTS, task % FACE_PARTS, jump->of[round]);
    if (at->split) {
      vec early[TASK_WORDS];
      load_waves(at, at->early_slots, task / FACE_PARTS, task % FACE_PARTS, early);
      UNROLLED (word, TASK_WAVES * ON_FACE) {
        jump->of[round][word] = (jump->of[round][word] + early[word]) / 2;
      }
    }
    UNROLLED (word, TASK_WAVES * ON_FACE) {
      jump->of[round][word] *= coupling;
    }
    fetch_ahead(at, TASK_WORDS / 8 + 1);
  }
}

/* Only general elements have any use for these: a face's tangents, in the order of their triples. */
typedef struct {
  vec of[2][3];
} face_tangents;

INLINE face_tangents load_tangents(const block *at, int face) {
  const vec *edges = ROWS_FROM(at->geometry, GEOMETRY_ROWS + TW_EDGES);
  face_tangents t = {{{ZERO}}};
  UNROLLED (i, TW_GENERAL * 3 * FACE_WAVES) {
    t.of[i / 3][i % 3] = ROW(edges, (tangent_head(face, i / 3) + 3 - FIRST_FIELD) % 3 * 3 + i % 3);
    if (tangent_has_tail(face, i / 3)) t.of[i / 3][i % 3] -= ROW(edges, (3 - FIRST_FIELD) % 3 * 3 + i % 3);
  }
  return t;
}

/* The component along a face's tangent of the vector that starts at `field`, out of the six. A plain element's
 * components are covariant, and a general one's Cartesian. */
INLINE vec along_tangent(const vec *rows, const face_tangents *t, int field, int face, int tangent) {
  const int first = field - FIRST_FIELD;
  if (TW_GENERAL && tangent < FACE_WAVES) {
    vec sum = NOTHING;
    UNROLLED (axis, DIMENSION) {
      const int c = 3 - DIMENSION + axis;
      sum += (DIMENSION == 3 && tangent ? t->of[1][c] : t->of[0][c]) * ROW(rows, (first + axis) * AREA_ROWS);
    }
    return sum;
  }
  const vec head = ROW(rows, (first + tangent_head(face, tangent)) * AREA_ROWS);
  return tangent_has_tail(face, tangent) ? head - ROW(rows, first * AREA_ROWS) : head;
}

enum { START_JUMPS = 1, ADD_TO_JUMPS = 2, SEND_WAVES = 4, SEND_EARLY = 8 };

/* A split block sends the means over the two halves of its step to finer neighbours, and the whole mean to others. The
 * first half's is summed in its slot: `kept` times what is there, and `weight` times these waves. */
INLINE void send_waves(const block *at, int uses, int face, int part, vec *waves, real kept, real weight) {
  if (at->split) {
    vec early[TASK_WORDS] = {ZERO};
    if (kept != 0) load_waves(at, at->early_slots, face, part, early);
    const vec split = where_split(at, face);
    UNROLLED (word, TASK_WAVES * ON_FACE) {
      early[word] = kept * early[word] + weight * waves[word];
      waves[word] += split * (waves[word] - early[word]);
    }
    if (uses & SEND_EARLY) store_waves(at, at->early_slots, face, part, early);
  }
  if (uses & SEND_WAVES) store_waves(at, at->slots, face, part, waves);
}

/* Only face 0 has tails. Where a warp has one face, a copy of the loop for that one spares the others their test. */
enum { COPIES_FOR_FACES = !TW_GENERAL && LANES == 32 };

INLINE void trace_face(block *at, const vec *areas, int uses, int face, int part, vec *jump, vec *leaving) {
  const face_frame frame = load_frame(at, face);
  const face_tangents t = load_tangents(at, face);
  const vec signed_coupling = face_geometry(at, face, TW_COUPLING);
  const vec coupling = 2 * positive_part(signed_coupling) - signed_coupling;
  UNROLLED (pad, TASK_WORDS - TASK_WAVES * ON_FACE) {
    leaving[TASK_WORDS - 1 - pad] = ZERO;
  }
  UNROLL_FOR_REGISTERS for (int g = 0; g < ON_FACE; g++) {
    const vec *rows = ROWS_AT(areas, turned_offset[face][OFF_FACE + g]);
    const tangential h = {along_tangent(rows, &t, 3, face, 0),
                          DIMENSION == 3 ? along_tangent(rows, &t, 3, face, 1) : ZERO};
    const tangential turned_h = normal_cross(frame, h);
    UNROLLED (wave, TASK_WAVES) {
      const int tangent = 2 - FACE_WAVES + part + wave, word = wave * ON_FACE + g;
      const vec n_cross_h = tangent ? turned_h.b : turned_h.a;
      leaving[word] = along_tangent(rows, &t, 0, face, tangent) - n_cross_h;
      const vec own = coupling * leaving[word] + n_cross_h;
      if (uses & START_JUMPS) jump[word] = -own;
      if (uses & ADD_TO_JUMPS) jump[word] -= own;
    }
    fetch_ahead(at, g % 2);
  }
}

/* Takes the traces of the fields at `areas`: for the element's own part of the jumps, to send the leaving waves
 * E - n x Z H, or both. */
INLINE void trace_fields(block *at, const vec *areas, int uses, jumps *jump, real kept, real weight) {
  EACH_SHARE (round, task, FACE_TASKS, at) {
    const int face = task / FACE_PARTS, part = task % FACE_PARTS;
    vec leaving[TASK_WORDS], *own = jump ? jump->of[round] : NULL;
    if (COPIES_FOR_FACES && face == 0)
      trace_face(at, areas, uses, 0, part, own, leaving);
    else
      trace_face(at, areas, uses, face, part, own, leaving);
    if (uses & (SEND_WAVES | SEND_EARLY)) send_waves(at, uses, face, part, leaving, kept, weight);
  }
}

/* The lift of one wave, worked out for face 0 and stored turned. With R the elevation on the face from the degree
 * below, it is 2 N + dimension + N^2 R R' on the face, and then a multiple of R' for each layer inward. */
PHASE void lift_wave(block *at, const vec *jump, int face, vec *lifted) {
  vec u[COEFFICIENTS];
  UNROLLED (g, ON_FACE) {
    u[OFF_FACE + g] = jump[g];
  }
  UNROLLED (n, OFF_FACE - COUNT(ORDER - 2)) {
    u[OFF_FACE - 1 - n] = sum_raised(1, u, OFF_FACE - 1 - n);
  }
  UNROLLED (n, COEFFICIENTS) {
    const int p = COEFFICIENTS - 1 - n;
    u[p] = p >= OFF_FACE ? add_lowered((real)(2 * ORDER + DIMENSION) * u[p], u, p)
                         : sum_raised(-1 / (real)(ORDER - grade(p) + 1), u, p);
    *ROWS_AT(lifted, turned_offset[face][p]) = u[p];
    fetch_ahead(at, n % 8 == 0);
  }
}

/* Overwrites the fields in scratch space. */
PHASE void lift_jumps(block *at, const jumps *jump) {
  EACH_SHARE (round, task, FACE_TASKS, at) {
    UNROLL_FOR_REGISTERS for (int wave = 0; wave < TASK_WAVES; wave++) {
      lift_wave(at, &jump->of[round][(ptrdiff_t)wave * ON_FACE], task / FACE_PARTS,
                wave_rows(at, task * TASK_WAVES + wave));
    }
  }
}

typedef struct {
  face_frame of[FACES];
} face_frames;

INLINE face_frames load_frames(const block *at) {
  face_frames frames;
  UNROLLED (face, FACES) {
    frames.of[face] = load_frame(at, face);
  }
  return frames;
}

/* curls + what the lifted jumps add at coefficient p. */
INLINE fields add_lifted_jumps(fields curls, const block *at, const face_frames *frames, int p) {
  UNROLLED (face, FACES) {
    const tangential jump = {DIMENSION == 3 ? ROW(wave_rows(at, 2 * face), p) : NOTHING,
                             ROW(wave_rows(at, (face + 1) * FACE_WAVES - 1), p)};
    add_surface_curl(curls.of + 3, face, 1, jump);
    add_surface_curl(curls.of, face, -1, normal_cross(frames->of[face], jump));
  }
  return curls;
}

#endif
