#include "mesh/fixture.h"

#include "mesh/lattice.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

char *load_file(tw_pool *pool, const char *path, size_t *bytes) {
  struct stat about;
  assert_int_equal(stat(path, &about), 0);
  char *data = allocate(pool, about.st_size + 1, 1);
  FILE *file = fopen(path, "rb");
  *bytes = fread(data, 1, about.st_size, file);
  fclose(file);
  assert_int_equal(*bytes, about.st_size);
  return data;
}

static tw_status read_scratch(tw_context *context, const char *extension, const void *data, size_t bytes,
                              const bool periodic[3], tw_mesh **mesh) {
  char path[64];
  snprintf(path, sizeof path, "scratch-%d%s", (int)getpid(), extension);
  if (tw_rank(context) == 0) {
    FILE *file = fopen(path, "wb");
    assert_int_equal(fwrite(data, 1, bytes, file), bytes);
    fclose(file);
  }
  assert_ok(context, tw_broadcast(context, path, sizeof path, 0));
  const tw_status status = tw_mesh_read_cell(context, path, periodic, mesh);
  if (tw_rank(context) == 0) unlink(path);
  return status;
}

tw_status read_bytes(tw_context *context, const char *extension, const void *data, size_t bytes, tw_mesh **mesh) {
  return read_scratch(context, extension, data, bytes, (const bool[3]){0}, mesh);
}

tw_status read_cell(tw_context *context, const char *extension, const char *text, const bool periodic[3],
                    tw_mesh **mesh) {
  return read_scratch(context, extension, text, strlen(text), periodic, mesh);
}

tw_status read_text(tw_context *context, const char *extension, const char *text, tw_mesh **mesh) {
  return read_bytes(context, extension, text, strlen(text), mesh);
}

const char *list_groups(tw_pool *pool, const tw_groups *groups) {
  const char *list = "";
  for (int i = 0; i < groups->group_count; i++)
    list = tw_pool_printf(pool, "%s%s%s=%" PRId64, list, i ? ";" : "", groups->group[i].name, groups->group[i].count);
  return list;
}

static int64_t corner_key(const tw_mesh *mesh, int64_t element, int corner) {
  return mesh->key[mesh->corner[element][corner]];
}

static void assert_paired(const tw_mesh *mesh, int64_t element, int face) {
  const int64_t side = mesh->neighbour[element][face], other = side / 4;
  const int other_face = (int)(side % 4);
  assert_in_range(other, 0, mesh->element_count - 1);
  assert_int_equal(mesh->neighbour[other][other_face], 4 * element + face);
  assert_int_equal(mesh->face_label[other][other_face], mesh->face_label[element][face]);
  for (int i = 0; i < mesh->dimension; i++)
    assert_int_equal(tw_key_master(corner_key(mesh, element, tw_face_corner(face, i))),
                     tw_key_master(corner_key(mesh, other, tw_face_corner(other_face, i))));
}

void assert_sound(const tw_mesh *mesh) {
  int64_t boundary_faces = 0;
  for (int64_t element = 0; element < mesh->element_count; element++) {
    assert_true(tw_element_inradius(mesh, element) > 0);
    assert_int_equal(mesh->origin[element], element);
    assert_in_range(mesh->region_label[element], 0, mesh->regions.label_count - 1);
    for (int i = 0; i <= mesh->dimension; i++) {
      assert_true(!i || corner_key(mesh, element, i - 1) < corner_key(mesh, element, i));
      assert_in_range(mesh->face_label[element][i], 0, mesh->face_groups.label_count - 1);
      if (mesh->neighbour[element][i] == TW_NO_NEIGHBOUR)
        boundary_faces++;
      else
        assert_paired(mesh, element, i);
    }
  }
  assert_int_equal(boundary_faces, mesh->total.boundary_faces);
  assert_int_equal(mesh->vertex_count, mesh->total.vertices);
  assert_int_equal(mesh->element_count, mesh->total.elements);
}

static void assert_same_groups(tw_pool *pool, const tw_groups *a, const tw_groups *b) {
  assert_string_equal(list_groups(pool, a), list_groups(pool, b));
  assert_int_equal(a->label_count, b->label_count);
  assert_memory_equal(a->label_start, b->label_start, (a->label_count + 1) * sizeof(int));
  assert_memory_equal(a->member, b->member, a->label_start[a->label_count] * sizeof(int));
}

static void assert_same_element(const tw_mesh *part, int64_t element, const tw_mesh *whole, const int64_t *origins) {
  const int64_t origin = part->origin[element], nodes = tw_coefficient_count(part->dimension, part->geometric_order);
  assert_int_equal(part->element_number[element], whole->element_number[origin]);
  assert_int_equal(part->region_label[element], whole->region_label[origin]);
  for (int i = 0; i <= part->dimension; i++) {
    const int64_t side = part->neighbour[element][i];
    assert_int_equal(side < 0 ? side : 4 * origins[side / 4] + side % 4, whole->neighbour[origin][i]);
    assert_int_equal(part->face_label[element][i], whole->face_label[origin][i]);
    assert_int_equal(corner_key(part, element, i), corner_key(whole, origin, i));
    assert_memory_equal(part->position[part->corner[element][i]], whole->position[whole->corner[origin][i]],
                        sizeof *part->position);
  }
  if (whole->node)
    assert_memory_equal(part->node[element * nodes], whole->node[origin * nodes], nodes * sizeof *part->node);
}

void assert_part_of(tw_pool *pool, const tw_mesh *part, const tw_mesh *whole) {
  tw_parcel all;
  assert_ok(pool->context, tw_all_gather(pool, part->origin, part->element_count, sizeof *part->origin, &all));
  assert_memory_equal(&part->total, &whole->total, sizeof part->total);
  assert_int_equal(all.count, whole->element_count);
  assert_int_equal(part->first_element, part->first_of_rank[tw_rank(pool->context)]);
  for (int rank = 0; rank < tw_rank_count(pool->context); rank++)
    assert_int_equal(part->first_of_rank[rank + 1] - part->first_of_rank[rank], all.share[rank]);
  const int64_t *origins = all.items;
  bool *seen = allocate(pool, all.count, sizeof *seen);
  for (int64_t i = 0; i < all.count; seen[origins[i++]] = true) assert_false(seen[origins[i]]);

  assert_same_groups(pool, &part->regions, &whole->regions);
  assert_same_groups(pool, &part->face_groups, &whole->face_groups);
  for (int64_t element = 0; element < part->element_count; element++) {
    assert_true(!element || part->origin[element - 1] < part->origin[element]);
    assert_int_equal(tw_element_rank(part, part->first_element + element), tw_rank(pool->context));
    assert_same_element(part, element, whole, origins);
  }
  int64_t boundary_faces = part->boundary_face_count;
  assert_ok(pool->context, tw_sum(pool->context, &boundary_faces, 1));
  assert_int_equal(boundary_faces, whole->boundary_face_count);
}
