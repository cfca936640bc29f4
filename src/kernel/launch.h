/* What the host hands to a kernel, and how the arrays are laid out. docs/method.md explains the quantities.
 *
 * Elements come in blocks, one to a lane. A row holds one number of each element of a block. */
#ifndef TW_KERNEL_LAUNCH_H
#define TW_KERNEL_LAUNCH_H

#include <stdint.h>

/* An element stores E0 E1 E2 and Z H0, Z H1, Z H2, with Z its impedance: the products of the fields with its edges,
 * made orthogonal in their order. The covariant components, which would lose a thin element's normal field to rounding,
 * are L times these. A triangle's third edge is the unit vector along z, and it has only the run E2, Z H0, Z H1. */
#define TW_STORED_FIELDS(dimension) (3 * ((dimension)-1))
#define TW_FIRST_STORED_FIELD(dimension) ((dimension) == 3 ? 0 : 2)

/* The rows of a block's geometry: the factors L D L' of the metric c G / J, then each face's rows. A triangle has
 * neither TW_L20, TW_L21 nor TW_SHEAR. */
enum { TW_D0, TW_D1, TW_D2, TW_L10, TW_L20, TW_L21 };
/* The coupling is Z / (Z + Z outside), and is negated on a face where no wave arrives. The rest give n x in factors:
 * with y = stretch (shear u_a - u_b), n x u = (y, shear y + u_a / stretch). */
enum { TW_COUPLING, TW_STRETCH, TW_INVERSE_STRETCH, TW_SHEAR };
#define TW_FACE_ROW(dimension, face, row) (2 * (dimension) + (face) * ((dimension) + 1) + (row))
#define TW_GEOMETRY_ROWS(dimension) TW_FACE_ROW(dimension, (dimension) + 1, 0)

typedef struct {
  int lanes;      /* elements in a block */
  int real_bytes; /* 4 or 8 */
  int slot_words; /* in a mailbox slot, which holds one face's wave */
} tw_layout;

/* A face on which the waves that leave its two sides, in two slots, become the waves that arrive. */
typedef struct {
  uint32_t slot[2];
  double weight[2][2];
} tw_mixer;

typedef enum {
  TW_ADER_PASS,   /* closes the last step, and takes one */
  TW_STAGE_PASS,  /* one Runge-Kutta stage */
  TW_FIELDS_PASS, /* out = the closed state, carried dt further by the element's own expansion in time */
  TW_ENERGY_PASS, /* out = one row per block: the mean of u' inverse(D) u over the element, for E plus Z H */
  TW_FACE_PASS,   /* applies mixers */
  TW_PASS_KINDS
} tw_pass_kind;

/* In *failure while all fields are finite. */
#define TW_NO_FAILURE (~0ULL)
enum { TW_FAILURE_ELEMENT_BITS = 32 };

typedef struct {
  int64_t first, count;  /* the blocks, the entries of `list`, or the mixers */
  const uint32_t *list;  /* of blocks, or NULL */
  void *state;           /* [block][coefficient][field] rows */
  void *residual;        /* the same, of Runge-Kutta */
  const void *geometry;  /* [block][TW_GEOMETRY_ROWS] rows */
  const uint32_t *slots; /* [block][face][lane]: where the arriving wave is read, and the leaving one then written */
  void *mailboxes;       /* [slot][slot_words] */
  const tw_mixer *mixers;
  const void *tables; /* the mass matrix's factor [coefficient][coefficient]; the reference has its own */
  void *out;          /* [count] blocks */
  /* An element whose fields are not finite lowers *failure to stamp + its place in the arrays. */
  unsigned long long *failure, stamp;
  double open_dt; /* of the step whose arriving waves the state still lacks, or 0 */
  double dt;
  double carry, gain; /* residual = carry residual + dt rate; state += gain residual */
} tw_launch;

#ifdef __CUDACC__
#define TW_IN_KERNEL static __device__ __forceinline__
#else
#define TW_IN_KERNEL static inline
#endif

TW_IN_KERNEL int64_t tw_block_of_item(const tw_launch *launch, int64_t item) {
  return launch->list ? launch->list[launch->first + item] : launch->first + item;
}

TW_IN_KERNEL void tw_report_failure(const tw_launch *launch, int64_t place) {
  const unsigned long long code = launch->stamp + (unsigned long long)place;
#ifdef __CUDACC__
  atomicMin(launch->failure, code);
#else
#pragma omp critical(tw_failure)
  if (code < *launch->failure) *launch->failure = code;
#endif
}

#endif
