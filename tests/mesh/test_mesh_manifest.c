/* Every outside mesh has the outcome that its manifest lists. */
#include "mesh/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_COLUMNS = 32 };

typedef struct {
  const char *heading[MOST_COLUMNS], *value[MOST_COLUMNS];
} row;

static char manifest[4096];

/* Splits off one line of comma-separated values, and returns the next. */
static char *split_line(char *text, const char *values[MOST_COLUMNS]) {
  for (int column = 0; column < MOST_COLUMNS; column++) {
    const bool quoted = *text == '"';
    values[column] = text += quoted;
    text += strcspn(text, quoted ? "\"" : ",\r\n");
    if (quoted) *text++ = '\0';
    const char separator = *text;
    if (separator) *text++ = '\0';
    if (separator != ',') break;
  }
  return text + strspn(text, "\r\n");
}

static const char *text_of(const row *entry, const char *heading) {
  for (int column = 0; column < MOST_COLUMNS && entry->heading[column] && entry->value[column]; column++)
    if (!strcmp(entry->heading[column], heading)) return entry->value[column];
  fail_msg("the manifest has no column %s", heading);
  return "";
}

static double number_of(const row *entry, const char *heading) { return strtod(text_of(entry, heading), NULL); }

/* In any order. */
static void assert_groups(tw_pool *pool, const tw_groups *groups, const char *expected) {
  const char *listed = tw_pool_printf(pool, ";%s;", expected);
  assert_int_equal(strlen(list_groups(pool, groups)), strlen(expected));
  for (int i = 0; i < groups->group_count; i++) {
    const tw_groups one = {.group_count = 1, .group = &groups->group[i]};
    assert_non_null(strstr(listed, tw_pool_printf(pool, ";%s;", list_groups(pool, &one))));
  }
}

static void assert_measures(const tw_mesh *mesh, const row *entry) {
  double least = INFINITY, greatest = 0, untagged = 0, tagged_inside = 0;
  for (int64_t element = 0; element < mesh->element_count; element++) {
    least = fmin(least, tw_element_inradius(mesh, element));
    greatest = fmax(greatest, tw_element_inradius(mesh, element));
    for (int face = 0; face <= mesh->dimension; face++) {
      const bool inside = mesh->neighbour[element][face] != TW_NO_NEIGHBOUR, tagged = mesh->face_label[element][face];
      untagged += !inside && !tagged;
      tagged_inside += 0.5 * (inside && tagged);
    }
  }
  assert_near(tw_mesh_volume(mesh) / number_of(entry, "volume_straight"), 1, 1e-10);
  assert_near(least / number_of(entry, "min_inradius"), 1, 1e-5);
  assert_near(greatest / number_of(entry, "max_inradius"), 1, 1e-5);
  assert_near(untagged, number_of(entry, "untagged_boundary_faces"), 0);
  assert_near(tagged_inside, number_of(entry, "tagged_interior_faces"), 0);
}

static void assert_as_listed(tw_pool *pool, const tw_mesh *mesh, const row *entry) {
  assert_sound(mesh);
  assert_near(mesh->dimension, number_of(entry, "dimension"), 0);
  assert_near(mesh->geometric_order, number_of(entry, "geometric_order"), 0);
  assert_near(mesh->total.vertices, number_of(entry, "vertices_used"), 0);
  assert_near(mesh->total.elements, number_of(entry, "elements"), 0);
  assert_near(mesh->total.boundary_faces, number_of(entry, "boundary_faces"), 0);
  assert_groups(pool, &mesh->regions, text_of(entry, "element_groups"));
  assert_groups(pool, &mesh->face_groups, text_of(entry, "face_groups"));
  assert_measures(mesh, entry);
}

/* A message has the manifest's words for the cause, but for these. */
static const char *cause_of(const row *entry) {
  static const char *const reworded[][2] = {
      {"bad/huge_count_binary.msh", "node count 2305843009213693953 exceeds what the file can hold"},
      {"bad/missing_node.msh", "uses node 11, which is not defined"},
      {"bad/version_1.msh", "MSH version 1 is not supported; save as 2.2 or 4.1"},
      {"bad/version_3.msh", "MSH version 3 is not supported; save as 2.2 or 4.1"},
      {"bad/version_40.msh", "MSH version 4.0 is not supported; save as 2.2 or 4.1"},
      {"bad/zero_volume.msh", "element 2 near (0.425, 0.4, 0.175) has zero volume"}};
  for (int i = 0; i < COUNT_OF(reworded); i++)
    if (!strcmp(reworded[i][0], text_of(entry, "file"))) return reworded[i][1];
  const char *colon = strchr(text_of(entry, "expected"), ':');
  return colon ? colon + 2 : NULL;
}

static void try_row(tw_pool *pool, const row *entry) {
  const char *path = tw_pool_printf(pool, "%s/meshes/%s", getenv("TETWAVE_SHARED"), text_of(entry, "file"));
  const char *cause = cause_of(entry);
  const int earlier_warnings = tw_warning_count(pool->context);
  print_message("%s\n", path);
  tw_mesh *mesh;
  const tw_status status = tw_mesh_read(pool->context, path, &mesh);
  if (!strncmp(text_of(entry, "expected"), "refuse", 6)) {
    assert_fails(pool->context, status, TW_BAD_INPUT, cause);
    return;
  }
  assert_ok(pool->context, status);
  assert_as_listed(pool, mesh, entry);
  assert_int_equal(tw_warning_count(pool->context) - earlier_warnings, cause != NULL);
  if (cause) assert_non_null(strstr(tw_warning(pool->context, earlier_warnings), cause));
  tw_mesh_free(mesh);
}

static void each_file_has_its_listed_outcome(void **state) {
  size_t bytes;
  row entry = {0};
  int rows = 0;
  for (char *text = split_line(load_file(*state, manifest, &bytes), entry.heading); *text; rows++) {
    text = split_line(text, entry.value);
    try_row(*state, &entry);
  }
  assert_true(rows > 0);
#ifndef __SANITIZE_ADDRESS__
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  assert_at_most(1e-3 * (double)usage.ru_maxrss, 100);
#endif
}

int main(void) {
  const char *shared = getenv("TETWAVE_SHARED");
  snprintf(manifest, sizeof manifest, "%s/meshes/manifest.csv", shared ? shared : ".");
  if (access(manifest, R_OK)) return SKIPPED;
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_file_has_its_listed_outcome)};
  return cmocka_run_group_tests(tests, join_ranks, leave_ranks);
}
