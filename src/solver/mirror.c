#include "solver/mirror.h"

tw_status tw_mirror_allocate(tw_backend *backend, size_t bytes, tw_mirror *mirror) {
  TW_TRY(tw_backend_allocate(backend, TW_KERNEL_MEMORY, bytes, &mirror->kernel));
  mirror->host = mirror->kernel;
  return backend->gpu ? tw_backend_allocate(backend, TW_STAGING_MEMORY, bytes, &mirror->host) : TW_OK;
}

tw_status tw_mirror_upload(tw_backend *backend, const tw_mirror *mirror, size_t bytes) {
  return backend->gpu ? tw_backend_copy(backend, mirror->kernel, mirror->host, bytes) : TW_OK;
}

tw_status tw_mirror_download(tw_backend *backend, const tw_mirror *mirror, size_t bytes) {
  return backend->gpu ? tw_backend_copy(backend, mirror->host, mirror->kernel, bytes) : TW_OK;
}

tw_status tw_draft_allocate(tw_backend *backend, size_t bytes, tw_mirror *draft) {
  TW_TRY(tw_backend_allocate(backend, TW_KERNEL_MEMORY, bytes, &draft->kernel));
  return tw_draft_reopen(backend, bytes, draft);
}

tw_status tw_draft_reopen(tw_backend *backend, size_t bytes, tw_mirror *draft) {
  draft->host = backend->gpu ? tw_pool_alloc(&backend->pool, 1, bytes) : draft->kernel;
  return draft->host ? TW_OK : TW_NO_MEMORY;
}

tw_status tw_draft_publish(tw_backend *backend, tw_mirror *draft, size_t bytes) {
  TW_TRY(tw_mirror_upload(backend, draft, bytes));
  if (backend->gpu) tw_pool_release(&backend->pool, draft->host);
  draft->host = NULL;
  return TW_OK;
}
