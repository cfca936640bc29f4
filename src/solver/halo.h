/* The faces between this rank's elements and other ranks', and the exchange of their waves.
 *
 * Each rank has its own copy of such a face's slots. Faces of one role and level form a channel, with a stretch of the
 * mailboxes for each of their slots, in an order that both ranks agree on. So stretches are sent as they are. */
#ifndef TW_SOLVER_HALO_H
#define TW_SOLVER_HALO_H

#include "backend/backend.h"
#include "base/comm.h"
#include "base/sort.h"
#include "kernel/launch.h"
#include "solver/slots.h"
#include "solver/solver.h"

typedef struct {
  int64_t first_slot, count;
} tw_channel;

typedef struct {
  int64_t count;
  int64_t *side;                        /* 4 * element + face, on this rank */
  tw_keyed *by_side;                    /* their indices */
  int64_t *share;                       /* how many meet each rank */
  int32_t *label_beyond, *level_beyond; /* of the elements on the other ranks */

  tw_backend *backend;
  tw_channel channel[TW_MAX_LEVELS][TW_ROLES]; /* by the finer side's level */
  int32_t *channel_of;                         /* level * TW_ROLES + role, or -1 for a face that no wave crosses */
  int64_t *in_channel;
  int64_t slots;
  size_t slot_bytes;
  char *mailboxes; /* the halo's part of them, which their owner sets */
  char *staging;   /* its twin, where an exchange cannot reach the kernels' memory */
  tw_exchange *exchange[TW_MAX_LEVELS][TW_PHASES];
} tw_halo;

/* The index in this rank's part of a face's neighbour, which is negative or too large unless it is there. */
static inline int64_t tw_local_side(const tw_mesh *mesh, int64_t element, int face) {
  return mesh->neighbour[element][face] - 4 * mesh->first_element;
}

static inline bool tw_is_halo_face(const tw_mesh *mesh, int64_t element, int face) {
  return mesh->neighbour[element][face] != TW_NO_NEIGHBOUR &&
         (uint64_t)tw_local_side(mesh, element, face) >= 4 * (uint64_t)mesh->element_count;
}

/* Lists the sides, and the labels beyond. The pool owns the arrays. Collective. */
tw_status tw_halo_list(tw_pool *pool, const tw_mesh *mesh, tw_halo *halo);
/* Gives each side the number of the one beyond it. Collective. */
tw_status tw_halo_share(tw_context *context, const tw_halo *halo, int32_t *own, int32_t *beyond);
/* Lays out the channels that channel_of names. Free the halo whether this succeeds or not. Collective. */
tw_status tw_halo_connect(tw_pool *pool, tw_backend *backend, size_t slot_bytes, int levels, tw_halo *halo);
void tw_halo_free(tw_halo *halo);
/* One of a side's slots, as slots.h counts them, within the halo's part. */
int64_t tw_halo_slot(const tw_halo *halo, int64_t index, int which);

/* Sends what the kernels before the back end's mark have written at a tick, for the levels up to `due`. */
tw_status tw_halo_begin(tw_halo *halo, uint32_t tick, int due);
void tw_halo_poll(tw_halo *halo, uint32_t tick, int due);
tw_status tw_halo_end(tw_halo *halo, uint32_t tick, int due);

#endif
