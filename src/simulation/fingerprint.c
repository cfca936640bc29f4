#include "simulation/fingerprint.h"

#include "base/comm.h"
#include "mesh/lattice.h"

#include <string.h>
#include <zlib.h>

static uLong add_bytes(uLong hash, const void *bytes, size_t count) { return crc32_z(hash, bytes, count); }

/* A label's own number may depend on the ranks; its set of groups does not. The pool owns *hashes. */
static tw_status hash_labels(tw_pool *pool, const tw_groups *groups, uint64_t **hashes) {
  TW_NEW(pool, *hashes, groups->label_count + 1);
  for (int label = 0; label < groups->label_count; label++)
    for (int at = groups->label_start[label]; at < groups->label_start[label + 1]; at++) {
      const tw_group *group = &groups->group[groups->member[at]];
      (*hashes)[label] += add_bytes((uLong)(uint32_t)group->number, group->name, strlen(group->name));
    }
  return TW_OK;
}

static uLong hash_element(const tw_mesh *mesh, int64_t element, const uint64_t *regions, const uint64_t *face_groups) {
  struct {
    int64_t origin;
    uint64_t region, face_group[4];
    double corner[4][3];
  } facts = {.origin = mesh->origin[element], .region = regions[mesh->region_label[element]]};
  for (int i = 0; i <= mesh->dimension; i++) {
    facts.face_group[i] = face_groups[mesh->face_label[element][i]];
    memcpy(facts.corner[i], mesh->position[mesh->corner[element][i]], sizeof facts.corner[i]);
  }
  const uLong hash = add_bytes(0, &facts, sizeof facts);
  if (!mesh->node) return hash;
  const int nodes = tw_coefficient_count(mesh->dimension, mesh->geometric_order);
  return add_bytes(hash, mesh->node + element * nodes, (size_t)nodes * sizeof *mesh->node);
}

static tw_status sum_hashes(tw_pool *pool, const tw_mesh *mesh, int64_t *fingerprint) {
  uint64_t *regions, *face_groups;
  TW_TRY(hash_labels(pool, &mesh->regions, &regions));
  TW_TRY(hash_labels(pool, &mesh->face_groups, &face_groups));
  const int64_t modulus = INT64_C(1) << 32;
  int64_t sum = 0;
  for (int64_t element = 0; element < mesh->element_count; element++)
    sum = (sum + (int64_t)hash_element(mesh, element, regions, face_groups)) % modulus;
  TW_TRY(tw_sum(pool->context, &sum, 1));
  *fingerprint = sum % modulus;
  return TW_OK;
}

tw_status tw_mesh_fingerprint(tw_context *context, const tw_mesh *mesh, int64_t *fingerprint) {
  tw_pool pool = {.context = context};
  const tw_status status = sum_hashes(&pool, mesh, fingerprint);
  tw_pool_free(&pool);
  return status;
}
