/* Arrays that kernels and the host both use. On a CPU the two sides are one, and nothing is copied. */
#ifndef TW_SOLVER_MIRROR_H
#define TW_SOLVER_MIRROR_H

#include "backend/backend.h"

/* The back end owns both sides, which start as zeros. */
typedef struct {
  void *kernel, *host;
} tw_mirror;

tw_status tw_mirror_allocate(tw_backend *backend, size_t bytes, tw_mirror *mirror);
tw_status tw_mirror_upload(tw_backend *backend, const tw_mirror *mirror, size_t bytes);
tw_status tw_mirror_download(tw_backend *backend, const tw_mirror *mirror, size_t bytes);

/* A draft is a mirror that the host fills once. Publishing uploads it and frees the host's side. */
tw_status tw_draft_allocate(tw_backend *backend, size_t bytes, tw_mirror *draft);
/* Gives a published draft a host's side again, to be filled anew. */
tw_status tw_draft_reopen(tw_backend *backend, size_t bytes, tw_mirror *draft);
tw_status tw_draft_publish(tw_backend *backend, tw_mirror *draft, size_t bytes);

#endif
