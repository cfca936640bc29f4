/* What the host hands to a kernel, and how the arrays are laid out. docs/method.md explains the quantities.
 *
 * Elements come in blocks, one to a lane. A row holds one number of each element of a block. */
#ifndef TW_KERNEL_LAUNCH_H
#define TW_KERNEL_LAUNCH_H

#include <stdbool.h>
#include <stdint.h>

/* A plain element stores E0 E1 E2 and Z H0, Z H1, Z H2, with Z its impedance: the products of the fields with its
 * edges, made orthogonal in their order. The covariant components, which would lose a thin element's normal field to
 * rounding, are L times these. A triangle's third edge is the unit vector along z, and it has only the run E2, Z H0,
 * Z H1. */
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

/* A general element stores the Cartesian fluxes, epsilon E and Z mu H over their least eigenvalues, as they are in its
 * straight twin. Its fields come in triples: two in 3D, and in 2D the one triple z, x, y. Currents act on the
 * electric components of the first.
 * Its state is the fluxes as [coefficient][field], as many rows for each of the PML's stages, and
 * [coefficient][electric component] for each variable.
 *
 * A metric turns a triple into another. Metrics 0 and 1 give the fields of the fluxes, the next weighs the variables'
 * energy, and the last takes the fields of a curved, anisotropic element to what drives its currents. */
enum { TW_VARIABLES_METRIC = 2, TW_DRIVE_METRIC, TW_METRICS };
/* Its geometry has the plain one's face rows, and goes on with these, in the triples' order. A symmetric matrix is
 * 00 11 22 12 02 01. A triangle lacks the last two, and leaves them no room at its points. */
#define TW_SYMMETRIC_ROW(i, j) ((i) == (j) ? (i) : 6 - (i) - (j))
#define TW_POINT_ROWS(dimension) (2 * (dimension))
enum {
  TW_TO_RATES = 0,                       /* [3][3]: from contravariant curls; the second triple takes it negated */
  TW_EDGES = TW_TO_RATES + 9,            /* [3][3] */
  TW_GRADIENTS = TW_EDGES + 9,           /* [component][axis]: of the reference coordinates, times c */
  TW_MEANS = TW_GRADIENTS + 9,           /* symmetric, of each metric */
  TW_DIRECT = TW_MEANS + 6 * TW_METRICS, /* this and the variables' rows are those of a tw_filter */
  TW_STRETCH_LAWS,                       /* [gain, decay][stage of the PML][3] */
  TW_GENERAL_ROWS = TW_STRETCH_LAWS + 12
};
enum { TW_IN, TW_OUT, TW_DECAY, TW_TURN, TW_VARIABLE_ROWS };
/* The points on each axis at which a curved element's metric is applied. With one fewer than the mass matrix needs,
 * they still keep the metric positive, as they only carry its deviation from the mean. */
#define TW_METRIC_POINTS(dimension, order) ((order) + ((dimension) == 2 || (order) < 4))

/* What all elements of a launch have in common. */
typedef struct {
  bool general, tensors, responds; /* without `tensors`, fluxes equal fields */
  int metrics;                     /* at the points: none, or so many; metric 0 stands for the others */
  int stretches;                   /* stages of the PML: one for one stretched axis, two for more */
  int variables, currents;
  int first_electric, electric; /* components: 3 from 0; in 2D, 1 from 0 or 2 from 1 */
} tw_traits;

/* A block's sizes in rows, and where the parts that its traits call for start. */
typedef struct {
  int state, residual, geometry, out;
  int rest; /* those of the state that follow the fluxes */
  int work; /* of an expansion: as many, and a curved element's first deviation */

  int variables; /* [variable][TW_VARIABLE_ROWS] */
  int metrics;   /* [metric][point] symmetric: the deviation from its mean, times the point's weight */
  int currents;  /* [signal][coefficient][electric component] */
} tw_rows;

typedef struct {
  int lanes;      /* elements in a block */
  int real_bytes; /* 4 or 8 */
  int slot_words; /* in a mailbox slot, which holds one face's wave */
  int wave_words; /* from its first tangential component to its second */
} tw_layout;

/* A block's level, and whether it is split: whether one of its elements has a finer neighbour. */
enum { TW_LEVEL_MASK = 15, TW_SPLIT = 16 };
enum { TW_PHASES = 4, TW_EXPANSION_STAGES = 4 };

/* The sum of `count` shapes, of a slot's words each, times consecutive signals. */
typedef struct {
  int32_t first_signal, count;
  int64_t shapes;
} tw_face_drive;

/* A face that does more than hand each wave to the other side. Offsets count numbers in the faces' tables or memory.
 *
 * A mixer turns the leaving waves in two slots into arriving ones by its weights, and adds a drive to each. A load has
 * one slot. It takes drive 0 from the leaving wave, which gives w; its filter gives y = matrix (direct w + out . x) and
 * is fed w - y; and sign (2 y - w) plus drive 1 arrives. */
typedef struct {
  uint32_t slot[2][2]; /* for even and odd passes */
  int32_t level;
  int32_t sign; /* 0 for a mixer, 1 for an impedance, -1 for an admittance */
  int32_t variables;
  double weight[2][2]; /* a load has `direct`, and then the number that stands for its matrix on a flat face */
  tw_face_drive drive[2];
  int64_t filter; /* out[variable], then [variable][variable + 1]: its increment, from x and from what it is fed */
  int64_t matrix; /* [from word][to word], or -1 */
  int64_t memory; /* x[variable][word], then its residual */
} tw_face;

typedef struct {
  const tw_face *list;
  const void *tables;
  void *memory;
} tw_faces;

/* The words of an item lie at start + lanes * rows[word] in what a fields pass wrote. One without fields has no lanes.
 */
typedef struct {
  int64_t start;
  int32_t lanes, first_row;
} tw_sampled_item;

typedef struct {
  const tw_sampled_item *items;
  const int32_t *rows;
  int words, watched_words; /* of an item; the first few are watched for their size */
  int samples, capacity;    /* in the history */
  int sums;                 /* two for each frequency */
  void *history;            /* [item][capacity][word] */
  void *peaks;              /* [item][watched word]: the greatest squares */
  const void *weights;      /* [sum][capacity] */
  void *totals;             /* [item][sum][word] */
} tw_sampling;

typedef enum {
  TW_ADER_PASS,   /* closes the last step, and takes one */
  TW_LOCAL_PASS,  /* the same for blocks that have levels */
  TW_STAGE_PASS,  /* one Runge-Kutta stage */
  TW_FIELDS_PASS, /* out = the fields, dt after the closed state by the element's own expansion in time; a general
                     element adds that state */
  TW_ENERGY_PASS, /* out = one row per block: the mean of flux times field, times J / c if the element is plain */
  TW_FACE_PASS,
  TW_GATHER_PASS,    /* adds a sample to the history, from `out` */
  TW_TRANSFORM_PASS, /* adds the history to the totals */
  TW_PASS_KINDS
} tw_pass_kind;

/* How a launch on a GPU follows the one before: see backend/cuda_overlap.h. */
typedef enum { TW_ALONE, TW_FIRST, TW_ALONGSIDE } tw_overlap;

/* In *failure while all fields are finite. */
#define TW_NO_FAILURE (~0ULL)
enum { TW_FAILURE_ELEMENT_BITS = 32 };

typedef struct {
  int64_t first, count; /* the blocks, the entries of `list`, the faces or the sampled items */
  const uint32_t *list; /* of blocks, or NULL */
  tw_traits traits;
  tw_rows rows;
  void *state; /* a plain block's is [coefficient][field] rows */
  /* Of Runge-Kutta, and after it a curved element's fields. Other passes over general elements work here, unless
   * their scratch space has room. */
  void *residual;
  bool work_in_scratch; /* a GPU's back end decides */
  const void *geometry;
  const uint8_t *levels; /* of each block, or NULL */
  /* A block's phase is (tick >> level) % TW_PHASES. For each, [block][face][lane]: where the arriving wave is read, and
   * the leaving one then written. `early` entries further on are the slots for the first half of a split block's step.
   * They are the same ones, except on faces to finer elements. */
  const uint32_t *slots[TW_PHASES];
  int64_t early;
  uint32_t tick;
  void *mailboxes; /* [slot][slot_words] */
  /* For each level, signal_stride apart: the currents' [TW_EXPANSION_STAGES][signal], and from face_signals on the
   * faces'. NULL while all are zero. */
  const void *signals;
  int signal_stride, face_signals;
  tw_faces faces;
  tw_sampling sampling;
  const void *tables; /* the reference's */
  void *out;          /* [count] blocks */
  /* An element whose fields are not finite lowers *failure to stamp + its place in the arrays. */
  unsigned long long *failure, stamp;
  double open_dt;     /* level 0's step, if the state still lacks the last one's arriving waves; else 0 */
  double dt;          /* of level 0; in a fields pass, of all levels */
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

/* The expansion in time is u + f[2] L (u + f[1] L (u + f[0] L u)), and u + f[3] L times that is the state after dt.
 * With the plain third term, some modes grow slowly from order 4 on. Weighted by -4, it damps them. */
TW_IN_KERNEL double tw_expansion_factor(int order, bool stepping, int stage) {
  return stage == 0 ? (stepping && order >= 4 ? -1 : 0.25) : stage == 1 ? 1.0 / 3 : stage == 2 ? 0.5 : 1;
}

/* A curved element applies its metric at the points in two stages, which gives its deviation from the mean and the rate
 * of that. The later stages extrapolate these, so far from the first to the second. A drive's metric needs their room.
 */
TW_IN_KERNEL bool tw_extrapolates(const tw_traits *traits, int stage) {
  return stage > 1 && traits->metrics && traits->metrics <= TW_DRIVE_METRIC;
}

TW_IN_KERNEL double tw_reach(int order, bool stepping, int stage) {
  return tw_expansion_factor(order, stepping, stage - 1) / tw_expansion_factor(order, stepping, 0);
}

/* Of each stage's input in the mean over the first half of a step. */
TW_IN_KERNEL double tw_early_weight(int order, int stage) {
  const double first = tw_expansion_factor(order, true, 0), third = 1 / (16 * first);
  const double second = (3.0 / 16 - third / 3) / first, last = 1.0 / 8;
  return stage == 0 ? 1 - second - third - last : stage == 1 ? second : stage == 2 ? third : last;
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
