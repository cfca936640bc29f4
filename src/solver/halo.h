/* The faces between this rank's elements and other ranks', and the exchange of their waves.
 *
 * Each such face has a slot in each of two stretches of the mailboxes, in an order that both ranks agree on. A pass
 * works in one stretch, which is then sent as it is, while the other receives. */
#ifndef TW_SOLVER_HALO_H
#define TW_SOLVER_HALO_H

#include "backend/backend.h"
#include "base/comm.h"
#include "mesh/mesh.h"

typedef struct {
  tw_backend *backend;
  int64_t count;
  int64_t *side;         /* 4 * element + face, on this rank */
  int32_t *label_beyond; /* the region label of the element on the other rank */
  char *stretches;       /* the start of the first, which the mailboxes' owner sets */
  size_t bytes;          /* of a stretch */
  tw_exchange *exchange;
  void *staging[2]; /* to send from and receive into, where the exchange cannot reach the kernels' memory */
  char *incoming;
} tw_halo;

/* The index in this rank's part of a face's neighbour, which is negative or too large unless it is there. */
static inline int64_t tw_local_side(const tw_mesh *mesh, int64_t element, int face) {
  return mesh->neighbour[element][face] - 4 * mesh->first_element;
}

static inline bool tw_is_halo_face(const tw_mesh *mesh, int64_t element, int face) {
  return mesh->neighbour[element][face] != TW_NO_NEIGHBOUR &&
         (uint64_t)tw_local_side(mesh, element, face) >= 4 * (uint64_t)mesh->element_count;
}

/* The pool owns the arrays. Free the halo whether this succeeds or not. Collective. */
tw_status tw_halo_create(tw_pool *pool, tw_backend *backend, const tw_mesh *mesh, size_t slot_bytes, tw_halo *halo);
void tw_halo_free(tw_halo *halo);

/* Sends what the kernels before the back end's mark have written. */
tw_status tw_halo_begin(tw_halo *halo, int parity);
void tw_halo_poll(tw_halo *halo);
tw_status tw_halo_end(tw_halo *halo);

#endif
